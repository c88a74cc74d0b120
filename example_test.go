package sweepplan_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

func ExampleProject_Sweep() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Precisions: []string{"fp8"}}, jobsplit.Default)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(sweep.Jobs.In(jobsplit.Single)), "benchmarks")
	fmt.Println(len(sweep.Jobs.In(jobsplit.SingleEvals)), "evals")
	// Output:
	// 24 benchmarks
	// 6 evals
}

func ExampleProject_Plan() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	entries := []changelog.Entry{{ConfigKeys: []string{"wren-*"}}}
	plan, err := project.Plan(entries, sweepplan.Options{TrimConc: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range plan.Jobs {
		fmt.Println(job.Bucket, job.Row.Config, job.Row.Conc)
	}
	for _, o := range plan.Entries[0].Omitted {
		fmt.Println(o.Cause, o.Points, "points of", o.Config)
	}
	// Output:
	// single-node-config wren-fp4-mi355x-vllm [64]
	// single-node-config wren-bf16-mi355x-vllm [1]
	// eval-config wren-fp4-mi355x-vllm [64]
	// not-selected 4 points of wren-bf16-mi355x-vllm
	// trimmed 3 points of wren-bf16-mi355x-vllm
}

func ExampleProject_Explain() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	explanations, err := project.Explain([]string{"heron-fp8-mi355x-sglang"}, sweepplan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range explanations[0].Items[3].Points {
		fmt.Println(point.Conc, point.Evaluated, point.Reason)
	}
	// Output:
	// 256 true highest
	// 24 false outranked
	// 96 true median
}

func ExampleChange_Check() {
	files := os.DirFS("examples/project")
	for _, finding := range (sweepplan.Change{Base: files, Head: files}).Check(sweepplan.CheckOptions{All: true}) {
		fmt.Println(finding.Pos, finding.Code)
	}
	// Output:
	// configs/nvidia-master.yaml:27:9 duplicate-point
	// perf-changelog.yaml:11:12 pr-link
}

// A queueLauncher stands for a project's launcher. It runs small concurrencies in
// another environment, and tells each job its queue.
type queueLauncher struct{}

func (queueLauncher) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
	answers := make([]sweepplan.Answer, len(rows))
	for i, job := range rows {
		answers[i].Fields = map[string]json.RawMessage{"queue": json.RawMessage(`"night"`)}
		if job.Row.Conc[0] < 16 {
			answers[i].EvalGroup = "small"
		}
	}
	return answers, nil
}

func ExampleBinder() {
	project, err := sweepplan.Open(os.DirFS("examples/sized"))
	if err != nil {
		log.Fatal(err)
	}
	selection := matrix.Selection{Keys: []string{"*-agentic"}}
	sweep, err := project.SweepWith(selection, jobsplit.EvalsOnly, sweepplan.SweepOptions{Binder: queueLauncher{}})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range sweep.Jobs {
		fmt.Printf("eval at %d in the queue %s\n", job.EvalConc, job.Row.Binding.Fields["queue"])
	}
	// Output:
	// eval at 4 in the queue "night"
	// eval at 16 in the queue "night"
}

func ExamplePlan_Cost() {
	settings := sweepplan.Settings{Minutes: []rule.Minutes{{Benchmark: 30, Eval: 60}}}
	project, err := sweepplan.OpenWith(os.DirFS("examples/project"), settings)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"heron-fp8-*"}}}, sweepplan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Cost())
	// Output: 84 GPU-hours
}

// With no minutes in the settings, only agentic benchmarks have a price.
func ExampleSweep_Cost() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"heron-fp4-b200-*"}}, jobsplit.NoEvals)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sweep.Cost())
	// Output: at least 24 GPU-hours
}
