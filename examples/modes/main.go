// Modes splits one sweep in each mode. Run it from the module's root:
//
//	go run ./examples/modes
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func main() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	for _, mode := range []jobsplit.Mode{jobsplit.Default, jobsplit.NoEvals, jobsplit.EvalsOnly, jobsplit.AllEvals} {
		sweep, err := project.Sweep(matrix.Selection{Keys: []string{"heron-*"}}, mode)
		if err != nil {
			log.Fatal(err)
		}
		benchmarks := len(sweep.Jobs.Benchmarks())
		evals := len(sweep.Jobs.Evals())
		fmt.Printf("%-10s %2d benchmarks, %2d evals, %3d GPUs\n", mode, benchmarks, evals, sweep.Jobs.GPUs())
	}
}
