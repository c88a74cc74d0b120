package report

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// A comment that is too long is written again with shorter lists. These are the shortest.
func TestMarkdownAtItsShortestCountsWhatItLeavesOut(t *testing.T) {
	base := testutil.Sample(t)
	head := base.Replace(testutil.NVIDIA, "example/Heron-70B", "example/Heron-71B").
		Replace(testutil.NVIDIA, "[512, 32]", "[512, 16]").
		Replace(testutil.AMD, "v2.0-rocm", "v2.1-rocm").
		Adding(testutil.Entry("heron-fp4-*", "Tune"), testutil.Entry("wren-*", "Bump"))
	change := sweepplan.Change{Base: base.FS(), Head: head.FS()}
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	diff, err := change.Diff()
	testutil.NoError(t, err)
	explanations, err := change.Explain([]string{"heron-fp4-*"}, sweepplan.Options{})
	testutil.NoError(t, err)

	var p Printer
	parts := []string{
		p.summaryMarkdown(p.summarizePlan(plan), 1),
		diffMarkdown(diff, 1),
		p.explainMarkdown(explanations, 1),
	}
	testutil.Golden(t, "report/shortest.md", strings.Join(parts, "\n"))
}
