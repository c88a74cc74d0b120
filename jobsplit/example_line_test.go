package jobsplit_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func ExampleJob_String() {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.Default)
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range sweep.Jobs {
		fmt.Println(job)
	}
	// Output:
	// single-node-config wren-fp4-mi355x-vllm mi355x 8k1k tp1 conc=64 setup=a79f6025c8a5
	// eval-config wren-fp4-mi355x-vllm mi355x 8k1k tp1 conc=64 suite=standard setup=a79f6025c8a5
}

func ExampleCompare() {
	jobsWithFloor := func(floor int) jobsplit.Jobs {
		project, err := sweepplan.OpenWith(os.DirFS("../examples/project"), sweepplan.Settings{MinEvalConc: floor})
		if err != nil {
			log.Fatal(err)
		}
		sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.Default)
		if err != nil {
			log.Fatal(err)
		}
		return sweep.Jobs
	}
	added, removed := jobsplit.Compare(jobsWithFloor(16), jobsWithFloor(128))
	fmt.Printf("%d added, and removed:\n%v", len(added), removed)
	// Output:
	// 0 added, and removed:
	// eval-config wren-fp4-mi355x-vllm mi355x 8k1k tp1 conc=64 suite=standard setup=a79f6025c8a5
}
