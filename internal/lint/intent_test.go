package lint

import (
	"strings"
	"testing"
)

// The descriptions were written for this test, and are model-labelled. A bar
// separates the items of one description.
var (
	askOnlyForEvals = []string{
		"Trigger GB200 multinode evals after the launcher and timeout fixes",
		"Rerun evals|Verify the tokenizer fix",
		"Wren FP4 on B200: rerun evals",
		"Redo wren eval",
		"Re-run MI355X evals after the tokenizer fix",
		"Rerun the evaluations for Heron FP8.",
		"Rerunning evals on B200 with the patched harness",
		"Kick off GSM8K for all Wren configs",
		"Kick off an accuracy run on H100",
		"Evals only: verify the new chat template",
		"Eval-only run for Heron on GB300",
		"Heron on B200 (evals only)",
		"GSM8K results for Heron FP4 on B200",
		"GPQA Diamond scores for the MTP configs",
		"Accuracy run for Wren after the kernel update",
		"H200 evals",
		"Evals for the disaggregated configs",
		"Run lm-eval on the AMD configs",
		"Run SWE-bench against the agentic configs",
		"Run the gsm8k benchmark on Wren",
		"Run gsm8k and gpqa for Heron",
		"Run SWE-bench Verified",
		"Rerun swebench-lite",
		"Run AIME 2025", "Run MATH-500", "Run HellaSwag", "Run MBPP", "Run BFCL", "Run LiveCodeBench",
		"Add missing eval results for Heron",
		"Add B300 evals-only runs",
		"Collect MMLU numbers for Wren",
		"Backfill accuracy results on MI300X",
		"Re-evaluate Heron with the fixed tokenizer",
		"Check accuracy of the FP4 checkpoints",
		"Measure GSM8K accuracy at high concurrency",
		"Retry the failed evals",
		"Please retrigger evals, the last run timed out",
		"[AMD] Rerun evals",
		"MI355X: rerun evals",
		"Rerun evals; no benchmark changes",
		"Rerun evals without a new sweep",
		"Rerun evals since the benchmark image changed",
		"Rerun evals for Heron|The previous run hit a node failure",
		"The tokenizer was wrong upstream|Rerun evals",
		"Rerun MI300X, MI325X and MI355X evals",
		"Rerun gsm8k, gpqa and mmlu for Heron",
		"Re-running accuracy evals post tokenizer fix",
		"Run evals to confirm accuracy and throughput are unchanged",
		"Trigger evals for H100|Fixes in #12 are merged",
		"Rerun evals, benchmarks are unchanged",
		"Rerun evals only, not benchmarks",
		"Rerun evals|No other changes",
		"The image was wrong|Rerun evals",
	}
	askForSomethingElse = []string{
		"Tune the scheduler",
		"Fix gsm8k accuracy",
		"Fix the eval timeout on H100",
		"Bump the image to v1.5; eval-only runs keep real verification",
		"Eval-only runs keep real verification",
		"Evals on H100 now use the chat template",
		"Eval harness fix for Wren",
		"Add Heron FP4 on B200 with evals",
		"Add Heron FP4 and evals",
		"Add eval support for agentic configs",
		"Add Wren eval coverage|Disable the fused kernel for eval servers",
		"Run benchmarks and evals for Wren",
		"Rerun evals and benchmarks",
		"Rerun evals and the full sweep on B200",
		"Rerun evals with a full sweep",
		"Rerun evals for Heron and bump the image",
		"Trigger evals and add a tp8 config",
		"Trigger evals and a new tp8 config",
		"Trigger evals, then re-benchmark everything",
		"Fix the tokenizer and rerun evals",
		"Update the image|Rerun evals",
		"Rerun evals|Extend the sweep to concurrency 512",
		"Rerun evals|Also run the throughput sweep",
		"New image for Heron|Rerun evals",
		"Evaluate throughput at higher concurrency",
		"Evaluate the new scheduler on B200",
		"Run the full sweep, evals too",
		"Add B200 config and trigger evals",
		"Add MI355X config, run evals",
		"Rerun evals|Image: registry.example/vllm:v2.1",
		"Rerun evals as part of the full sweep",
		"Rerun evals, bumping the image to v2",
		"Evals now run at 8k1k",
		"Wren FP4 on the B200: rerun evals",
		"New image: rerun evals",
		"Benchmarks and evals for H100",
		"Skip evals for Wren",
		"Disable evals",
		"No evals",
		"Speed up evals",
		"Improve accuracy",
		"Higher concurrency for evals",
		"Rerun after the eval failure",
		"Evals use real verification only",
		"Rerun evals|Add a warmup step",
		"Heron image: rerun evals",
		"Heron and evals",
		"Rerun evals|The node failed|Bump the image",
		"Heron image for B200|Rerun evals",
		"No warmup on B200|Rerun evals",
		"",
	}
)

func TestWantsOnlyEvals(t *testing.T) {
	tests := []struct {
		descriptions []string
		want         bool
	}{
		{descriptions: askOnlyForEvals, want: true},
		{descriptions: askForSomethingElse, want: false},
	}
	for _, test := range tests {
		for _, description := range test.descriptions {
			t.Run(description, func(t *testing.T) {
				if got := wantsOnlyEvals(strings.Split(description, "|")); got != test.want {
					t.Errorf("wantsOnlyEvals = %t, want %t", got, test.want)
				}
			})
		}
	}
}
