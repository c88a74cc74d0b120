package pointdiff_test

import (
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestEvals(t *testing.T) {
	type jobs = jobsplit.Jobs
	eval := func(tp, conc int) jobsplit.Job {
		return jobsplit.Job{Row: testutil.Row(matrix.SingleNode, tp, conc), Bucket: jobsplit.SingleEvals}
	}
	labelled := eval(2, 16)
	labelled.Suite = evalselect.Suite{Framework: "lm-eval"}
	inSuite := eval(2, 16)
	inSuite.Suite = evalselect.Suite{Framework: "vendor", Name: "tools"}
	powered := eval(2, 16)
	powered.Row.RequirePower = true
	widened := pointdiff.Setup{OldRow: eval(2, 16).Row, Row: eval(4, 16).Row, Conc: []int{16}}

	type setup struct {
		TP    int
		Conc  []int
		Suite string
	}
	brief := func(byConfig map[string][]pointdiff.SetupEvals) []setup {
		var briefs []setup
		for _, s := range byConfig["heron"] {
			briefs = append(briefs, setup{TP: s.Row.TP, Conc: s.Conc, Suite: s.Suite})
		}
		return briefs
	}
	tests := []struct {
		name                 string
		base, head           jobs
		changed              []pointdiff.Setup
		wantGained, wantLost []setup
	}{
		{name: "the label of the standard eval does not count", base: jobs{eval(2, 16)}, head: jobs{labelled}},
		{name: "nor does require-power", base: jobs{eval(2, 16)}, head: jobs{powered}},
		{
			name:       "a suite does",
			base:       jobs{eval(2, 16)},
			head:       jobs{inSuite},
			wantGained: []setup{{TP: 2, Conc: []int{16}, Suite: "tools"}},
			wantLost:   []setup{{TP: 2, Conc: []int{16}}},
		},
		{
			name:       "repeats count, and evals are grouped by setup",
			base:       jobs{eval(2, 16)},
			head:       jobs{eval(2, 16), eval(2, 16), eval(4, 16), eval(2, 64)},
			wantGained: []setup{{TP: 2, Conc: []int{16, 64}}, {TP: 4, Conc: []int{16}}},
		},
		{
			name:       "an eval stays the same only where its point counts as changed",
			base:       jobs{eval(2, 16), eval(2, 64)},
			head:       jobs{eval(4, 16), eval(4, 64)},
			changed:    []pointdiff.Setup{widened},
			wantGained: []setup{{TP: 4, Conc: []int{64}}},
			wantLost:   []setup{{TP: 2, Conc: []int{64}}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			gained, lost := pointdiff.Evals(test.head, test.base, []pointdiff.Config{{Changed: test.changed}})
			testutil.Same(t, "gained", brief(gained), test.wantGained)
			testutil.Same(t, "lost", brief(lost), test.wantLost)
		})
	}
}
