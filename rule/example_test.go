package rule_test

import (
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

func ExampleMatch() {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	rows, err := project.Catalog().Expand(matrix.Selection{})
	if err != nil {
		log.Fatal(err)
	}
	match := rule.Match{
		Where:  rule.Patterns{rule.Hardware: {"mi3*", "b200"}, rule.SeqLen: {"8k1k"}},
		Unless: rule.Patterns{rule.ModelPrefix: {"heron"}},
	}
	matching := slices.DeleteFunc(rows, func(row matrix.Row) bool { return !match.Matches(row) })
	fmt.Printf("%d rows have %v\n", len(matching), match)
	// Output:
	// 5 rows have hardware mi3* or b200 and seq-len 8k1k, unless model-prefix heron
}

func ExampleCostOf() {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.Default)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rule.CostOf(sweep.Jobs, []rule.Minutes{{Benchmark: 30}}))
	cost := rule.CostOf(sweep.Jobs, []rule.Minutes{{Benchmark: 30, Eval: 45}})
	fmt.Println(cost, cost.GPUHours(), cost.Exceeds(1))
	// Output:
	// at least 0.5 GPU-hours
	// 1.25 GPU-hours 1.25 true
}
