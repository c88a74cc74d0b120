// Policy selects evals under a custom policy, and prints the reason for every
// row. Run it from the module's root:
//
//	go run ./examples/policy
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

func main() {
	project, err := sweepplan.Open(os.DirFS("examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	selection := matrix.Selection{Keys: []string{"heron-fp8-mi355x-sglang"}, SeqLens: []string{"1k1k"}}
	rows, err := project.Catalog().Expand(selection)
	if err != nil {
		log.Fatal(err)
	}
	// The default policy would evaluate none of these rows.
	policy := evalselect.Policy{MinConc: 8, SeqLens: []string{"1k1k", "8k1k"}}
	for i, decision := range evalselect.Select(rows, policy) {
		fmt.Printf("conc %2d: evaluated %-5t (%s)\n", rows[i].Conc[0], decision.Reason.Chosen(), decision.Reason)
	}
}
