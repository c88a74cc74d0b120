package jobsplit_test

import (
	"fmt"
	"log"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// The only row is selected for an eval, and is benchmarked all the same.
func ExampleSplit() {
	rows := []matrix.Row{{Kind: matrix.SingleNode, SeqLen: matrix.SeqLen{ISL: 8192, OSL: 1024}, Conc: []int{64}}}
	for _, mode := range []jobsplit.Mode{jobsplit.Default, jobsplit.EvalsOnly} {
		jobs, err := jobsplit.Split(rows, mode, evalselect.DefaultPolicy())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(mode, len(jobs.In(jobsplit.Single)), len(jobs.In(jobsplit.SingleEvals)))
	}
	// Output:
	// default 1 1
	// evals-only 0 1
}

// The eval of the second batch is dropped, as the results database could not tell it
// from that of the first.
func ExampleSplitBatches() {
	batch := func(config string) jobsplit.Batch {
		row := matrix.Row{Kind: matrix.SingleNodeAgentic, Config: config, Conc: []int{8}}
		return jobsplit.Batch{Rows: []matrix.Row{row}, Mode: jobsplit.EvalsOnly}
	}
	batches := []jobsplit.Batch{batch("heron"), batch("wren")}
	outcomes, err := jobsplit.SplitBatches(batches, evalselect.RecipePolicy(), false)
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range outcomes {
		for _, point := range outcome.Points {
			fmt.Printf("%s: runs=%t, %s, taken by %q\n", point.Row.Config, point.Runs(), point.Reason, point.TakenBy())
		}
	}
	// Output:
	// heron: runs=true, highest, taken by ""
	// wren: runs=false, collided, taken by "heron"
}

func ExampleExplainBatches() {
	row := matrix.Row{Kind: matrix.MultiNode, SeqLen: matrix.SeqLen{ISL: 8192, OSL: 1024}, Conc: []int{32, 4}}
	batches := []jobsplit.Batch{{Rows: []matrix.Row{row}, Mode: jobsplit.NoEvals}}
	points, err := jobsplit.ExplainBatches(batches, evalselect.DefaultPolicy(), true)
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range points {
		fmt.Println(point.Conc, point.Reason)
	}
	// Output:
	// 32 trimmed
	// 4 benchmarked
}
