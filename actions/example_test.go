package actions_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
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

// exampleJobs returns one benchmark and its eval.
func exampleJobs() jobsplit.Jobs {
	project, err := sweepplan.Open(os.DirFS("../examples/project"))
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := project.Sweep(matrix.Selection{Keys: []string{"wren-fp4-*"}}, jobsplit.Default)
	if err != nil {
		log.Fatal(err)
	}
	return sweep.Jobs
}

func ExampleOutputsOf() {
	lines, err := actions.OutputsOf(exampleJobs().Buckets())
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range strings.Split(string(lines), "\n")[:3] {
		fmt.Printf("%.28s\n", line)
	}
	// Output:
	// single-node-config=[{"conc":
	// eval-config=[{"conc":64,"dcp
	// multi-node-config=[]
}

func ExampleShardsOf() {
	shards, _, err := actions.ShardsOf(exampleJobs().Buckets())
	if err != nil {
		log.Fatal(err)
	}
	for _, shard := range shards {
		fmt.Println(shard.Name)
	}
	// Output:
	// single-node-config-001.json
	// eval-config-001.json
}

func ExampleListShards() {
	shards, index, err := actions.ShardsOf(exampleJobs().Buckets())
	if err != nil {
		log.Fatal(err)
	}
	// This folder has the index and the first shard, but has lost the second.
	folder := fstest.MapFS{
		actions.IndexName: {Data: index},
		shards[0].Name:    {Data: shards[0].Data},
	}
	_, err = actions.ListShards(folder, ".")
	fmt.Println(errors.Is(err, fs.ErrNotExist), diag.From(err)[0].File)
	// Output: true eval-config-001.json
}

func ExampleShardBucket() {
	fmt.Println(actions.ShardBucket("eval-config-002.json"))
	// Output: eval-config true
}
