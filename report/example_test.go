package report_test

import (
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
)

func ExamplePrinter_Sweep() {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.NoEvals)
	if err != nil {
		log.Fatal(err)
	}
	if err := (report.Printer{Format: report.Markdown}).Sweep(os.Stdout, sweep); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## Sweep: 1 benchmark and 0 evals, on 1 GPU in all.
	//
	// Mode: no-evals
	//
	// | Bucket | Benchmarks | Evals | GPUs |
	// |:--|--:|--:|--:|
	// | `single-node-config` | 1 | 0 | 1 |
	//
	// | Runner | Benchmarks | Evals | GPUs |
	// |:--|--:|--:|--:|
	// | `mi355x` | 1 | 0 | 1 |
	//
	// | Config | Benchmarks | Evals | GPUs |
	// |:--|--:|--:|--:|
	// | `wren-fp4-mi355x-vllm` | 1 | 0 | 1 |
}
