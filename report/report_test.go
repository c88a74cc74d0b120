package report_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/report"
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
