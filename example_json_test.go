package sweepplan_test

import (
	"fmt"
	"log"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// The second row is evaluated, so it stands for two jobs.
func ExampleSweep_JobPaths() {
	row := matrix.Row{Kind: matrix.SingleNode, SeqLen: matrix.SeqLen{ISL: 8192, OSL: 1024}}
	rows := []matrix.Row{row.WithConc(4), row.WithConc(64)}
	jobs, err := jobsplit.Split(rows, jobsplit.Default, evalselect.DefaultPolicy())
	if err != nil {
		log.Fatal(err)
	}
	paths, err := sweepplan.Sweep{Jobs: jobs}.JobPaths()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(paths)
	// Output: [0 1 1]
}

func ExamplePlan_JobPaths() {
	row := matrix.Row{Kind: matrix.SingleNode, SeqLen: matrix.SeqLen{ISL: 8192, OSL: 1024}}
	plan := sweepplan.Plan{Jobs: jobsplit.Jobs{
		{Row: row.WithConc(4), Bucket: jobsplit.Single},
		{Row: row.WithConc(64), Bucket: jobsplit.Single},
		{Row: row.WithConc(64), Bucket: jobsplit.SingleEvals},
	}}
	fmt.Println(plan.JobPaths())
	// Output: [single_node/8k1k/0 single_node/8k1k/1 evals/0]
}

func ExamplePlan_MetadataJSON() {
	text, err := sweepplan.Plan{BaseRef: "main", HeadRef: "topic"}.MetadataJSON()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(text))
	// Output: {"base_ref":"main","entries":[],"head_ref":"topic"}
}
