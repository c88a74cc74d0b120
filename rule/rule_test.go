package rule_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

var (
	fixedRow = matrix.Row{
		Kind:        matrix.SingleNode,
		Config:      "heron-fp8-b200-sglang",
		Image:       "registry.example/sglang:v1.4",
		ModelPrefix: "heron",
		Precision:   "fp8",
		Framework:   "sglang",
		Runner:      "b200-east",
		SeqLen:      matrix.SeqLen{ISL: 8192, OSL: 1024},
		Parallelism: matrix.Parallelism{TP: 4},
	}
	agenticRow = matrix.Row{
		Kind:         matrix.MultiNodeAgentic,
		Runner:       "cluster:gb200-nv",
		SpecDecoding: "mtp",
		Prefill:      matrix.Worker{NumWorker: 2, Parallelism: matrix.Parallelism{TP: 4}},
	}
)

func TestEachFieldHasItsValue(t *testing.T) {
	values := map[rule.Field]string{
		rule.Config:       "heron-fp8-b200-sglang",
		rule.Hardware:     "b200",
		rule.Runner:       "b200-east",
		rule.Image:        "registry.example/sglang:v1.4",
		rule.ModelPrefix:  "heron",
		rule.Precision:    "fp8",
		rule.Framework:    "sglang",
		rule.MultiNode:    "false",
		rule.SpecDecoding: "none",
		rule.Scenario:     "fixed-seq-len",
		rule.SeqLen:       "8k1k",
	}
	for _, field := range rule.Fields() {
		t.Run(string(field), func(t *testing.T) {
			match := rule.Match{Where: rule.Patterns{field: {values[field]}}}
			if !match.Matches(fixedRow) {
				t.Errorf("%v does not match the row that has it", match)
			}
			if match.Matches(agenticRow) {
				t.Errorf("%v matches a row that differs in every field", match)
			}
		})
	}
}

func TestPatterns(t *testing.T) {
	tests := map[string]bool{
		"*":                             true,
		"registry*":                     true,
		"*:v1.4":                        true,
		"*example*sglang*":              true,
		"r**4":                          true,
		"registry.example/sglang:v1.4*": true,
		"":                              false,
		"registry":                      false,
		"sglang*":                       false,
		"*sglang":                       false,
		"*sglang*example*":              false,
		"*v1.4*4":                       false,
		"registry.example/sglang:v1.?":  false,
	}
	for pattern, want := range tests {
		t.Run(pattern, func(t *testing.T) {
			match := rule.Match{Where: rule.Patterns{rule.Image: {pattern}}}
			if got := match.Matches(fixedRow); got != want {
				t.Errorf("got %t, want %t", got, want)
			}
		})
	}
}

func TestMatch(t *testing.T) {
	heron := rule.Patterns{rule.ModelPrefix: {"wren", "heron"}}
	heronInFP4 := rule.Patterns{rule.ModelPrefix: {"heron"}, rule.Precision: {"fp4"}}
	tests := []struct {
		name  string
		match rule.Match
		row   matrix.Row
		want  bool
	}{
		{name: "the zero match takes every row", row: agenticRow, want: true},
		{name: "one pattern of a field is enough", match: rule.Match{Where: heron}, row: fixedRow, want: true},
		{name: "every field must fit", match: rule.Match{Where: heronInFP4}, row: fixedRow},
		{name: "unless wins", match: rule.Match{Where: heron, Unless: heron}, row: fixedRow},
		{name: "unless must fit whole", match: rule.Match{Unless: heronInFP4}, row: fixedRow, want: true},
		{
			name:  "an agentic row has no length",
			match: rule.Match{Where: rule.Patterns{rule.SeqLen: {"*"}}},
			row:   agenticRow,
		},
		{name: "an unknown field fits nothing", match: rule.Match{Where: rule.Patterns{"tp": {"*"}}}, row: fixedRow},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.match.Matches(test.row); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

func TestCostOf(t *testing.T) {
	benchmark := jobsplit.Job{Row: fixedRow, Bucket: jobsplit.Single}
	eval := jobsplit.Job{Row: fixedRow, Bucket: jobsplit.SingleEvals}
	agentic := jobsplit.Job{Row: agenticRow, Bucket: jobsplit.MultiAgentic}
	agenticEval := jobsplit.Job{Row: agenticRow, Bucket: jobsplit.MultiAgenticEvals}
	huge := benchmark
	huge.Row.TP = math.MaxInt32
	brief := agentic
	brief.Row.DurationSeconds = 1
	idle := agentic
	idle.Row.Prefill.NumWorker = 0
	oneGPU := benchmark
	oneGPU.Row.TP = 1
	onB200 := rule.Match{Where: rule.Patterns{rule.Hardware: {"b200"}}}
	tests := []struct {
		name    string
		jobs    jobsplit.Jobs
		minutes []rule.Minutes
		want    rule.Cost
	}{{
		name: "without a rule only an agentic benchmark has a price",
		jobs: jobsplit.Jobs{benchmark, eval, agentic, agenticEval},
		want: rule.Cost{GPUSeconds: 8 * 3600, ByDuration: 1, Unpriced: 3},
	}, {
		name:    "a rule replaces the duration",
		jobs:    jobsplit.Jobs{agentic},
		minutes: []rule.Minutes{{Benchmark: 80}},
		want:    rule.Cost{GPUSeconds: 8 * 80 * 60, ByMinutes: 1},
	}, {
		name:    "the first matching rule that has minutes for the kind counts",
		jobs:    jobsplit.Jobs{benchmark, eval, agentic},
		minutes: []rule.Minutes{{Match: onB200, Benchmark: 1}, {Benchmark: 20, Eval: 15}, {Eval: 99}},
		want:    rule.Cost{GPUSeconds: (4*1 + 4*15 + 8*20) * 60, ByMinutes: 3},
	}, {
		name:    "a cost too large to hold does not wrap around",
		jobs:    jobsplit.Jobs{huge, huge},
		minutes: []rule.Minutes{{Benchmark: math.MaxInt32}},
		want:    rule.Cost{GPUSeconds: math.MaxInt64, ByMinutes: 2},
	}, {
		name: "a duration of one second is a price",
		jobs: jobsplit.Jobs{brief},
		want: rule.Cost{GPUSeconds: 8, ByDuration: 1},
	}, {
		name: "a job with no GPU costs nothing",
		jobs: jobsplit.Jobs{idle},
		want: rule.Cost{ByDuration: 1},
	}, {
		name:    "a job with one GPU costs its minutes",
		jobs:    jobsplit.Jobs{oneGPU},
		minutes: []rule.Minutes{{Benchmark: 2}},
		want:    rule.Cost{GPUSeconds: 120, ByMinutes: 1},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, rule.CostOf(test.jobs, test.minutes)); diff != "" {
				t.Errorf("cost (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCostInWords(t *testing.T) {
	tests := map[string]rule.Cost{
		"1 GPU-hour":               {GPUSeconds: 3600, ByMinutes: 1},
		"0.02 GPU-hours":           {GPUSeconds: 60, ByMinutes: 1},
		"10.5 GPU-hours":           {GPUSeconds: 37_800, ByMinutes: 1},
		"at least 1,120 GPU-hours": {GPUSeconds: 1120 * 3600, ByDuration: 1},
		"at least 0 GPU-hours":     {Unpriced: 1},
	}
	for want, cost := range tests {
		t.Run(want, func(t *testing.T) {
			if got := cost.String(); got != want {
				t.Errorf("got %q", got)
			}
			if got := cost.Priced(); got != (cost.GPUSeconds > 0) {
				t.Errorf("Priced() = %t", got)
			}
		})
	}
}

func TestABudgetIsExceededByOneSecond(t *testing.T) {
	if (rule.Cost{GPUSeconds: 7200}).Exceeds(2) {
		t.Error("2 GPU-hours exceed a budget of 2")
	}
	if !(rule.Cost{GPUSeconds: 7201}).Exceeds(2) {
		t.Error("a second more does not exceed it")
	}
}
