package priority_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/priority"
)

const policyText = `
version: 1
base-score: 1
adjustments:
  event: { push: 100 }
  multi-node: 2
  agentic: 4
  eval-only: -1.0005
  precision: { fp4: 0.0005 }
  spec-decoding: { mtp: 8 }
  framework-prefix: { dynamo: 16, dynamo-vllm: 32 }
  model-prefix: { heron: 64, heron-mini: 0.5 }
labels:
  skip-queue: { name: urgent }
  checklist-complete: { names: [checked], adjustment: 0.25 }
  patchwork: { names: [patched], score: 0, waived-by: [approved] }
`

func annotate(t *testing.T, text string, run priority.Run) (string, error) {
	policy, err := priority.Parse("policy", []byte(policyText))
	testutil.NoError(t, err)
	out, err := policy.Annotate("input", []byte(text), run)
	return string(out), err
}

func TestScores(t *testing.T) {
	const every = `"prefill": {}, "scenario-type": "agentic-coding", "spec-decoding": "mtp", "model-prefix": "heron", "framework": "dynamo-vllm"`
	for _, c := range []struct {
		name, fields string
		run          priority.Run
		want         string
	}{
		{"nothing fits", `"framework": "dynamos", "prefill": null, "eval-only": false`, priority.Run{}, "1.000"},
		{"all fit, and the first prefix counts", every, priority.Run{Event: "push"}, "195.000"},
		{"an exact half rounds up", `"framework": 1, "precision": "fp4"`, priority.Run{}, "1.001"},
		{"and away from zero", `"framework": "", "eval-only": true`, priority.Run{}, "-0.001"},
		{"a checklist", every, priority.Run{Labels: []string{"checked"}}, "95.250"},
		{"patchwork replaces the score", every, priority.Run{Event: "push", Labels: []string{"patched", "checked"}}, "0.000"},
		{"unless it is waived", every, priority.Run{Labels: []string{"approved"}, Criteria: []string{"patchwork"}}, "1.000"},
		{"empty criteria leave the event", every, priority.Run{Event: "push", Criteria: []string{}}, "101.000"},
		{"criteria choose", every, priority.Run{Criteria: []string{"mtp", "agentic", "checklist-complete"}}, "13.250"},
		{"a criterion may be a prefix", `"framework": "dynamo-trt", "model-prefix": "heron-mini"`, priority.Run{Criteria: []string{"dynamo", "heron"}}, "17.500"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := annotate(t, `{"runner": "r", `+c.fields+`}`, c.run)
			testutil.NoError(t, err)
			testutil.Contains(t, out, `"priority":"`+c.want+`"`)
		})
	}
}

func TestTokensHashNamespacePathAndJob(t *testing.T) {
	const job = `{"framework":"f","priority":"old","runner":"\u00e9"}`
	token := func(prefix string) string {
		sum := sha256.Sum256([]byte(prefix + job))
		return hex.EncodeToString(sum[:16])
	}
	out, err := annotate(t, `{"a": [`+job+`, {"runner": "only"}, {"b": `+job+`}]}`, priority.Run{Labels: []string{"urgent"}, PRNumber: 7})
	testutil.NoError(t, err)
	const want = `{"framework":"f","priority":"1.000","queue-token":"%s","runner":"\u00e9","skip-queue-pr":7}`
	testutil.Equal(t, "JSON", out, fmt.Sprintf(`{"a":[`+want+`,{"runner":"only"},{"b":`+want+`}]}`, token("local:a/0:"), token("local:a/2/b:")))

	out, err = annotate(t, job, priority.Run{Namespace: "run1", PRNumber: 7})
	testutil.NoError(t, err)
	testutil.Contains(t, out, token("run1::"))
	testutil.Equal(t, "skips the queue without the label", strings.Contains(out, "skip-queue-pr"), false)
}

func TestRefusals(t *testing.T) {
	_, err := annotate(t, "[\n  1,]", priority.Run{Criteria: []string{"herron"}})
	testutil.Contains(t, testutil.Diagnostics(t, err).Error(), `did you mean "heron"?`, "input:2:5:")

	for text, want := range map[string]string{
		"":                            "policy:1:1: the policy is empty",
		"version: 2\nbase-score: 1":   "policy:1:10: only version 1",
		"version: 1\nbase-score: ten": "policy:2:13: base-score must be a number",
		"version: 1\nbase-score: 1\nadjustments: {agentik: 1}": `did you mean "agentic"?`,
	} {
		_, err := priority.Parse("policy", []byte(text))
		testutil.Contains(t, testutil.Diagnostics(t, err).Error(), want)
	}
}

func ExamplePolicy_Annotate() {
	policy, err := priority.Parse("ci-priority.yaml", []byte("{version: 1, base-score: 1, adjustments: {event: {push: 2}}}"))
	if err != nil {
		log.Fatal(err)
	}
	out, err := policy.Annotate("jobs", []byte(`[{"runner": "h100", "framework": "vllm"}]`), priority.Run{Event: "push"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.39s", out)
	// Output: [{"framework":"vllm","priority":"3.000"
}
