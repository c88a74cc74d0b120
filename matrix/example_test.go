package matrix_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sweepplan/sweepplan/matrix"
)

func ExampleParse() {
	runners := matrix.File{Name: "runners.yaml", Data: []byte("labels: {h100: [h100_0]}")}
	master := matrix.File{Name: "master.yaml", Data: []byte(`
wren-fp8-h100-vllm:
  image: vllm:v2
  model: example/Wren-8B
  model-prefix: wren
  precision: fp8
  framework: vllm
  runner: h100
  multinode: false
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      - { tp: 2, conc-start: 16, conc-end: 48 }
`)}
	catalog, err := matrix.Parse(runners, master)
	if err != nil {
		log.Fatal(err)
	}
	rows, err := catalog.Expand(matrix.Selection{Keys: []string{"wren-*"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		fmt.Println(row.ExpName(), row.Conc, row.Pos)
	}
	// Output:
	// wren_8k1k [16] master.yaml:15:9
	// wren_8k1k [32] master.yaml:15:9
	// wren_8k1k [48] master.yaml:15:9
}

// sample returns the catalog of one master file of the sample project.
func sampleCatalog(master string) *matrix.Catalog {
	read := func(name string) matrix.File {
		data, err := os.ReadFile("../examples/project/configs/" + name)
		if err != nil {
			log.Fatal(err)
		}
		return matrix.File{Name: name, Data: data}
	}
	catalog, err := matrix.Parse(read("runners.yaml"), read(master))
	if err != nil {
		log.Fatal(err)
	}
	return catalog
}

func ExampleCatalog_ItemRows() {
	catalog := sampleCatalog("amd-master.yaml")
	for _, row := range catalog.ItemRows("heron-fp8-mi355x-sglang") {
		fmt.Println(row.Pos, row.SeqLen, "tp", row.TP, row.Conc)
	}
	// Output:
	// amd-master.yaml:15:9 1k1k tp 8 [4 8 16 32 48]
	// amd-master.yaml:19:9 8k1k tp 2 [4 8 16 32 64 128 256 512]
	// amd-master.yaml:20:9 8k1k tp 4 [4 8 16 32 64 128 256 512]
	// amd-master.yaml:21:9 8k1k tp 8 [256 24 96]
}

func ExampleCatalog_Trace() {
	catalog := sampleCatalog("amd-master.yaml")
	trace, err := catalog.Trace(matrix.Selection{Keys: []string{"wren-fp4-*"}, MaxConc: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trace.Rows[0].Conc)
	for _, warning := range trace.Warnings {
		fmt.Println(warning.Message)
	}
	// Output:
	// [10]
	// max-conc 10 made 1 point that no config lists, in "wren-fp4-mi355x-vllm"
}
