package jobsplit_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// In a sweep's array, a row with run-eval stands for a benchmark and its eval.
func ExampleReader() {
	const row = `{"image": "vllm:1", "model": "Heron", "model-prefix": "heron", "precision": "fp8",
		"framework": "vllm", "runner": "h100", "isl": 8192, "osl": 1024, "tp": 8, "conc": 64, "run-eval": true}`
	var reader jobsplit.Reader
	if err := reader.ReadSweepRow([]byte(row)); err != nil {
		log.Fatal(err)
	}
	for _, job := range reader.Jobs() {
		fmt.Println(job.Bucket, job.Row.Conc)
	}
	// Output:
	// single-node-config [64]
	// eval-config [64]
}

func ExampleJobs_WithConfigKeys() {
	rows := []matrix.Row{{Kind: matrix.SingleNode, Config: "heron-fp8-h100-vllm", Conc: []int{4}}}
	jobs, err := jobsplit.Split(rows, jobsplit.NoEvals, evalselect.DefaultPolicy())
	if err != nil {
		log.Fatal(err)
	}
	saved, err := json.Marshal(jobs.WithConfigKeys().Buckets())
	if err != nil {
		log.Fatal(err)
	}
	var read jobsplit.Buckets
	if err := json.Unmarshal(saved, &read); err != nil {
		log.Fatal(err)
	}
	fmt.Println(read[jobsplit.Single][0].Row.Config)
	// Output: heron-fp8-h100-vllm
}

func ExampleCanaryAndAllBuckets() {
	fmt.Println(jobsplit.CanaryAndAllBuckets()[:3])
	// Output: [canary-config single-node-config eval-config]
}

func ExampleBucket_Evals() {
	fmt.Println(jobsplit.Multi.Evals())
	fmt.Println(jobsplit.Canary.Evals())
	// Output:
	// multi-node-eval-config
	// eval-config
}

func ExampleBucket_IsValid() {
	fmt.Println(jobsplit.Canary.IsValid(), jobsplit.Bucket("video-config").IsValid())
	// Output: true false
}
