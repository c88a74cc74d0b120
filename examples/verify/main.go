// Verify holds a run against its plan, first with only its benchmarks' results and
// then with all. The measurements are made up. Run it from the module's root:
//
//	go run ./examples/verify
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan/verify"
)

func main() {
	run := os.DirFS("examples/run")
	jobs, err := verify.ReadJobs(run, "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, results := range []string{"artifacts/results_bmk", "artifacts"} {
		attempt, err := verify.ReadAttempt(run, results)
		if err != nil {
			log.Fatal(err)
		}
		checked, err := verify.Check(jobs, attempt)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %+v\n", results, checked.Counts)
		again, err := checked.Rerun()
		if err != nil {
			log.Fatal(err)
		}
		for _, job := range again {
			fmt.Println("  run again:", job.Bucket, job.Row.ExpName(), job.Row.Conc)
		}
	}
}
