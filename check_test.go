package sweepplan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func codes(findings diag.List) string {
	var words []string
	for _, d := range findings {
		words = append(words, fmt.Sprint(d.Severity, ":", d.Code))
	}
	return strings.Join(words, " ")
}

// The plain case of each finding is in docs/findings.md, which a test runs.
func TestCheck(t *testing.T) {
	sample := testutil.Sample(t)
	linked := func(link string) testutil.Files {
		return sample.Adding(entry(onePoint)).Replace(testutil.Changelog, "https://github.com/example/bench/pull/10", link)
	}
	newImage := sample.Replace(testutil.AMD, "v1.4", "v1.5")
	asksForEvals := func(fields ...string) testutil.Files {
		return sample.Adding(testutil.Entry(single, "Rerun evals", fields...))
	}
	for _, c := range []struct {
		name       string
		base, head testutil.Files
		opts       sweepplan.CheckOptions
		want       string
	}{
		{name: "no change", head: sample},
		{name: "a listed change", head: newImage.Adding(entry("heron-fp8-*"))},
		{name: "a spelt-out default is no change", head: sample.Replace(testutil.AMD, "tp: 8,", "tp: 8, pp: 1,")},
		{name: "new hardware figures change rows", head: sample.Replace(testutil.Runners, "3_095_781", "1_000_000"), want: "warning:unlisted-change"},
		{name: "lost points leave nothing to measure", head: sample.Replace(testutil.AMD, "24, ", ""), want: "note:unlisted-change"},
		{name: "a change that its entry does not benchmark", head: newImage.Adding(entry(single, "evals-only: true")), want: "note:unlisted-change"},
		{name: "a link corrected to nonsense", head: sample.Replace(testutil.Changelog, "https://github.com/example/bench/pull/3", "[a]"), want: "warning:pr-link"},
		{name: "files that end in .yml", head: sample.With(".sweepplan.yml", "").With("configs/intel-master.yml", ""), want: "warning:ignored-file warning:ignored-file"},
		{name: "a changelog that the settings move", head: moved(sample, testutil.Changelog, "log.yaml").With(testutil.Settings, "changelog: log.yaml")},
		{name: "the first changelog", base: moved(sample, testutil.Changelog, "other"), head: sample.With(testutil.Changelog, entry(single)), want: "note:no-base-changelog"},
		{name: "a broken entry may name the config", head: newImage.Adding("- config-keys: [" + single + "\n"), want: "error:syntax"},
		{name: "a link is checked beside errors", head: linked("banana").Replace(testutil.AMD, "tp: 8", "tp: 0"), want: "error:invalid-value warning:pr-link"},
		{name: "an unnamed config that can no longer be expanded", head: sample.Replace(testutil.NVIDIA, "tp: 2, pp: 2", "tp: 8, pp: 2"), want: "error:invalid-value"},
		{name: "a repair of a broken base", base: sample.Replace(testutil.AMD, "tp: 8", "tp: 0"), head: sample, want: "note:invalid-base"},

		{name: "evals-only is set", head: asksForEvals("evals-only: true")},
		{name: "the flag stands in for it", head: asksForEvals(), opts: sweepplan.CheckOptions{Plan: sweepplan.Options{EvalsOnly: true}}},
		{name: "an earlier entry took everything", head: sample.Adding(entry(single), entry(single))},
		{name: "no-evals expects none", head: sample.Adding(entry(belowFloor, "no-evals: true"))},
		{name: "another entry evaluates it", head: sample.Adding(entry(belowFloor), entry(belowFloor, "all-evals: true"))},
		{name: "nothing to evaluate", head: sample.Adding(entry(belowFloor, "evals-only: true")), want: "warning:no-jobs note:config-not-evaluated"},

		{name: "a trailing path", head: linked("https://github.com/example/bench/pull/7/files"), opts: sweepplan.CheckOptions{PRNumber: 7}},
		{name: "another pull request", head: linked("https://github.com/example/bench/pull/71"), opts: sweepplan.CheckOptions{PRNumber: 7}, want: "warning:pr-link"},
		{name: "an issue", head: linked("https://github.com/example/bench/issues/7"), want: "warning:pr-link"},
		{name: "a placeholder in a pull request", head: linked("XXX"), opts: sweepplan.CheckOptions{PRNumber: 7}, want: "note:pr-link"},
		{name: "a placeholder elsewhere", head: linked("https://github.com/example/bench/pull/XXX"), want: "warning:pr-link"},

		{name: "all covers what the change leaves alone", base: asksForEvals().Adding("- [broken\n"), head: asksForEvals().Adding("- [broken\n"), opts: sweepplan.CheckOptions{All: true},
			want: "warning:duplicate-point warning:pr-link warning:missing-evals-only warning:syntax"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change := fromSample(t, c.head)
			if c.base != nil {
				change.Base = c.base.FS()
			}
			testutil.Equal(t, "findings", codes(change.Check(c.opts)), c.want)
		})
	}
}

func TestAnAllowedRemovalIsStillReported(t *testing.T) {
	change := fromSample(t, testutil.Sample(t).With(testutil.Changelog, ""))
	testutil.Equal(t, "without leave", codes(change.Check(sweepplan.CheckOptions{})), "error:removed-entry")
	change.AllowRemoved = true
	testutil.Equal(t, "with it", codes(change.Check(sweepplan.CheckOptions{})), "warning:removed-entry")
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "in the plan", codes(plan.Warnings), "warning:removed-entry")
}

func TestASiblingTakesTheEval(t *testing.T) {
	base := testutil.Sample(t).Replace(testutil.AMD, "precision: bf16", "precision: fp4").Replace(testutil.AMD, "wren-bf16-mi355x-vllm", "wren-fp4-mi355x-low").
		Replace(testutil.AMD, "spec-decoding: mtp, conc-start: 1, conc-end: 8", "conc-list: [8, 16]")
	findings := between(base, base.Adding(entry("wren-*"))).Check(sweepplan.CheckOptions{})
	testutil.Equal(t, "findings", codes(findings), "warning:config-not-evaluated")
	testutil.Contains(t, findings.Error(), `"wren-fp4-mi355x-low" gets no eval: "`+onePoint+`"`)
}

func TestAnEvalThatPrefillEPDropsIsNotBlamedOnTheFloor(t *testing.T) {
	head := testutil.Sample(t).Adding(entry(multiAgentic, "eval-min-prefill-ep: 16"))
	testutil.Equal(t, "findings", codes(fromSample(t, head).Check(sweepplan.CheckOptions{})), "")
}

func TestTheBoundsOfTooManyJobs(t *testing.T) {
	findings := func(jobs int, image string) string {
		concs := make([]int, jobs)
		for i := range concs {
			concs[i] = i + 1
		}
		base := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: concs}}}}.Files(testutil.Block).Replace(testutil.AMD, "v1.10", image).With(testutil.Changelog, "")
		return codes(between(base, base.Adding(entry("a", "no-evals: true"))).Check(sweepplan.CheckOptions{}))
	}
	testutil.Equal(t, "256 jobs", findings(256, "v1"), "")
	testutil.Equal(t, "257 jobs", findings(257, "v1"), "warning:too-many-jobs")

	base := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{1}}}}}.Files(testutil.Block).Replace(testutil.AMD, "v1.10", "v").With(testutil.Changelog, "")
	plan, err := between(base, base.Adding(entry("a", "no-evals: true"))).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	room := actions.MaxOutput - len(testutil.JSON(t, plan))
	testutil.Equal(t, "500,000 characters", findings(1, strings.Repeat("v", 1+room)), "")
	testutil.Equal(t, "one more", findings(1, strings.Repeat("v", 2+room)), "warning:too-many-jobs")
}
