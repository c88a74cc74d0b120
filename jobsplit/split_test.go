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

// outcome splits rows under the policy of the recipe layout.
func outcome(t testutil.T, s jobsplit.Splitter, rows []matrix.Row) jobsplit.Outcome {
	t.Helper()
	s.Policy = evalselect.RecipePolicy()
	o, err := s.Split(rows)
	testutil.NoError(t, err)
	return o
}

// each returns one row for each concurrency, all of one setup.
func each(kind matrix.Kind, tp int, concs ...int) []matrix.Row {
	var rows []matrix.Row
	for _, conc := range concs {
		rows = append(rows, testutil.Row(kind, tp, conc))
	}
	return rows
}

// inConfig returns the rows as those of a config, after any further edits.
func inConfig(key string, rows []matrix.Row, edits ...func(*matrix.Row)) []matrix.Row {
	for i := range rows {
		rows[i].Config = key
		for _, edit := range edits {
			edit(&rows[i])
		}
	}
	return rows
}

func multiNode(concs ...int) []matrix.Row {
	return []matrix.Row{testutil.Row(matrix.MultiNode, 4, concs...)}
}

func offloading(r *matrix.Row) { r.KVOffloadBackend.Name = "native" }
func otherImage(r *matrix.Row) { r.Image = "other" }

var evalFields = regexp.MustCompile(`"(run-eval|eval-[a-z-]+)":\w+`)

func TestEachModeOnEachKind(t *testing.T) {
	tests := []struct {
		name string
		rows []matrix.Row
	}{
		{name: "single-node", rows: each(matrix.SingleNode, 4, 8, 16, 32, 64)},
		{name: "multi-node", rows: slices.Concat(multiNode(32, 8), multiNode(64, 32), each(matrix.MultiNode, 8, 4))},
		{name: "single-node-agentic", rows: each(matrix.SingleNodeAgentic, 4, 8, 2)},
		{name: "multi-node-agentic", rows: each(matrix.MultiNodeAgentic, 4, 64, 4)},
		// Every row is selected here, which once made a planner drop them all.
		{name: "single-concurrency", rows: append(each(matrix.SingleNode, 2, 64), each(matrix.SingleNode, 4, 64)...)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var golden strings.Builder
			for _, mode := range modes {
				fmt.Fprintf(&golden, "# %s\n", mode)
				for _, job := range split(t, test.rows, mode, evalselect.DefaultPolicy()) {
					line := strings.TrimSpace(testutil.Table(jobsplit.Jobs{job}))
					fields := evalFields.FindAllString(testutil.JSON(t, job), -1)
					fmt.Fprintf(&golden, "%s  {%s}\n", line, strings.Join(fields, ", "))
				}
			}
			testutil.Golden(t, "jobsplit/"+test.name, golden.String())
		})
	}
}

// Rows picked for an eval were once cut out of the benchmarks, and 172 never ran.
func TestSelectedRowsAreStillBenchmarked(t *testing.T) {
	concs := []int{4, 8, 16, 32, 64, 128, 256, 512}
	rows := slices.Concat(each(matrix.SingleNode, 2, concs...), each(matrix.SingleNode, 4, concs...))
	jobs := split(t, rows, jobsplit.Default, evalselect.Policy{})
	wantEvals := slices.Concat(each(matrix.SingleNode, 2, 64, 512), each(matrix.SingleNode, 4, 64, 512))
	testutil.Same(t, "benchmarks", rowsOf(jobs.In(jobsplit.Single)), rows)
	testutil.Same(t, "evals", rowsOf(jobs.In(jobsplit.SingleEvals)), wantEvals)
	testutil.Golden(t, "jobsplit/no-floor", testutil.Table(jobs))
}

func TestSuitesCollisionsAndTrimming(t *testing.T) {
	suite := func(r *matrix.Row) { r.ModelPrefix = "kimik3" }
	rows := slices.Concat(
		inConfig("low", each(matrix.MultiNodeAgentic, 4, 2, 4), suite, func(r *matrix.Row) { r.Runner = "other" }),
		inConfig("high", each(matrix.MultiNodeAgentic, 4, 64, 16), suite),
		inConfig("offloads", each(matrix.SingleNodeAgentic, 4, 8, 24), suite, offloading),
		inConfig("plain", each(matrix.SingleNodeAgentic, 4, 1, 8), suite),
		inConfig("fixed", each(matrix.SingleNode, 4, 8, 32), suite),
		inConfig("first", multiNode(8, 32)),
		inConfig("second", multiNode(32, 16), otherImage),
	)
	tests := []struct {
		name     string
		splitter jobsplit.Splitter
	}{
		{name: "default", splitter: jobsplit.Splitter{Mode: jobsplit.Default}},
		{name: "all-evals", splitter: jobsplit.Splitter{Mode: jobsplit.AllEvals}},
		{name: "smoke", splitter: jobsplit.Splitter{Mode: jobsplit.Default, Smoke: true}},
		{name: "trim", splitter: jobsplit.Splitter{Mode: jobsplit.Default, TrimConc: true}},
		{name: "trim-evals-only", splitter: jobsplit.Splitter{Mode: jobsplit.EvalsOnly, TrimConc: true}},
		{name: "trim-all-evals", splitter: jobsplit.Splitter{Mode: jobsplit.AllEvals, TrimConc: true}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := outcome(t, test.splitter, rows)
			golden := testutil.Table(o.Jobs)
			for _, p := range o.Points {
				if p.Reason == jobsplit.Collided {
					const format = "dropped: %s [%d] %s for %s\n"
					golden += fmt.Sprintf(format, p.Row.Config, p.Conc, p.Suite.Framework, p.By.Config)
				}
			}
			testutil.Golden(t, "jobsplit/recipes-"+test.name, golden)
		})
	}
}

// A recorded is a [jobsplit.PointResult] with config keys in place of rows.
type recorded struct {
	Config  string
	Conc    int
	Reason  evalselect.Reason
	TakenBy string
	Merged  bool
}

func TestWhatBecomesOfEachPointOfSeveralBatches(t *testing.T) {
	batch := func(mode jobsplit.Mode, rows ...[]matrix.Row) jobsplit.Batch {
		return jobsplit.Batch{Mode: mode, Rows: slices.Concat(rows...)}
	}
	withPrefillEP := func(ep int) jobsplit.Batch {
		rows := inConfig("a", multiNode(32), func(r *matrix.Row) { r.Prefill.EP = ep })
		return jobsplit.Batch{Mode: jobsplit.EvalsOnly, Rows: rows, MinPrefillEP: 4}
	}
	tests := []struct {
		name    string
		batches []jobsplit.Batch
		trim    bool
		want    [][]recorded
	}{{
		name: "rows of different batches do not compete",
		batches: []jobsplit.Batch{
			batch(jobsplit.EvalsOnly, inConfig("a", multiNode(64)), inConfig("b", multiNode(32))),
			batch(jobsplit.EvalsOnly, inConfig("c", multiNode(16, 8))),
		},
		want: [][]recorded{{
			{Config: "b", Conc: 32, Reason: evalselect.Outranked, TakenBy: "a"},
			{Config: "a", Conc: 64, Reason: evalselect.Highest},
		}, {
			{Config: "c", Conc: 8, Reason: evalselect.Outranked},
			{Config: "c", Conc: 16, Reason: evalselect.Highest},
		}},
	}, {
		name: "a later batch without offloading takes the key of an earlier one",
		batches: []jobsplit.Batch{
			batch(jobsplit.EvalsOnly, inConfig("a", each(matrix.SingleNodeAgentic, 4, 8), offloading)),
			batch(jobsplit.EvalsOnly, inConfig("b", each(matrix.SingleNodeAgentic, 4, 8))),
		},
		want: [][]recorded{
			{{Config: "a", Conc: 8, Reason: jobsplit.Collided, TakenBy: "b"}},
			{{Config: "b", Conc: 8, Reason: evalselect.Highest}},
		},
	}, {
		name: "a merged point has the result of the row that it joined",
		batches: []jobsplit.Batch{
			batch(jobsplit.EvalsOnly, inConfig("a", multiNode(32), otherImage)),
			batch(jobsplit.AllEvals, inConfig("b", multiNode(4)), inConfig("c", multiNode(8, 32))),
		},
		want: [][]recorded{{
			{Config: "a", Conc: 32, Reason: evalselect.Highest},
		}, {
			{Config: "c", Conc: 8, Reason: evalselect.All, TakenBy: "b", Merged: true},
			{Config: "c", Conc: 32, Reason: jobsplit.Collided, TakenBy: "a", Merged: true},
			{Config: "b", Conc: 32, Reason: jobsplit.Collided, TakenBy: "a"},
			{Config: "b", Conc: 4, Reason: evalselect.All},
			{Config: "b", Conc: 8, Reason: evalselect.All},
		}},
	}, {
		name: "trimming reaches across batches, and leaves evals alone",
		batches: []jobsplit.Batch{
			batch(jobsplit.NoEvals, inConfig("a", multiNode(32))),
			batch(jobsplit.NoEvals, inConfig("b", multiNode(16, 4))),
			batch(jobsplit.EvalsOnly, inConfig("a", multiNode(32))),
		},
		trim: true,
		want: [][]recorded{
			{{Config: "a", Conc: 32, Reason: jobsplit.Trimmed, TakenBy: "b"}},
			{{Config: "b", Conc: 16, Reason: jobsplit.Trimmed}, {Config: "b", Conc: 4, Reason: jobsplit.Benchmarked}},
			{{Config: "a", Conc: 32, Reason: evalselect.Highest}},
		},
	}, {
		name:    "an eval that trimming moves is no longer listed as passed over",
		batches: []jobsplit.Batch{batch(jobsplit.Default, inConfig("a", multiNode(4, 32)))},
		trim:    true,
		want: [][]recorded{{
			{Config: "a", Conc: 32, Reason: jobsplit.Trimmed},
			{Config: "a", Conc: 32, Reason: jobsplit.Trimmed},
			{Config: "a", Conc: 4, Reason: jobsplit.Benchmarked},
			{Config: "a", Conc: 4, Reason: evalselect.Lowest},
		}},
	}, {
		name:    "a prefill ep at the bound is enough, and one below is not",
		batches: []jobsplit.Batch{withPrefillEP(4), withPrefillEP(3)},
		want: [][]recorded{
			{{Config: "a", Conc: 32, Reason: evalselect.Highest}},
			{{Config: "a", Conc: 32, Reason: jobsplit.LowPrefillEP}},
		},
	}, {
		name: "an eval of all concurrencies keeps those after one that collides",
		batches: []jobsplit.Batch{
			batch(jobsplit.EvalsOnly, inConfig("a", multiNode(16), otherImage)),
			batch(jobsplit.AllEvals, inConfig("b", multiNode(16, 32))),
		},
		want: [][]recorded{{
			{Config: "a", Conc: 16, Reason: evalselect.Highest},
		}, {
			{Config: "b", Conc: 16, Reason: jobsplit.Collided, TakenBy: "a"},
			{Config: "b", Conc: 32, Reason: evalselect.All},
		}},
	}, {
		name:    "trimming keeps every eval of a batch that benchmarks nothing",
		batches: []jobsplit.Batch{batch(jobsplit.AllEvals, inConfig("a", each(matrix.SingleNode, 4, 16, 32)))},
		trim:    true,
		want: [][]recorded{{
			{Config: "a", Conc: 16, Reason: evalselect.All},
			{Config: "a", Conc: 32, Reason: evalselect.All},
		}},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			outcomes, err := jobsplit.SplitBatches(test.batches, evalselect.RecipePolicy(), test.trim)
			testutil.NoError(t, err)
			got := make([][]recorded, len(outcomes))
			for i, o := range outcomes {
				for _, p := range o.Points {
					got[i] = append(got[i], recorded{p.Row.Config, p.Conc, p.Reason, p.TakenBy(), p.Merged})
				}
			}
			testutil.Same(t, "points", got, test.want)
		})
	}
}

func TestALowPrefillEPDropsTheEvalAndLeavesTheBenchmark(t *testing.T) {
	rows := multiNode(32)
	policy := evalselect.RecipePolicy()
	batches := []jobsplit.Batch{{Mode: jobsplit.Default, Rows: rows, MinPrefillEP: 2}}
	got, err := jobsplit.ExplainBatches(batches, policy, false)
	testutil.NoError(t, err)
	want := []jobsplit.PointResult{
		{Row: &rows[0], Conc: 32, Eval: true, Suite: policy.Standard, Reason: jobsplit.LowPrefillEP},
		{Row: &rows[0], Conc: 32, Reason: jobsplit.Benchmarked},
	}
	testutil.Same(t, "points", got, want)
}

func TestWhatTheResultsDatabaseCanTellApart(t *testing.T) {
	const single, multi = matrix.SingleNode, matrix.MultiNode
	tests := []struct {
		name      string
		kind      matrix.Kind
		edit      func(*matrix.Row)
		wantEvals int
	}{
		{"the model", single, func(r *matrix.Row) { r.Model = "x" }, 2},
		{"the model prefix", single, func(r *matrix.Row) { r.ModelPrefix = "x" }, 2},
		{"the runner", single, func(r *matrix.Row) { r.Runner = "x" }, 2},
		{"the framework", single, func(r *matrix.Row) { r.Framework = "x" }, 2},
		{"the precision", single, func(r *matrix.Row) { r.Precision = "x" }, 2},
		{"speculation", single, func(r *matrix.Row) { r.SpecDecoding = "mtp" }, 2},
		{"tp", single, func(r *matrix.Row) { r.TP = 8 }, 2},
		{"ep", single, func(r *matrix.Row) { r.EP = 8 }, 2},
		{"dp-attn", single, func(r *matrix.Row) { r.DPAttn = true }, 2},
		{"the concurrency", single, func(r *matrix.Row) { r.Conc = []int{8} }, 2},
		{"the scenario", single, func(r *matrix.Row) { *r = testutil.Row(matrix.SingleNodeAgentic, 4, 64) }, 2},
		{"disagg", multi, func(r *matrix.Row) { r.Disagg = true }, 2},
		{"the decode replicas", multi, func(r *matrix.Row) { r.Decode.NumWorker = 2 }, 2},
		{"the prefill ep", multi, func(r *matrix.Row) { r.Prefill.EP = 2 }, 2},
		{"not pp", single, func(r *matrix.Row) { r.PP = 2 }, 1},
		{"not an ep of 1 from none", single, func(r *matrix.Row) { r.EP = 1 }, 1},
		{"not the image", multi, otherImage, 1},
		{"not the eval group", single, func(r *matrix.Row) { r.Binding.EvalGroup = "x" }, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows := each(test.kind, 4, 64, 64)
			test.edit(&rows[1])
			jobs := outcome(t, jobsplit.Splitter{Mode: jobsplit.AllEvals}, rows).Jobs
			testutil.Same(t, "evals", len(jobs), test.wantEvals)
		})
	}
}

func TestOnlyABenchmarkedRowRequiresPower(t *testing.T) {
	rows := inConfig("a", each(matrix.SingleNode, 4, 64), func(r *matrix.Row) { r.RequirePower = true })
	for mode, want := range map[jobsplit.Mode]bool{jobsplit.Default: true, jobsplit.EvalsOnly: false} {
		t.Run(mode.String(), func(t *testing.T) {
			eval := outcome(t, jobsplit.Splitter{Mode: mode}, rows).Jobs.Evals()[0]
			testutil.Same(t, "RequirePower", eval.Row.RequirePower, want)
			testutil.Same(t, "suite", eval.Suite, evalselect.Suite{Framework: "lm-eval"})
		})
	}
}

func TestSplitRefusesToGuess(t *testing.T) {
	tests := []struct {
		name     string
		splitter jobsplit.Splitter
		rows     []matrix.Row
		wantErr  string
	}{
		{name: "no mode", wantErr: "invalid mode 0"},
		{name: "a mode past the last", splitter: jobsplit.Splitter{Mode: 5}, wantErr: "invalid mode 5"},
		{
			name:     "an invalid row",
			splitter: jobsplit.Splitter{Mode: jobsplit.Default},
			rows:     append(multiNode(4), matrix.Row{}),
			wantErr:  "row 1",
		},
		{
			name:     "a smoke run in another mode",
			splitter: jobsplit.Splitter{Mode: jobsplit.NoEvals, Smoke: true},
			wantErr:  "Smoke needs the Default mode",
		},
		{
			name:     "a smoke run that is trimmed too",
			splitter: jobsplit.Splitter{Mode: jobsplit.Default, Smoke: true, TrimConc: true},
			wantErr:  "cannot be combined with TrimConc",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.splitter.Split(test.rows)
			testutil.Contains(t, fmt.Sprint(err), test.wantErr)
		})
	}
}

func TestABatchWithNoModeIsRefused(t *testing.T) {
	batches := []jobsplit.Batch{{Rows: multiNode(4)}}
	_, err := jobsplit.SplitBatches(batches, evalselect.Policy{}, true)
	testutil.Contains(t, fmt.Sprint(err), "invalid mode 0")
	_, err = jobsplit.ExplainBatches(batches, evalselect.Policy{}, true)
	testutil.Contains(t, fmt.Sprint(err), "invalid mode 0")
}

func TestARowKeepsItsNameWhenOthersMergeIntoIt(t *testing.T) {
	tests := []struct {
		name     string
		nameConc int
		want     string
	}{
		{name: "it is named for its concurrency", want: "heron_p1x4_d1x4_conc64"},
		{name: "it is named for another already", nameConc: 1, want: "heron_p1x4_d1x4_conc1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows := each(matrix.MultiNodeAgentic, 4, 64, 4)
			rows[0].NameConc = test.nameConc
			merged := split(t, rows, jobsplit.AllEvals, evalselect.Policy{})[0].Row
			testutil.Same(t, "concurrencies", merged.Conc, []int{4, 64})
			testutil.Same(t, "name", merged.ExpName(), test.want)
		})
	}
}

func TestModeAsText(t *testing.T) {
	text := testutil.JSON(t, modes)
	testutil.Same(t, "JSON", text, `["default","no-evals","evals-only","all-evals"]`)
	var back []jobsplit.Mode
	testutil.NoError(t, json.Unmarshal([]byte(text), &back))
	testutil.Same(t, "modes", back, modes)

	_, err := jobsplit.Mode(0).MarshalText()
	testutil.Contains(t, fmt.Sprint(err), "invalid mode")
	testutil.Contains(t, fmt.Sprint(new(jobsplit.Mode).UnmarshalText(nil)), "unknown mode")
}

func TestEmptyBucketsAreWritten(t *testing.T) {
	buckets := jobsplit.Jobs(nil).Buckets()
	testutil.Same(t, "empty arrays", strings.Count(testutil.JSON(t, buckets), ":[]"), 8)
	testutil.Contains(t, testutil.JSON(t, buckets.WithCanary()), `"canary-config":[]`)
}

func TestCanary(t *testing.T) {
	row := func(tp, isl, conc int) matrix.Row {
		r := testutil.Row(matrix.SingleNode, tp, conc)
		r.SeqLen.ISL = isl
		return r
	}
	tests := []struct {
		name       string
		rows, want []matrix.Row
	}{{
		name: "the lowest concurrency wins",
		rows: []matrix.Row{row(1, 1024, 8), row(2, 8192, 4)},
		want: []matrix.Row{row(2, 8192, 4)},
	}, {
		name: "the first 1k1k row wins a tie",
		rows: []matrix.Row{row(1, 8192, 4), row(2, 1024, 4), row(3, 1024, 4)},
		want: []matrix.Row{row(2, 1024, 4)},
	}, {
		name: "other rows never qualify",
		rows: append(multiNode(1), row(1, 2048, 1)),
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := split(t, test.rows, jobsplit.NoEvals, evalselect.Policy{}).Buckets()
			after := before.WithCanary().WithCanary()
			testutil.Same(t, "canary", rowsOf(after[jobsplit.Canary]), test.want)
			testutil.Same(t, "others", len(after[jobsplit.Single]), len(before[jobsplit.Single])-len(test.want))
		})
	}
}
