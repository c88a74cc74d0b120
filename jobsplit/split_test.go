package jobsplit_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

var modes = []jobsplit.Mode{jobsplit.Default, jobsplit.NoEvals, jobsplit.EvalsOnly, jobsplit.AllEvals}

func split(t testutil.T, rows []matrix.Row, mode jobsplit.Mode, policy evalselect.Policy) jobsplit.Jobs {
	t.Helper()
	jobs, err := jobsplit.Split(rows, mode, policy)
	testutil.NoError(t, err)
	return jobs
}

func each(kind matrix.Kind, tp int, concs ...int) (rows []matrix.Row) {
	for _, conc := range concs {
		rows = append(rows, testutil.Row(kind, tp, conc))
	}
	return rows
}

var evalFields = regexp.MustCompile(`"(run-eval|eval-[a-z-]+)":\w+`)

func TestEachModeOnEachKind(t *testing.T) {
	for name, rows := range map[string][]matrix.Row{
		"single-node":         each(matrix.SingleNode, 4, 8, 16, 32, 64),
		"multi-node":          {testutil.Row(matrix.MultiNode, 4, 32, 8), testutil.Row(matrix.MultiNode, 4, 64, 32), testutil.Row(matrix.MultiNode, 8, 4)},
		"single-node-agentic": each(matrix.SingleNodeAgentic, 4, 8, 2),
		"multi-node-agentic":  each(matrix.MultiNodeAgentic, 4, 64, 4),
		// Every row is selected here, which once made a planner drop them all.
		"single-concurrency": slices.Concat(each(matrix.SingleNode, 2, 64), each(matrix.SingleNode, 4, 64)),
	} {
		t.Run(name, func(t *testing.T) {
			var golden strings.Builder
			for _, mode := range modes {
				fmt.Fprintf(&golden, "# %s\n", mode)
				for _, job := range split(t, rows, mode, evalselect.DefaultPolicy()) {
					fields := evalFields.FindAllString(testutil.JSON(t, job), -1)
					fmt.Fprintf(&golden, "%s  {%s}\n", strings.TrimSpace(testutil.Table(jobsplit.Jobs{job})), strings.Join(fields, ", "))
				}
			}
			testutil.Golden(t, "jobsplit/"+name, golden.String())
		})
	}
}

// Rows picked for an eval were once cut out of the benchmarks, and 172 never ran.
func TestSelectedRowsAreStillBenchmarked(t *testing.T) {
	concs := []int{4, 8, 16, 32, 64, 128, 256, 512}
	jobs := split(t, slices.Concat(each(matrix.SingleNode, 2, concs...), each(matrix.SingleNode, 4, concs...)), jobsplit.Default, evalselect.Policy{})
	var evals []string
	for _, job := range jobs.In(jobsplit.SingleEvals) {
		evals = append(evals, fmt.Sprint(job.Row.TP, job.Row.Conc))
	}
	testutil.Equal(t, "benchmarks", len(jobs.In(jobsplit.Single)), 16)
	testutil.Equal(t, "evals", evals, "[2 [64] 2 [512] 4 [64] 4 [512]]")
	testutil.Golden(t, "jobsplit/no-floor", testutil.Table(jobs))
}

func TestSplitRefusesToGuess(t *testing.T) {
	for _, mode := range []jobsplit.Mode{0, -1, 5} {
		_, err := jobsplit.Split(nil, mode, evalselect.Policy{})
		testutil.Contains(t, fmt.Sprint(err), "invalid mode")
		_, err = mode.MarshalText()
		testutil.Contains(t, fmt.Sprint(err), "invalid mode")
	}
	_, err := jobsplit.Split([]matrix.Row{{}}, jobsplit.Default, evalselect.Policy{})
	testutil.Contains(t, fmt.Sprint(err), "row 0", "invalid kind")
}

func TestModeAsText(t *testing.T) {
	text := testutil.JSON(t, modes)
	testutil.Equal(t, "JSON", text, `["default","no-evals","evals-only","all-evals"]`)
	var back []jobsplit.Mode
	testutil.NoError(t, json.Unmarshal([]byte(text), &back))
	testutil.Equal(t, "modes", back, modes)
	testutil.Contains(t, fmt.Sprint(new(jobsplit.Mode).UnmarshalText(nil)), "unknown mode")
}

func TestEmptyBucketsAreWritten(t *testing.T) {
	testutil.Equal(t, "empty arrays", strings.Count(testutil.JSON(t, jobsplit.Jobs(nil).Buckets()), ":[]"), 8)
	testutil.Contains(t, testutil.JSON(t, jobsplit.Jobs(nil).Buckets().WithCanary()), `"canary-config":[]`)
}

func TestCanary(t *testing.T) {
	row := func(tp, isl, conc int) matrix.Row {
		r := testutil.Row(matrix.SingleNode, tp, conc)
		r.SeqLen.ISL = isl
		return r
	}
	for name, c := range map[string]struct {
		rows []matrix.Row
		want []int // tp of the canary
	}{
		"the lowest concurrency wins": {[]matrix.Row{row(1, 1024, 8), row(2, 8192, 4)}, []int{2}},
		"1k1k wins a tie":             {[]matrix.Row{row(1, 8192, 4), row(2, 1024, 4), row(3, 1024, 4)}, []int{2}},
		"other rows never qualify":    {[]matrix.Row{row(1, 2048, 1), testutil.Row(matrix.MultiNode, 2, 1)}, nil},
	} {
		before := split(t, c.rows, jobsplit.NoEvals, evalselect.Policy{}).Buckets()
		after := before.WithCanary().WithCanary()
		var got []int
		for _, job := range after[jobsplit.Canary] {
			got = append(got, job.Row.TP)
		}
		testutil.Equal(t, name, got, c.want)
		testutil.Equal(t, name+": jobs", len(after[jobsplit.Single])+len(got), len(before[jobsplit.Single]))
	}
}
