package report_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
	"github.com/sweepplan/sweepplan/verify"
)

func printed[T any](t *testing.T, print func(io.Writer, T) error, v T) string {
	t.Helper()
	var out strings.Builder
	testutil.NoError(t, print(&out, v))
	return out.String()
}

func TestMisuseWritesNothing(t *testing.T) {
	var out strings.Builder
	for _, err := range []error{
		report.Printer{}.Plan(&out, nil), report.Printer{}.Sweep(&out, nil), report.Printer{}.Diff(&out, nil),
		report.Printer{}.Verification(&out, nil), report.Printer{}.Findings(nil, nil),
		report.Printer{Format: report.Annotations}.Plan(&out, &sweepplan.Plan{}), report.Printer{Format: 9}.Findings(&out, nil),
	} {
		testutil.Contains(t, fmt.Sprint(err), "report: ")
	}
	testutil.Equal(t, "output", out.String(), "")
}

func TestAStoredPlanShowsItsJobs(t *testing.T) {
	project, err := sweepplan.Open(testutil.Sample(t).FS())
	testutil.NoError(t, err)
	plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"wren-*"}}}, sweepplan.Options{})
	testutil.NoError(t, err)
	var stored sweepplan.Plan
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan)), &stored))
	testutil.Contains(t, printed(t, report.Printer{Format: report.Markdown}.Plan, &stored), "| `wren_8k1k` | 5 | 1 | 34 |")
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
	parts := func(p report.Printer) []string {
		return []string{printed(t, p.Findings, findings), printed(t, p.Diff, diff), printed(t, p.Plan, plan)}
	}
	short := parts(report.Printer{Format: report.Markdown})
	if size := len(strings.Join(short, "")); size > 65_536 {
		t.Errorf("the comment has %d bytes", size)
	}
	for i, full := range parts(report.Printer{Format: report.Markdown, Full: true}) {
		testutil.Contains(t, short[i], "`sweepplan "+[]string{"check", "diff", "plan"}[i]+"` with `--format markdown --full`")
		testutil.Contains(t, full, "heron-fp8-east-vllm-199")
		testutil.Equal(t, "the full text is cut", strings.Contains(full, "--full"), false)
	}
}

func TestTheLikelyCauseOfAGap(t *testing.T) {
	project, err := sweepplan.Open(testutil.Sample(t).FS())
	testutil.NoError(t, err)
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
	testutil.NoError(t, err)
	without := func(lost func(jobsplit.Job) bool) string {
		return testutil.Array(testutil.Results(slices.DeleteFunc(slices.Clone(sweep.Jobs), lost), 0)...)
	}
	all := without(func(jobsplit.Job) bool { return false })
	for name, results := range map[string]string{
		"complete": all,
		"nothing":  "[]",
		// The incident that this project began with.
		"marked":      without(func(j jobsplit.Job) bool { return j.Bucket == jobsplit.Single && j.EvalReason.Chosen() }),
		"bucket":      without(func(j jobsplit.Job) bool { return j.Bucket == jobsplit.MultiEvals }),
		"runner":      without(func(j jobsplit.Job) bool { return j.Row.Runner == "cluster:b200-east" }),
		"failed":      strings.ReplaceAll(all, `"score":0.5`, `"score":null`),
		"mislabelled": strings.ReplaceAll(all, `"ep":8,"dp_attention":"true"`, `"ep":1,"dp_attention":"true"`),
		"hostile":     strings.Replace(strings.Replace(all, `"sglang"`, `"@team`+"`"+`|\u001b[2J\n::error::x <b>"`, 1), "[", `[{"infmax_model_prefix":"[a](b)\n::error::x","tput_per_gpu":1},`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			attempt, err := verify.ReadAttempt(testutil.Files{"run/agg.json": results}.FS(), "run")
			testutil.NoError(t, err)
			checked, err := verify.Check(sweep.Jobs, attempt)
			testutil.NoError(t, err)
			text := printed(t, report.Printer{}.Verification, checked)
			if name == "hostile" {
				text += printed(t, report.Printer{Format: report.Markdown}.Verification, checked)
			}
			testutil.Golden(t, "report/verify-"+name, text)
		})
	}
}
