package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestMissingEvalsOnly(t *testing.T) {
	base := sample(t)
	asking := func(keys string, fields ...string) string { return testutil.Entry(keys, "Rerun evals", fields...) }
	withNewSetup := withNewSeries(base)
	old := base.With(testutil.Changelog, asking(wren+",gone-*"))
	runCases(t, []checkCase{
		{
			name:   "the entry starts benchmarks",
			change: adding(base, asking(heron)),
			want:   warns(diag.MissingEvalsOnly, entryOf(heron), "24 benchmark jobs on 112 GPUs; if it is meant"),
		},
		{
			name:   "the entry starts no evals at all",
			change: adding(base, asking(heron, "no-evals: true")),
			want:   warns(diag.MissingEvalsOnly, entryOf(heron), "replace no-evals"),
		},
		{name: "the entry is evals-only", change: adding(base, asking(heron, "evals-only: true"))},
		{
			name:   "the plan is evals-only",
			change: adding(base, asking(heron)),
			opts:   sweepplan.CheckOptions{Plan: sweepplan.Options{EvalsOnly: true}},
		},
		{name: "one of its configs gains a point", change: edit(base, withNewSetup.Adding(asking(wren+","+heron)))},
		{
			name:   "another entry's config gains a point",
			change: edit(base, withNewSetup.Adding(asking(wren), entry(heron))),
			want:   warns(diag.MissingEvalsOnly, entryOf(wren), "1 benchmark job"),
		},
		{
			name:   "its points only change",
			change: edit(base, base.Replace(amd, "v1.4", "v1.5").Adding(asking(heron))),
			want:   warns(diag.MissingEvalsOnly, entryOf(heron), ""),
		},
		{name: "an old entry is not covered", change: edit(old, old)},
		{
			name:   "an old entry is planned for the configs that are left",
			change: edit(old, old),
			opts:   sweepplan.CheckOptions{All: true},
			want:   warns(diag.MissingEvalsOnly, entryOf(wren), "1 benchmark job"),
		},
	})
}

func TestEntriesAndTheirEvals(t *testing.T) {
	base := sample(t)
	const sibling = "wren-fp4-mi355x-vllm-low"
	siblings := appending(base, amd, singleNode(sibling, "{ tp: 2, conc-list: [8, 16] }")).
		Replace(amd, "example/"+sibling+"\n", "example/Wren-8B\n")
	twoItems := siblings.Replace(amd, "[8, 16] }", "[8, 16] }, { tp: 4, conc-list: [16] }")
	twins := siblings.Replace(amd, "{ tp: 2, conc-list: [8, 16] }", "{ tp: 1, pp: 2, conc-list: [64] }").
		With(settings, "layout: recipes")
	runCases(t, []checkCase{
		{
			name:   "an evals-only entry follows benchmarks",
			change: adding(base, entry(wren), entry(heron, "evals-only: true")),
			want:   warns(diag.MixedEvalsOnly, entryOf(heron), "the entry at line 19"),
		},
		{name: "all-evals may share a plan", change: adding(base, entry(wren), entry(heron, "all-evals: true"))},
		{name: "an earlier entry took everything", change: adding(base, entry(heron), entry(heron))},
		{name: "no-evals expects no eval", change: naming(base, belowFloor)},
		{
			name:   "another entry evaluates it",
			change: adding(base, entry(belowFloor), entry(belowFloor, "all-evals: true")),
		},
		{
			name:   "eval-min-prefill-ep drops it on purpose",
			change: adding(base, entry(multiAgentic, "eval-min-prefill-ep: 16")),
		},
		{
			name:   "nothing reaches the floor",
			change: adding(base, entry(belowFloor, "evals-only: true")),
			want: slices.Concat(
				warns(diag.NoJobs, entryOf(belowFloor), ""),
				notes(diag.ConfigNotEvaluated, entryOf(belowFloor), "floor of concurrency 16"),
			),
		},
		{
			name:   "that is said once for a config in two entries",
			change: adding(base, entry(belowFloor), entry("wren-bf16-*")),
			want:   notes(diag.ConfigNotEvaluated, entryOf(belowFloor), "floor of concurrency 16"),
		},
		{
			name:   "a sibling takes the eval",
			change: adding(siblings, entry("wren-fp4-*")),
			want:   warns(diag.ConfigNotEvaluated, entryOf("wren"), `-low" gets no eval: "`+wren+`" is in the same`),
		},
		{
			name:   "that is said once for a config with two items",
			change: adding(twoItems, entry("wren-fp4-*")),
			want:   warns(diag.ConfigNotEvaluated, entryOf("wren"), `-low" gets no eval`),
		},
		{
			name:   "the results database cannot tell it from another's",
			change: adding(twins, entry(wren), entry(sibling)),
			want:   warns(diag.ConfigNotEvaluated, entryOf(sibling), `"`+wren+`" has the same key in the results`),
		},
		{
			name:   "trimming a benchmark takes no eval",
			change: adding(base, entry(heron)),
			opts:   sweepplan.CheckOptions{Plan: sweepplan.Options{TrimConc: true}},
		},
	})
}

func TestTooManyJobs(t *testing.T) {
	project := func(image string, jobs ...int) testutil.Files {
		var configs testutil.Project
		for i, n := range jobs {
			item := testutil.Item{TP: 2}
			for conc := range n {
				item.Conc = append(item.Conc, conc+1)
			}
			configs = append(configs, testutil.Config{Key: string(rune('a' + i)), Fixed: []testutil.Item{item}})
		}
		return configs.Files(testutil.Block).Replace(amd, "v1.10", image).With(testutil.Changelog, "")
	}
	plan, err := naming(project("v", 1), "a").Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	longestImage := strings.Repeat("v", 1+actions.MaxOutput-len(testutil.JSON(t, plan)))

	runCases(t, []checkCase{
		{name: "256 jobs fit a matrix", change: naming(project("v1", 256), "a")},
		{
			name:   "257 are reported at the entry with the most",
			change: adding(project("v1", 57, 200), entry("a"), entry("b")),
			want:   warns(diag.TooManyJobs, entryOf("b"), "single-node-config has 257 jobs"),
		},
		{name: "500,000 characters fit an output", change: naming(project(longestImage, 1), "a")},
		{
			name:   "one more does not",
			change: naming(project(longestImage+"v", 1), "a"),
			want:   warns(diag.TooManyJobs, entryOf("a"), "500,001 characters"),
		},
	})
}

func TestPRLink(t *testing.T) {
	const pulls = "https://github.com/example/bench/pull/"
	base := sample(t)
	linking := func(files testutil.Files, link string) sweepplan.Change {
		return edit(files, files.Adding(entry(wren)).Replace(testutil.Changelog, pulls+"10", link))
	}
	inRepository := base.With(settings, "repository: Example/Bench")
	number7 := sweepplan.CheckOptions{PRNumber: 7}
	runCases(t, []checkCase{
		{name: "a path may follow the number", change: linking(base, pulls+"7/files"), opts: number7},
		{name: "the case of a repository does not count", change: linking(inRepository, pulls+"7")},
		{
			name:   "another pull request",
			change: linking(base, pulls+"71"),
			opts:   number7,
			want:   warns(diag.PRLink, pulls, "names pull request 71, but this is 7"),
		},
		{
			name:   "the first pull request is a number like any other",
			change: linking(base, pulls+"7"),
			opts:   sweepplan.CheckOptions{PRNumber: 1},
			want:   warns(diag.PRLink, pulls, "but this is 1; replace the number by 1"),
		},
		{
			name:   "another repository",
			change: linking(inRepository, "https://github.com/example/fork/pull/7"),
			want:   warns(diag.PRLink, "https", `points to "example/fork"`),
		},
		{
			name:   "an issue",
			change: linking(base, "https://github.com/example/bench/issues/7"),
			want:   warns(diag.PRLink, "https", "is not the URL of a pull request"),
		},
		{
			name:   "a placeholder in a pull request",
			change: linking(base, "XXX"),
			opts:   number7,
			want:   notes(diag.PRLink, "XXX", "--pr-number 7"),
		},
		{
			name:   "a placeholder elsewhere",
			change: linking(base, pulls+"XXX"),
			want:   warns(diag.PRLink, pulls, "placeholder"),
		},
		{
			name:   "an old link is corrected to nonsense",
			change: edit(base, base.Replace(testutil.Changelog, pulls+"3", "soon")),
			want:   warns(diag.PRLink, "soon", "is not the URL"),
		},
		{
			name:   "an old link need not name this pull request",
			change: edit(base, base.Replace(testutil.Changelog, pulls+"XXX", pulls+"2")),
			opts:   sweepplan.CheckOptions{All: true, PRNumber: 7},
		},
		{
			name:   "a missing link is only an error",
			change: adding(base, "- config-keys: ["+wren+"]\n  description: [Tune it]\n"),
			want:   fails(diag.MissingField, "", "pr-link"),
		},
	})
}

func TestNotesOnCost(t *testing.T) {
	base := sample(t)
	bumped := base.Replace(amd, "v1.4", "v1.5")
	grown := base.Replace(amd, "[256, 24, 96]", "[256, 24, 96, 12]")
	withOneJob := func(concs ...int) testutil.Files {
		config := testutil.Config{Key: "a", Multi: true, Fixed: []testutil.Item{{TP: 8, Conc: concs}}}
		files := testutil.Project{config}.Files(testutil.Block)
		return files.With(testutil.Changelog, "").With(settings, "ignore: [worker-mismatch, config-not-evaluated]")
	}
	withJobs := func(concs ...int) testutil.Files {
		config := testutil.Config{Key: "a", Fixed: []testutil.Item{{TP: 8, Conc: concs}}}
		files := testutil.Project{config}.Files(testutil.Block)
		return files.With(testutil.Changelog, "").With(settings, "ignore: [config-not-evaluated]")
	}
	const script = scripts + "heron_fp8_mi355x.sh"
	runCases(t, []checkCase{
		{
			name:   "a pattern is too wide",
			change: edit(base, bumped.Adding(entry(heron+",*-fp*-mi355x-*"))),
			want: notes(diag.UnchangedConfig, `"*-fp*`,
				`1 config that this change leaves alone, such as "`+wren+`", at a cost of 2 jobs on 2 GPUs`),
		},
		{
			name:   "the unchanged configs add up",
			change: edit(base, bumped.Adding(entry("*-mi355x-*", "no-evals: true"))),
			want:   notes(diag.UnchangedConfig, `"*-mi355x`, "at a cost of 5 jobs on 33 GPUs"),
		},
		{name: "a pattern matches nothing altered", change: edit(base, bumped.Adding(entry(heron+",wren-fp4-*")))},
		{
			name:   "an earlier entry pays for the rest",
			change: edit(base, bumped.Adding(entry(wren), entry("*-fp*-mi355x-*"))),
		},

		{
			name:   "a config only gains points",
			change: edit(base, grown.Adding(entry(heron))),
			want:   notes(diag.CouldAppend, entryOf(heron), "would save 30 jobs on 140 GPUs"),
		},
		{
			name:   "a multi-node job would only be shorter",
			change: edit(base, base.Replace(nvidia, "[2, 4]", "[2, 4, 6]").Adding(entry(multiNode))),
			want:   notes(diag.CouldAppend, entryOf(multiNode), "would save"),
		},
		{
			name:   "it saves no job if its one job stays",
			change: edit(withOneJob(2), withOneJob(2, 4).Adding(entry("a"))),
			want:   notes(diag.CouldAppend, entryOf("a"), "would save measuring the old points again"),
		},
		{
			name:   "it saves one job",
			change: edit(withJobs(2), withJobs(2, 4).Adding(entry("a"))),
			want:   notes(diag.CouldAppend, entryOf("a"), "would save 1 job on 8 GPUs"),
		},
		{name: "the entry is append-only already", change: edit(base, grown.Adding(entry(heron, "append-only: true")))},
		{name: "the entry is not plain", change: edit(base, grown.Adding(entry(heron, "no-evals: true")))},
		{
			name:   "the plan runs all evals",
			change: edit(base, grown.Adding(entry(heron))),
			opts:   sweepplan.CheckOptions{Plan: sweepplan.Options{AllEvals: true}},
		},
		{
			name:   "the gain starts a series",
			change: edit(base, withNewSeries(base).Adding(entry(heron))),
		},
		{
			name:   "its script changes too",
			change: edit(base.With(script, "a"), grown.With(script, "b").Adding(entry(heron))),
		},
	})
}
