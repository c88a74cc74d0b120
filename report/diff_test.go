package report_test

import (
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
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
	}, {
		name: "an obstacle has its place if it has a line",
		diff: sweepplan.Diff{Obstacles: diag.List{
			{Pos: diag.Pos{File: "a.yaml", Line: 1}, Message: "first"},
			{Pos: diag.Pos{File: "a.yaml"}, Message: "second"},
		}},
		want: "No point differs.\nThe change does not qualify as append-only:\n  - a.yaml:1: first\n  - second\n",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the text", printed(t, textPrinter.Diff, &test.diff), test.want)
		})
	}
}
