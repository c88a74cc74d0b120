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
