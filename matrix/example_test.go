package matrix_test

import (
	"fmt"
	"log"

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
