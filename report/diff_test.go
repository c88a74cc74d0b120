package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
)

func TestADiffWithTheSamePointsSaysWhatElseDiffers(t *testing.T) {
	inputs := []sweepplan.InputDiff{{File: "run.sh", Configs: []string{"heron"}}}
	gained := sweepplan.SetupEvals{Row: testutil.Row(matrix.SingleNode, 4, 8), Conc: []int{8}, Suite: "tools"}
	evals := &sweepplan.EvalDiff{
		Counts:  []sweepplan.EvalCount{{Scenario: matrix.FixedSeqLen, Base: 2, Head: 3}},
		Configs: []sweepplan.ConfigEvalDiff{{Config: "heron", Gained: []sweepplan.SetupEvals{gained}}},
	}
	const inputLines = "Changed inputs of points that both revisions have\n  - run.sh, used by heron\n\n"
	const evalLines = "Evals\n  - heron gains 8k1k tp4 at 8 by tools\n\n"
	const evalCount = "A plain entry gains 1 eval and loses 0, going from 2 to 3.\n"
	tests := []struct {
		name string
		diff sweepplan.Diff
		want string
	}{{
		name: "nothing",
		want: "No point differs.\n",
	}, {
		name: "an input",
		diff: sweepplan.Diff{Inputs: inputs},
		want: inputLines + "The same points run, but with 1 changed input.\n",
	}, {
		name: "an eval",
		diff: sweepplan.Diff{Evals: evals},
		want: evalLines + "The same points run, but with other evals.\n" + evalCount,
	}, {
		name: "both",
		diff: sweepplan.Diff{Inputs: inputs, Evals: evals},
		want: inputLines + evalLines + "The same points run, but with changed inputs and other evals.\n" + evalCount,
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the text", printed(t, textPrinter.Diff, &test.diff), test.want)
		})
	}
}

func TestADiffInTextSaysWhenItIsCut(t *testing.T) {
	numbered := func(count int) []string {
		var names []string
		for i := range count {
			names = append(names, fmt.Sprint("name", i))
		}
		return names
	}
	withConfigs := func(count int) sweepplan.Diff {
		return sweepplan.Diff{Inputs: []sweepplan.InputDiff{{File: "run.sh", Configs: numbered(count)}}}
	}
	withFiles := func(count int) sweepplan.Diff {
		var diff sweepplan.Diff
		for _, name := range numbered(count) {
			diff.Inputs = append(diff.Inputs, sweepplan.InputDiff{File: name, Configs: []string{"heron"}})
		}
		return diff
	}
	withObstacles := func(count int) sweepplan.Diff {
		var diff sweepplan.Diff
		for _, name := range numbered(count) {
			diff.Obstacles = append(diff.Obstacles, diag.Diagnostic{Message: name})
		}
		return diff
	}
	tests := []struct {
		name    string
		diff    sweepplan.Diff
		wantCut bool
	}{
		{name: "3 configs of an input", diff: withConfigs(3)},
		{name: "4 configs of an input", diff: withConfigs(4), wantCut: true},
		{name: "20 inputs", diff: withFiles(20)},
		{name: "22 inputs", diff: withFiles(22), wantCut: true},
		{name: "5 obstacles", diff: withObstacles(5)},
		{name: "7 obstacles", diff: withObstacles(7), wantCut: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			short := printed(t, textPrinter.Diff, &test.diff)
			full := printed(t, report.Printer{Full: true}.Diff, &test.diff)
			testutil.Same(t, "the mention of --full", strings.Contains(short, "--full"), test.wantCut)
			testutil.Same(t, "a difference from the full text", short != full, test.wantCut)
		})
	}
}
