package verify_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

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

// check holds the example run's plan against some of its artifacts.
func check(results string) *verify.Report {
	run := os.DirFS("../examples/run")
	jobs, err := verify.ReadJobs(run, "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	attempt, err := verify.ReadAttempt(run, results)
	if err != nil {
		log.Fatal(err)
	}
	report, err := verify.Check(jobs, attempt)
	if err != nil {
		log.Fatal(err)
	}
	return report
}

func ExamplePoint() {
	report := check("artifacts")
	for _, point := range report.Points {
		for _, result := range point.Results {
			if point.Job.Bucket.IsEval() {
				fmt.Println(point.Job.Row.Precision, "at", point.Conc, "scores", result.Scores)
			} else {
				fmt.Println(point.Job.Row.Precision, "at", point.Conc, "gives", result.Throughput)
			}
		}
	}
	// Unordered output:
	// fp4 at 64 gives 6400
	// fp4 at 64 scores map[gsm8k:0.9]
	// bf16 at 1 gives 100
	// bf16 at 2 gives 200
	// bf16 at 4 gives 400
	// bf16 at 8 gives 800
}

func ExampleReport_RerunWith() {
	report := check("artifacts/eval_results_all") // The benchmarks are missing.
	jobs, warnings, err := report.RerunWith(verify.Filter{ConfigKeys: []string{"wren-fp4-*"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(jobs[0].Bucket, jobs[0].Row.Config)
	fmt.Println(warnings[0].Message)
	// Output:
	// single-node-config wren-fp4-mi355x-vllm
	// the filter left out 4 of 5 jobs: 4 of other configs
}

func ExampleFilter_Apply() {
	planned, err := verify.ReadJobs(os.DirFS("../examples/run"), "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	jobs, warnings, err := verify.Filter{EvalsOnly: true}.Apply(planned)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(jobs), jobs[0].Bucket)
	fmt.Println(warnings[0].Message)
	// Output:
	// 1 eval-config
	// the filter left out 5 of 6 jobs: 5 among the benchmarks
}

func ExampleUnexpected_Mislabelled() {
	jobs, err := verify.ReadJobs(os.DirFS("../examples/run"), "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	const result = `{"model_prefix": "wren", "conc": 64, "ep": 8, "task": "gsm8k", "score": 0.9}`
	attempt, err := verify.ReadAttempt(fstest.MapFS{"agg.json": {Data: []byte(result)}}, ".")
	if err != nil {
		log.Fatal(err)
	}
	report, err := verify.Check(jobs, attempt)
	if err != nil {
		log.Fatal(err)
	}
	unexpected := report.Unexpected[0]
	fmt.Printf("%t %+v\n", unexpected.Mislabelled(), unexpected.Differences)
	// Output: true [{Field:ep Planned:1 Found:8}]
}
