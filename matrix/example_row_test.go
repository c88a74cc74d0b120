package matrix_test

import (
	"fmt"

	"github.com/sweepplan/sweepplan/matrix"
)

// Row.DPAttn is false on this multi-node row, although its decode worker uses it.
func ExampleRow_Parallelisms() {
	row := matrix.Row{Kind: matrix.MultiNode}
	row.Prefill.Parallelism = matrix.Parallelism{TP: 4}
	row.Decode.Parallelism = matrix.Parallelism{TP: 8, DPAttn: true}
	for _, p := range row.Parallelisms() {
		fmt.Println(p.TP, p.DPAttn)
	}
	// Output:
	// 4 false
	// 8 true
}

func ExampleRow_Hardware() {
	fmt.Println(matrix.Row{Runner: "cluster:b200-east"}.Hardware())
	// Output: b200
}

func ExampleRow_Duration() {
	fmt.Println(matrix.Row{Kind: matrix.SingleNodeAgentic}.Duration())
	fmt.Println(matrix.Row{Kind: matrix.SingleNode}.Duration())
	// Output:
	// 1h0m0s
	// 0s
}

func ExampleRow_Sized() {
	row := matrix.Row{Kind: matrix.SingleNode, Parallelism: matrix.Parallelism{TP: 2, GPUsPerWorker: 8}}
	fmt.Println(row.Sized(), row.GPUs())
	// Output: true 8
}

func ExampleRow_Nodes() {
	row := matrix.Row{Kind: matrix.MultiNode, NodeCount: 2}
	fmt.Println(row.Nodes())
	row.Binding.NodeCount = 3
	fmt.Println(row.Nodes())
	// Output:
	// 2
	// 3
}

func ExampleRow_ReservesField() {
	row := matrix.Row{Kind: matrix.SingleNode}
	fmt.Println(row.ReservesField("run-eval"), row.ReservesField("partition"))
	// Output: true false
}

func ExampleRow_JSONFields() {
	row := matrix.Row{Kind: matrix.SingleNode, Conc: []int{64}}
	for _, field := range row.JSONFields(nil)[:3] {
		fmt.Printf("%s: %s\n", field.Name, field.Value)
	}
	// Output:
	// conc: 64
	// dcp-size: 1
	// disagg: false
}
