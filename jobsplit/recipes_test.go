package jobsplit_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func outcome(t testutil.T, s jobsplit.Splitter, rows []matrix.Row) jobsplit.Outcome {
	t.Helper()
	s.Policy = evalselect.RecipePolicy()
	o, err := s.Split(rows)
	testutil.NoError(t, err)
	return o
}

func TestSuitesCollisionsAndTrimming(t *testing.T) {
	var rows []matrix.Row
	add := func(config string, kind matrix.Kind, edit func(*matrix.Row), concs ...[]int) {
		for _, conc := range concs {
			row := testutil.Row(kind, 4, conc...)
			row.Config = config
			edit(&row)
			rows = append(rows, row)
		}
	}
	suite := func(r *matrix.Row) { r.ModelPrefix = "kimik3" }
	add("low", matrix.MultiNodeAgentic, func(r *matrix.Row) { suite(r); r.Runner = "other" }, []int{2}, []int{4})
	add("high", matrix.MultiNodeAgentic, suite, []int{64}, []int{16})
	add("offloads", matrix.SingleNodeAgentic, func(r *matrix.Row) { suite(r); r.KVOffloadBackend.Name = "native" }, []int{8}, []int{24})
	add("plain", matrix.SingleNodeAgentic, suite, []int{1}, []int{8})
	add("fixed", matrix.SingleNode, suite, []int{8}, []int{32})
	add("first", matrix.MultiNode, func(*matrix.Row) {}, []int{8, 32})
	add("second", matrix.MultiNode, func(r *matrix.Row) { r.Image = "other" }, []int{32, 16})

	for name, s := range map[string]jobsplit.Splitter{
		"default":         {Mode: jobsplit.Default},
		"all-evals":       {Mode: jobsplit.AllEvals},
		"smoke":           {Mode: jobsplit.Default, Smoke: true},
		"trim":            {Mode: jobsplit.Default, TrimConc: true},
		"trim-evals-only": {Mode: jobsplit.EvalsOnly, TrimConc: true},
		"trim-all-evals":  {Mode: jobsplit.AllEvals, TrimConc: true},
	} {
		t.Run(name, func(t *testing.T) {
			o := outcome(t, s, rows)
			golden := testutil.Table(o.Jobs)
			for _, skip := range o.Points {
				if skip.Reason == jobsplit.Collided {
					golden += fmt.Sprintln("dropped:", skip.Row.Config, []int{skip.Conc}, skip.Suite.Framework, "for", skip.By.Config)
				}
			}
			testutil.Golden(t, "jobsplit/recipes-"+name, golden)
		})
	}
}

func TestWhatTheResultsDatabaseCanTellApart(t *testing.T) {
	for name, c := range map[string]struct {
		kind matrix.Kind
		edit func(*matrix.Row)
		want int
	}{
		"model":        {matrix.SingleNode, func(r *matrix.Row) { r.Model = "x" }, 2},
		"prefix":       {matrix.SingleNode, func(r *matrix.Row) { r.ModelPrefix = "x" }, 2},
		"runner":       {matrix.SingleNode, func(r *matrix.Row) { r.Runner = "x" }, 2},
		"framework":    {matrix.SingleNode, func(r *matrix.Row) { r.Framework = "x" }, 2},
		"precision":    {matrix.SingleNode, func(r *matrix.Row) { r.Precision = "x" }, 2},
		"spec":         {matrix.SingleNode, func(r *matrix.Row) { r.SpecDecoding = "mtp" }, 2},
		"tp":           {matrix.SingleNode, func(r *matrix.Row) { r.TP = 8 }, 2},
		"ep":           {matrix.SingleNode, func(r *matrix.Row) { r.EP = 8 }, 2},
		"dp-attn":      {matrix.SingleNode, func(r *matrix.Row) { r.DPAttn = true }, 2},
		"scenario":     {matrix.SingleNode, func(r *matrix.Row) { r.Kind, r.SeqLen = matrix.SingleNodeAgentic, matrix.SeqLen{} }, 2},
		"disagg":       {matrix.MultiNode, func(r *matrix.Row) { r.Disagg = true }, 2},
		"decode count": {matrix.MultiNode, func(r *matrix.Row) { r.Decode.NumWorker = 2 }, 2},
		"prefill ep":   {matrix.MultiNode, func(r *matrix.Row) { r.Prefill.EP = 2 }, 2},
		"not pp":       {matrix.SingleNode, func(r *matrix.Row) { r.PP = 2 }, 1},
		"not image":    {matrix.MultiNode, func(r *matrix.Row) { r.Image = "x" }, 1},
	} {
		rows := []matrix.Row{testutil.Row(c.kind, 4, 64), testutil.Row(c.kind, 4, 64)}
		c.edit(&rows[1])
		testutil.Equal(t, name, len(outcome(t, jobsplit.Splitter{Mode: jobsplit.AllEvals}, rows).Jobs), c.want)
	}
}

// databaseKey states the rule a second time, for the rows that the generator makes.
func databaseKey(row *matrix.Row, suite evalselect.Suite, conc int) string {
	return fmt.Sprint(row.Kind.IsMultiNode(), row.Model, row.ModelPrefix, row.Precision, cmp.Or(row.SpecDecoding, "none"), row.SeqLen, suite, conc, row.TP, row.DPAttn, row.Prefill.TP)
}

func TestNoTwoEvalsShareAKeyAndEachDroppedOneNamesItsHolder(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		mode := rapid.SampledFrom([]jobsplit.Mode{jobsplit.Default, jobsplit.EvalsOnly, jobsplit.AllEvals}).Draw(t, "mode")
		batch := func(name string) jobsplit.Outcome {
			rows := testutil.Rows().Draw(t, name)
			for i := range rows {
				rows[i].Config = fmt.Sprint(name, i)
			}
			return outcome(t, jobsplit.Splitter{Mode: mode}, rows)
		}
		o := batch("first")
		holders := map[string]string{}
		for _, job := range o.Jobs.Evals() {
			for _, conc := range job.Concurrencies() {
				key := databaseKey(&job.Row, job.Suite, conc)
				testutil.Equal(t, "earlier holder of "+key, holders[key], "")
				holders[key] = job.Row.Config
			}
		}
		for _, s := range o.Points {
			if s.Reason == jobsplit.Collided && !s.Merged {
				testutil.Equal(t, "the one that stayed", s.By.Config, holders[databaseKey(s.Row, s.Suite, s.Conc)])
			}
		}
	})
}

func TestTrimmingAccountsForEveryBenchmark(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		rows, smoke := testutil.Rows().Draw(t, "rows"), rapid.Bool().Draw(t, "smoke")
		o := outcome(t, jobsplit.Splitter{Mode: jobsplit.Default, Smoke: smoke, TrimConc: !smoke}, rows)
		want, got, points := map[string][]int{}, map[string][]int{}, 0
		for _, row := range rows {
			want[row.Fingerprint()] = []int{slices.Min(slices.Concat(want[row.Fingerprint()], row.Conc))}
			points += len(row.Conc)
		}
		for _, job := range o.Jobs.Benchmarks() {
			got[job.Row.Fingerprint()] = append(got[job.Row.Fingerprint()], job.Row.Conc...)
		}
		for _, s := range o.Points {
			if !s.Eval && !s.Runs() {
				points--
			}
		}
		testutil.Equal(t, "concurrencies by recipe", got, want)
		testutil.Equal(t, "points that are not listed as trimmed", points, len(got))
	})
}

func TestAnEvalAloneRequiresNoPower(t *testing.T) {
	row := testutil.Row(matrix.SingleNode, 4, 64)
	row.RequirePower = true
	for mode, want := range map[jobsplit.Mode]bool{jobsplit.Default: true, jobsplit.EvalsOnly: false} {
		text := testutil.JSON(t, outcome(t, jobsplit.Splitter{Mode: mode}, []matrix.Row{row}).Jobs.Evals())
		testutil.Equal(t, text, strings.Contains(text, "require-power"), want)
		testutil.Contains(t, text, `"eval-framework":"lm-eval","eval-suite":""`)
	}
}

func TestSmokeStandsAlone(t *testing.T) {
	for _, s := range []jobsplit.Splitter{{Mode: jobsplit.NoEvals, Smoke: true}, {Mode: jobsplit.Default, Smoke: true, TrimConc: true}} {
		_, err := s.Split(nil)
		testutil.Contains(t, fmt.Sprint(err), "Smoke needs the Default mode")
	}
}
