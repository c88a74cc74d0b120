// Plan finds the entry that a change adds to a changelog, and lists its jobs.
// Run it from the module's root:
//
//	go run ./examples/plan
package main

import (
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
)

const newEntry = `
- config-keys: [heron-fp4-gb200-dynamo-trt]
  description: [Rerun evals after the timeout fix]
  pr-link: https://github.com/example/bench/pull/4
  evals-only: true
`

func main() {
	base, err := os.ReadFile("examples/project/perf-changelog.yaml")
	if err != nil {
		log.Fatal(err)
	}
	head := slices.Concat(base, []byte(newEntry))
	delta, err := changelog.Compare(changelog.Versions{Name: "perf-changelog.yaml", Base: base, Head: head})
	if err != nil {
		log.Fatal(err)
	}
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	plan, err := project.Plan(delta.Added, sweepplan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range plan.Jobs {
		fmt.Printf("%s: %s at concurrency %d on %d GPUs\n", job.Bucket, job.Row.ExpName(), job.EvalConc, job.Row.GPUs())
	}
}
