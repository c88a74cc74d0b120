package verify_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan/verify"
)

func Example() {
	run := os.DirFS("../examples/run")
	jobs, err := verify.ReadJobs(run, "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	attempt, err := verify.ReadAttempt(run, "artifacts/results_bmk") // the evals are elsewhere
	if err != nil {
		log.Fatal(err)
	}
	report, err := verify.Check(jobs, attempt)
	if err != nil {
		log.Fatal(err)
	}
	for _, gap := range report.Gaps {
		fmt.Println(gap.Status, gap.Bucket, gap.Row.ExpName(), gap.Conc)
	}
	// Output: missing eval-config wren_8k1k 64
}
