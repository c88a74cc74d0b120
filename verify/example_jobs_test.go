package verify_test

import (
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

const sweepWithVideo = `[
	{"image": "vllm:1", "model": "Heron", "model-prefix": "heron", "precision": "fp8", "framework": "vllm",
	 "runner": "h100", "isl": 8192, "osl": 1024, "tp": 8, "conc": 4},
	{"scenario-type": "video-generation", "runner": "h100", "frames": 81}
]`

func ExampleReadOptions_ReadJobs() {
	files := fstest.MapFS{"plan.json": {Data: []byte(sweepWithVideo)}}
	options := verify.ReadOptions{SkipScenarios: []matrix.Scenario{"video-generation"}}
	stored, err := options.ReadJobs(files, "plan.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stored.Jobs), "job;", stored.Warnings[0].Message)
	// Output: 1 job; left out 1 row of the skipped scenario "video-generation"
}

func ExampleReadOptions_DecodeJobs() {
	_, err := verify.ReadOptions{}.DecodeJobs("stdin", strings.NewReader(sweepWithVideo))
	fmt.Println(err)
	// Output:
	// stdin:4:2: the scenario-type "video-generation" of 1 row is unknown (name it among the scenarios to skip)
}
