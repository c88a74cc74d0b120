package actions_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

func ExampleShards() {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.NoEvals)
	if err != nil {
		log.Fatal(err)
	}
	buckets, err := json.Marshal(sweep.Jobs.Buckets())
	if err != nil {
		log.Fatal(err)
	}
	shards, _, err := actions.Shards(buckets)
	if err != nil {
		log.Fatal(err)
	}
	for _, shard := range shards {
		fmt.Println(shard.Name)
	}
	// Output: single-node-config-001.json
}
