package priority_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/priority"
)

func examplePolicy() *priority.Policy {
	const text = "{version: 1, base-score: 1, adjustments: {event: {push: 2}, precision: {fp4: 0.5}}}"
	policy, err := priority.Parse("ci-priority.yaml", []byte(text))
	if err != nil {
		log.Fatal(err)
	}
	return policy
}

func exampleSweep() *sweepplan.Sweep {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.NoEvals)
	if err != nil {
		log.Fatal(err)
	}
	return sweep
}

func ExamplePolicy_Annotate() {
	text := []byte(`[{"runner": "h100", "framework": "vllm"}]`)
	out, err := examplePolicy().Annotate("jobs", text, priority.Run{Event: "push"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.39s", out)
	// Output: [{"framework":"vllm","priority":"3.000"
}

func ExamplePolicy_AnnotateBuckets() {
	buckets, err := examplePolicy().AnnotateBuckets(exampleSweep().Jobs.Buckets(), priority.Run{Event: "push"})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range buckets[jobsplit.Single] {
		fmt.Println(job.Row.ExpName(), job.Queue.Priority)
	}
	// Output: wren_8k1k 3.500
}

func ExamplePolicy_AnnotateJobs() {
	sweep := exampleSweep()
	paths, err := sweep.JobPaths()
	if err != nil {
		log.Fatal(err)
	}
	jobs, err := examplePolicy().AnnotateJobs(sweep.Jobs, paths, priority.Run{})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range jobs {
		fmt.Println(job.Row.ExpName(), job.Queue.Priority)
	}
	// Output: wren_8k1k 1.500
}
