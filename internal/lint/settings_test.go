package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/rule"
)

func TestOverBudget(t *testing.T) {
	// The benchmarks of heron occupy 112 GPUs and its evals 28. Wren has one of each, on 1 GPU.
	const anHour = "minutes: [{benchmark: 60, eval: 60}]\n"
	const equalShares = "minutes: [{where: {model-prefix: wren}, benchmark: 112}, {benchmark: 1}]\n"
	both := []string{entry(wren), entry(heron)}
	planning := func(text string, entries ...string) sweepplan.Change {
		return adding(sample(t).With(settings, text), entries...)
	}
	runCases(t, []checkCase{
		{
			name:   "the plan meets the budget exactly",
			change: planning(anHour+"budget: [{gpu-hours: 142}]", both...),
		},
		{
			name:   "it passes the budget, which is said at the dearest entry",
			change: planning(anHour+"budget: [{gpu-hours: 141}]", both...),
			want: warns(diag.OverBudget, entryOf(heron), `the plan takes 142 GPU-hours, and the budget is 141; `+
				`dearest first: "`+heron+`" (140 GPU-hours), "`+wren+`" (2 GPU-hours)`),
		},
		{
			name: "each rule counts its own jobs",
			change: planning(anHour+"budget: [{gpu-hours: 1, where: {model-prefix: wren}}, {gpu-hours: 100}]",
				both...),
			want: slices.Concat(
				warns(diag.OverBudget, entryOf(wren), "match (model-prefix wren) take 2 GPU-hours"),
				warns(diag.OverBudget, entryOf(heron), "takes 142 GPU-hours"),
			),
		},
		{
			name:   "of equal shares the first counts",
			change: planning(equalShares+"budget: [{gpu-hours: 1}]", both...),
			want:   warns(diag.OverBudget, entryOf(wren), ""),
		},
		{name: "unpriced jobs count as nothing", change: planning("budget: [{gpu-hours: 1}]", entry(heron))},
		{
			name:   "a duration is a lower bound",
			change: planning("budget: [{gpu-hours: 23}]", entry(bothKinds+","+wren)),
			want:   warns(diag.OverBudget, entryOf(bothKinds), `at least 24 GPU-hours); name fewer`),
		},
		{
			name:   "only the options' jobs count",
			change: planning(anHour+"budget: [{gpu-hours: 28}]", entry(heron)),
			opts:   sweepplan.CheckOptions{Plan: sweepplan.Options{EvalsOnly: true}},
		},
	})
}

func TestForbidden(t *testing.T) {
	planning := func(rules string, entries ...string) sweepplan.Change {
		return adding(sample(t).With(settings, "forbid: ["+rules+"]"), entries...)
	}
	const all = "{because: closed}"
	const short = "{where: {seq-len: 1k1k}, because: too short}"
	runCases(t, []checkCase{
		{name: "the plan has no such job", change: planning(short, entry(wren))},
		{
			name:   "the config has, but the entry does not run it",
			change: planning(short, entry(heron, "evals-only: true")),
		},
		{
			name:   "each rule is reported at its first item",
			change: planning(short+", {where: {seq-len: 8k1k}, because: too long}", entry(heron)),
			want: slices.Concat(
				fails(diag.Forbidden, "{ tp: 8, conc-start", "(seq-len 1k1k): too short"),
				fails(diag.Forbidden, "{ tp: 2", "too long"),
			),
		},
		{
			name:   "a reason of several lines becomes one",
			change: planning(`{because: "closed\n  for repairs\n"}`, entry(wren)),
			want:   fails(diag.Forbidden, "{ tp: 1", "closed for repairs"),
		},
		{
			name:   "each config is reported",
			change: planning(all, entry(wren+","+heron)),
			want:   slices.Concat(fails(diag.Forbidden, "{ tp: 8", heron), fails(diag.Forbidden, "{ tp: 1", wren)),
		},
		{
			name:   "the first item counts, whichever entry runs it",
			change: planning(all, entry(bothKinds, "scenario-type: [agentic-coding]"), entry(bothKinds)),
			want:   fails(diag.Forbidden, "{ tp: 8, conc-start: 16", ""),
		},
		{
			name:   "an eval is a job too",
			change: planning(all, entry(wren, "evals-only: true")),
			want:   fails(diag.Forbidden, "{ tp: 1", ""),
		},
	})
}

func TestUnusedSetting(t *testing.T) {
	watching := func(files string) testutil.Files {
		watch := "watch: [{where: {runner: none}, files: [" + files + "]}]"
		return sample(t).With("runners/launch.sh", "a").With(settings, watch)
	}
	unchanged := func(files testutil.Files) sweepplan.Change { return edit(files, files) }
	exact := watching("runners/launch.sh")
	byHand := unchanged(sample(t))
	byHand.Settings.Watch = []rule.Watch{{Files: []string{"gone"}}}
	runCases(t, []checkCase{
		{name: "both revisions have the file", change: unchanged(exact)},
		{name: "only the base has it", change: edit(exact, exact.Without("runners/launch.sh"))},
		{name: "only the head has it", change: edit(exact.Without("runners/launch.sh"), exact)},
		{
			name:   "one pattern of two matches nothing",
			change: unchanged(watching("runners/*.sh, runners/lanuch.*")),
			want:   warns(diag.UnusedSetting, "runners/lanuch", `the nearest is "launch.sh"`),
		},
		{
			name:   "a folder is no file",
			change: unchanged(watching("runners")),
			want:   warns(diag.UnusedSetting, "runners", `"runners/*"`),
		},
		{name: "the rule is not from a file", change: byHand, want: warns(diag.UnusedSetting, "", `"gone"`)},
		{
			name:   "the file is as large as the limit",
			change: unchanged(exact.With("runners/launch.sh", strings.Repeat("a", limit.FileSize))),
		},
		{
			name:   "the file is too large to compare",
			change: unchanged(exact.With("runners/launch.sh", strings.Repeat("a", limit.FileSize+1))),
			want:   warns(diag.Limit, "runners/launch.sh", "8 MiB"),
		},
	})
}

// BenchmarkCheckWith100Rules should take at most 12 times as long for ten times the configs.
func BenchmarkCheckWith100Rules(b *testing.B) {
	var rules strings.Builder
	for _, setting := range []struct{ name, fields string }{
		{name: "minutes", fields: "benchmark: 30"},
		{name: "budget", fields: "gpu-hours: 1"},
		{name: "forbid", fields: "unless: {framework: vllm}, because: closed"},
		{name: "watch", fields: "files: [runners/*.sh]"},
	} {
		fmt.Fprintf(&rules, "%s:\n", setting.name)
		for i := range 25 {
			fmt.Fprintf(&rules, "- {where: {config: '*%d'}, %s}\n", i, setting.fields)
		}
	}
	items := []testutil.Item{{TP: 2, Conc: []int{4, 16, 64}}}
	for _, size := range []int{200, 2000} {
		configs := make(testutil.Project, size)
		for i := range configs {
			configs[i] = testutil.Config{Key: fmt.Sprint("config-", i), Fixed: items}
		}
		base := configs.Files(testutil.Block).With(settings, rules.String()).With(testutil.Changelog, "")
		// The entry names a tenth of the configs, all on one curve with the rest.
		change := edit(base, base.With("runners/launch.sh", "a").Adding(entry("*0")))
		b.Run(fmt.Sprint(size, " configs"), func(b *testing.B) {
			for b.Loop() {
				if findings := change.Check(sweepplan.CheckOptions{}); findings.Has(diag.Error) {
					b.Fatal(findings)
				}
			}
		})
	}
}
