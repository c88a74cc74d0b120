package report_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
	"github.com/sweepplan/sweepplan/rule"
)

// printed returns what a method of a Printer writes of v.
func printed[T any](t *testing.T, print func(io.Writer, T) error, v T) string {
	t.Helper()
	var out strings.Builder
	testutil.NoError(t, print(&out, v))
	return out.String()
}

var (
	textPrinter     = report.Printer{}
	markdownPrinter = report.Printer{Format: report.Markdown}
)

func TestMisuseWritesNothing(t *testing.T) {
	annotations := report.Printer{Format: report.Annotations}
	tests := map[string]func(w io.Writer) error{
		"a nil plan":              func(w io.Writer) error { return textPrinter.Plan(w, nil) },
		"a nil sweep":             func(w io.Writer) error { return textPrinter.Sweep(w, nil) },
		"a nil diff":              func(w io.Writer) error { return textPrinter.Diff(w, nil) },
		"a nil verification":      func(w io.Writer) error { return textPrinter.Verification(w, nil) },
		"a nil writer":            func(io.Writer) error { return textPrinter.Findings(nil, nil) },
		"a plan as annotations":   func(w io.Writer) error { return annotations.Plan(w, &sweepplan.Plan{}) },
		"a format that is no one": func(w io.Writer) error { return report.Printer{Format: 9}.Findings(w, nil) },
	}
	for name, print := range tests {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			if err := print(&out); err == nil || out.Len() > 0 {
				t.Errorf("got error %v and output %q, want only an error", err, &out)
			}
		})
	}
}

const newConfig = `
heron-fp8-mi355x-sglang-mtp:
  image: registry.example/sglang:v1.5-rocm
  model: example/Heron-70B
  model-prefix: heron
  precision: fp8
  framework: sglang
  runner: mi355x
  multinode: false
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      - { tp: 8, conc-start: 4, conc-end: 64, spec-decoding: mtp }
      - { tp: 2, conc-list: [4, 8] }
`

const costSettings = `
minutes:
  - { where: { scenario-type: fixed-seq-len }, benchmark: 20, eval: 45 }
budget:
  - { gpu-hours: 500 }
  - { where: { hardware: mi355x }, gpu-hours: 10 }
  - { where: { hardware: h100 }, gpu-hours: 10 }
`

// Each golden is what a reviewer reads: the findings, the plan and the diff.
func TestTheReviewOfAChange(t *testing.T) {
	const script = "benchmarks/single_node/fixed_seq_len/wren_fp4_mi355x.sh"
	sample := testutil.Sample(t)
	priced := sample.With(testutil.Settings, costSettings)
	scripted := sample.With(script, "run\n")
	tests := []struct {
		name string
		base testutil.Files
		head testutil.Files
	}{{
		name: "new-config-over-budget",
		base: priced,
		head: priced.With(testutil.AMD, priced[testutil.AMD]+newConfig).
			Adding(testutil.Entry("heron-fp8-mi355x-sglang-mtp", "Add speculation")),
	}, {
		name: "image-bump",
		base: sample,
		head: sample.Replace(testutil.AMD, "v1.4-rocm", "v1.5-rocm").
			Replace(testutil.AMD, "[256, 24, 96]", "[256, 24]").
			Adding(testutil.Entry("heron-fp8-*", "Bump the image")),
	}, {
		name: "agentic-jobs-by-their-duration",
		base: sample,
		head: sample.Adding(testutil.Entry("heron-*-agentic", "Tune the router"), testutil.Entry("wren-fp4-*", "Tune")),
	}, {
		name: "appended-points-and-an-edited-script",
		base: scripted,
		head: scripted.With(script, "run --fast\n").
			Replace(testutil.AMD, "conc-start: 64, conc-end: 64", "conc-start: 32, conc-end: 64").
			Adding(testutil.Entry("wren-fp4-*", "Add a point", "append-only: true")),
	}, {
		name: "a-higher-floor-loses-evals",
		base: sample,
		head: sample.With(testutil.Settings, "evals: { min-conc: 128 }"),
	}, {
		name: "a-plan-with-warnings",
		base: testutil.Recipes(t),
		head: testutil.Recipes(t).Adding(testutil.Entry("wren-*", "Bump")),
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			change := sweepplan.Change{Base: test.base.FS(), Head: test.head.FS(), AllowEmpty: true}
			findings := change.Check(sweepplan.CheckOptions{})
			plan, err := change.Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			diff, err := change.Diff()
			testutil.NoError(t, err)
			comment := printed(t, markdownPrinter.Findings, findings) +
				printed(t, markdownPrinter.Plan, plan) +
				printed(t, markdownPrinter.Diff, diff)
			testutil.Golden(t, "report/"+test.name+".md", comment)
			screen := printed(t, textPrinter.Plan, plan) + "\n" + printed(t, textPrinter.Diff, diff)
			testutil.Golden(t, "report/"+test.name+".txt", screen)
			for line := range strings.Lines(screen) {
				if utf8.RuneCountInString(line) > 81 {
					t.Errorf("wider than a terminal: %s", line)
				}
			}
		})
	}
}

func TestFindingsStartWithWhatNeedsADecision(t *testing.T) {
	findings := diag.List{
		diag.NewNote(diag.Pos{}, diag.FirstUse, "sixth", ""),
		diag.NewNote(diag.Pos{}, diag.PartialCurve, "fifth", ""),
		diag.NewWarning(diag.Pos{}, diag.PRLink, "fourth", ""),
		diag.NewWarning(diag.Pos{}, diag.OverBudget, "third, at 1,120.5 GPU-hours", ""),
		diag.NewWarning(diag.Pos{}, diag.PartialCurve, "second", ""),
		diag.NewError(diag.Pos{File: "a.yaml", Line: 1, Column: 2}, diag.Forbidden, "first", "mend it"),
	}
	testutil.Golden(t, "report/findings-in-order", printed(t, markdownPrinter.Findings, findings))
}

func TestTheReasonOfARuleStaysText(t *testing.T) {
	const settings = `forbid: [{ because: "@team <b>no</b> [a](b) #1 ` + "`" + `\n::error::x ##[error]y 100%" }]`
	base := testutil.Sample(t).With(testutil.Settings, settings)
	head := base.Adding(testutil.Entry("wren-fp4-*", "Tune"))
	findings := sweepplan.Change{Base: base.FS(), Head: head.FS()}.Check(sweepplan.CheckOptions{})
	var out strings.Builder
	for _, format := range []report.Format{report.Text, report.Markdown, report.Annotations} {
		out.WriteString(printed(t, report.Printer{Format: format}.Findings, findings))
	}
	testutil.Golden(t, "report/hostile-reason", out.String())
}

func TestASweepShowsItsCostByConfigAndHardware(t *testing.T) {
	settings := sweepplan.Settings{Minutes: []rule.Minutes{{Benchmark: 30, Eval: 60}}}
	project, err := sweepplan.OpenWith(testutil.Sample(t).FS(), settings)
	testutil.NoError(t, err)
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
	testutil.NoError(t, err)
	both := printed(t, textPrinter.Sweep, sweep) + printed(t, markdownPrinter.Sweep, sweep)
	testutil.Golden(t, "report/priced-sweep", both)
}

func TestAStoredPlanShowsItsJobs(t *testing.T) {
	plan := planOf(t, "wren-*")
	var stored sweepplan.Plan
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan)), &stored))
	testutil.Contains(t, printed(t, markdownPrinter.Plan, &stored), "| `wren_8k1k` | 5 | 1 | 34 |")
}

func TestOneCommentHoldsEverythingOrSaysWhereTheRestIs(t *testing.T) {
	base := testutil.Large(1).With(testutil.Changelog, "")
	head := testutil.Large(1)
	head[testutil.AMD] = strings.ReplaceAll(head[testutil.AMD], ":v1.10", "")
	change := sweepplan.Change{Base: base.FS(), Head: head.FS()}
	findings := change.Check(sweepplan.CheckOptions{})
	diff, err := change.Diff()
	testutil.NoError(t, err)
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	parts := map[string]func(report.Printer) string{
		"check": func(p report.Printer) string { return printed(t, p.Findings, findings) },
		"plan":  func(p report.Printer) string { return printed(t, p.Plan, plan) },
		"diff":  func(p report.Printer) string { return printed(t, p.Diff, diff) },
	}
	size := 0
	for command, part := range parts {
		short := part(markdownPrinter)
		size += len(short)
		testutil.Contains(t, short, "`sweepplan "+command+"` with `--format markdown --full`")
		full := part(report.Printer{Format: report.Markdown, Full: true})
		testutil.Contains(t, full, "heron-fp8-east-vllm-199")
		if strings.Contains(full, "--full") {
			t.Errorf("the full text of %s is cut", command)
		}
	}
	if size > 65_536 {
		t.Errorf("the comment has %d bytes", size)
	}
}
