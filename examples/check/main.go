// Check embeds the checker, as a review bot would. The change here adds an
// entry that forgets evals-only. Run it from the module's root:
//
//	go run ./examples/check
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"testing/fstest"

	"github.com/sweepplan/sweepplan"
)

const newEntry = `
- config-keys: [heron-fp8-mi355x-sglang]
  description: [Rerun evals after the tokenizer fix]
  pr-link: https://github.com/example/bench/pull/4
`

func main() {
	// A bot would have two checkouts. Here the head is a copy in memory.
	base := os.DirFS("examples/project")
	head := fstest.MapFS{}
	configs := []string{"configs/amd-master.yaml", "configs/nvidia-master.yaml", "configs/runners.yaml"}
	for _, name := range append(configs, "perf-changelog.yaml") {
		data, err := fs.ReadFile(base, name)
		if err != nil {
			log.Fatal(err)
		}
		head[name] = &fstest.MapFile{Data: data}
	}
	head["perf-changelog.yaml"].Data = append(head["perf-changelog.yaml"].Data, newEntry...)

	change := sweepplan.Change{Base: base, Head: head}
	for _, finding := range change.Check(sweepplan.CheckOptions{PRNumber: 4}) {
		fmt.Printf("%s: %s [%s]\n%s\n", finding.Pos, finding.Message, finding.Code, finding.Hint)
	}
}
