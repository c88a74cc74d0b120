package priority_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/priority"
)

// The adjustments of labelPolicy all differ, so that a score shows which of them counted.
const labelPolicy = `
version: 1
base-score: 1
adjustments:
  event: { push: 100 }
  multi-node: 2
  agentic: 4
  eval-only: -1.0005
  precision: { fp4: 0.0005 }
  spec-decoding: { mtp: 8, none: 128 }
  framework-prefix: { dynamo: 16, dynamo-vllm: 32 }
  model-prefix: { heron: 64, heron-mini: 0.5 }
labels:
  skip-queue: { name: urgent }
  checklist-complete: { names: [checked], adjustment: 0.25 }
  patchwork: { names: [patched], score: 0, waived-by: [approved] }
`

const nodePolicy = `
version: 1
base-score: 1
patchwork-score: 0.05
adjustments:
  additional-node: -0.001
  checklist-complete: 0.3
`

func parse(t testutil.T, text string) *priority.Policy {
	policy, err := priority.Parse("policy", []byte(text))
	testutil.NoError(t, err)
	return policy
}

// A problem is the place and code of a diagnostic.
type problem struct {
	Pos  string
	Code diag.Code
}

func problems(t *testing.T, err error) []problem {
	var list []problem
	for _, d := range testutil.Diagnostics(t, err) {
		list = append(list, problem{Pos: d.Pos.String(), Code: d.Code})
	}
	return list
}

func TestScores(t *testing.T) {
	const every = `"prefill": {}, "scenario-type": "agentic-coding", "spec-decoding": "mtp",
		"model-prefix": "heron", "framework": "dynamo-vllm"`
	const plain = `"framework": "vllm"`
	labels := func(names ...string) priority.Run { return priority.Run{Labels: names} }
	criteria := func(names ...string) priority.Run { return priority.Run{Criteria: append([]string{}, names...)} }
	tests := []struct {
		name   string
		policy string // labelPolicy if empty
		fields string
		run    priority.Run
		want   string
	}{
		{name: "nothing fits", fields: `"framework": "dynamos", "prefill": null, "eval-only": false`, want: "1.000"},
		{name: "all fit, by the first prefix", fields: every, run: priority.Run{Event: "push"}, want: "195.000"},
		{name: "a model must match exactly", fields: plain + `, "model-prefix": "heron-max"`, want: "1.000"},
		{name: "an exact half rounds up", fields: `"framework": 1, "precision": "fp4"`, want: "1.001"},
		{name: "a negative half rounds away from zero", fields: plain + `, "eval-only": true`, want: "-0.001"},
		{name: "a checklist's label adds", fields: every, run: labels("other", "checked"), want: "95.250"},
		{name: "patchwork replaces the score", fields: every, run: labels("patched", "checked"), want: "0.000"},
		{name: "a waiver cancels patchwork", fields: plain, run: labels("patched", "approved"), want: "1.000"},
		{name: "patchwork may be a criterion", fields: every, run: criteria("patchwork"), want: "0.000"},
		{
			name:   "empty criteria leave only the event",
			fields: every + `, "precision": "fp4", "eval-only": true`,
			run:    priority.Run{Event: "push", Criteria: []string{}},
			want:   "101.000",
		},
		{name: "criteria choose", fields: every, run: criteria("mtp", "agentic", "checklist-complete"), want: "13.250"},
		{
			name:   "other criteria choose the rest",
			fields: every + `, "precision": "fp4", "eval-only": true`,
			run:    criteria("multi-node", "fp4", "eval-only"),
			want:   "2.000",
		},
		{
			name:   "a criterion may be a prefix",
			fields: `"framework": "dynamo-trt", "model-prefix": "heron-mini"`,
			run:    criteria("dynamo", "heron"),
			want:   "17.500",
		},
		{
			name:   "a longer key does not cover its prefix",
			fields: `"framework": "dynamo", "model-prefix": "heron"`,
			run:    criteria("dynamo-vllm", "heron-mini"),
			want:   "1.000",
		},
		{name: "node-count is unread without additional-node", fields: plain + `, "node-count": "x"`, want: "1.000"},
		{name: "no node-count adds nothing", policy: nodePolicy, fields: plain, want: "1.000"},
		{name: "one node adds nothing", policy: nodePolicy, fields: plain + `, "node-count": 1`, want: "1.000"},
		{name: "the second node adds", policy: nodePolicy, fields: plain + `, "node-count": 2`, want: "0.999"},
		{
			name:   "nodes count whatever the criteria",
			policy: nodePolicy,
			fields: plain + `, "node-count": 9`,
			run:    criteria(),
			want:   "0.992",
		},
		{
			name:   "numbers without labels ignore labels of their name",
			policy: nodePolicy,
			fields: plain,
			run:    labels("patchwork", "checklist-complete", ""),
			want:   "1.000",
		},
		{
			name:   "a criterion gives a checklist without labels",
			policy: nodePolicy,
			fields: plain,
			run:    criteria("checklist-complete"),
			want:   "1.300",
		},
		{
			name:   "a criterion gives patchwork-score",
			policy: nodePolicy,
			fields: plain + `, "node-count": 9`,
			run:    criteria("patchwork"),
			want:   "0.050",
		},
		{
			name:   "patchwork with no score changes nothing",
			policy: "{version: 1, base-score: 2}",
			fields: plain,
			run:    criteria("patchwork"),
			want:   "2.000",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			policy := parse(t, labelPolicy)
			if test.policy != "" {
				policy = parse(t, test.policy)
			}
			text, err := policy.Annotate("input", []byte(`{"runner": "r", `+test.fields+`}`), test.run)
			testutil.NoError(t, err)
			var got struct{ Priority string }
			testutil.NoError(t, json.Unmarshal(text, &got))
			if got.Priority != test.want {
				t.Errorf("got %s, want %s", got.Priority, test.want)
			}
		})
	}
}

func TestAnnotate(t *testing.T) {
	const job = `{"framework":"f","priority":"old","runner":"\u00e9"}`
	token := func(prefix, object string) string {
		sum := sha256.Sum256([]byte(prefix + object))
		return hex.EncodeToString(sum[:16])
	}
	annotated := func(prefix, more string) string {
		const format = `{"framework":"f","priority":"1.000","queue-token":%q,"runner":"\u00e9"%s}`
		return fmt.Sprintf(format, token(prefix, job), more)
	}
	outer := `{"framework":"f","in":` + job + `,"runner":"r"}`
	tests := []struct {
		name string
		text string
		run  priority.Run
		want string
	}{
		{
			name: "a token hashes the path and the object as it was read",
			text: `{"a": [` + job + `, {"runner": "r"}, {"framework": "f"}, {"b": ` + job + `}]}`,
			want: `{"a":[` + annotated("local:a/0:", "") + `,{"runner":"r"},{"framework":"f"},` +
				`{"b":` + annotated("local:a/3/b:", "") + `}]}`,
		},
		{name: "it hashes the namespace", text: job, run: priority.Run{Namespace: "n"}, want: annotated("n::", "")},
		{
			name: "a job inside another does not change the outer token",
			text: outer,
			want: `{"framework":"f","in":` + annotated("local:in:", "") +
				`,"priority":"1.000","queue-token":"` + token("local::", outer) + `","runner":"r"}`,
		},
		{
			name: "the label and a pull request skip the queue",
			text: job,
			run:  priority.Run{Labels: []string{"urgent"}, PRNumber: 7},
			want: annotated("local::", `,"skip-queue-pr":7`),
		},
		{
			name: "a pull request alone does not",
			text: job,
			run:  priority.Run{PRNumber: 7},
			want: annotated("local::", ""),
		},
		{
			name: "the label alone does not",
			text: job,
			run:  priority.Run{Labels: []string{"urgent"}},
			want: annotated("local::", ""),
		},
		{name: "other values stay", text: `[1.0, 1e-7, null, [], {}, "<"]`, want: `[1.0,1e-07,null,[],{},"<"]`},
		{name: "PowerShell's UTF-16 is read", text: "\xff\xfe[\x001\x00]\x00\r\x00\n\x00", want: `[1]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := parse(t, labelPolicy).Annotate("input", []byte(test.text), test.run)
			testutil.NoError(t, err)
			if diff := cmp.Diff(test.want, string(got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnnotateRefuses(t *testing.T) {
	withNodes := func(count string) string {
		return `{"runner": "r", "framework": "f",` + "\n" + `"node-count": ` + count + `}`
	}
	badCount := []problem{{Pos: "input:2:15", Code: diag.InvalidValue}}
	tests := []struct {
		name string
		text string
		run  priority.Run
		want []problem
	}{
		{name: "broken JSON", text: "[\n  1, x]", want: []problem{{Pos: "input:2:6", Code: diag.Syntax}}},
		{name: "a repeated key", text: `{"a":1,"a":2}`, want: []problem{{Pos: "input:1:8", Code: diag.Syntax}}},
		{
			name: "nesting past the limit",
			text: strings.Repeat("[", limit.Nesting+1),
			want: []problem{{Pos: "input:1:101", Code: diag.Limit}},
		},
		{
			name: "an unknown criterion",
			text: "[]",
			run:  priority.Run{Criteria: []string{"additional-node"}},
			want: []problem{{Code: diag.InvalidValue}},
		},
		{name: "a node-count of zero", text: withNodes("0"), want: badCount},
		{name: "a node-count that is a fraction", text: withNodes("2.0"), want: badCount},
		{name: "a node-count that is text", text: withNodes(`"2"`), want: badCount},
		{name: "a node-count that is null", text: withNodes("null"), want: badCount},
		{
			name: "every wrong node-count is reported",
			text: "[" + withNodes("0") + "," + withNodes("-1") + "]",
			want: append(badCount, problem{Pos: "input:3:15", Code: diag.InvalidValue}),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := parse(t, nodePolicy).Annotate("input", []byte(test.text), test.run)
			if diff := cmp.Diff(test.want, problems(t, err)); diff != "" {
				t.Errorf("%v\n(-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestAnnotateGivesALimitedNumberOfErrors(t *testing.T) {
	const job = `{"runner": "r", "framework": "f", "node-count": 0}`
	text := "[" + strings.Repeat(job+",", limit.Errors) + job + "]"
	_, err := parse(t, nodePolicy).Annotate("input", []byte(text), priority.Run{})
	testutil.Same(t, "errors", len(problems(t, err)), limit.Errors)
}

func TestAPolicyMustBeParsed(t *testing.T) {
	for _, policy := range []*priority.Policy{nil, {}} {
		if _, err := policy.Annotate("input", []byte("[]"), priority.Run{}); err == nil {
			t.Errorf("the policy %v gave no error", policy)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	const start = "version: 1\nbase-score: 1\n"
	tests := []struct {
		name string
		text string
		want problem
	}{
		{name: "an empty file", want: problem{Pos: "policy:1:1", Code: diag.MissingField}},
		{name: "no base-score", text: "version: 1", want: problem{Pos: "policy:1:1", Code: diag.MissingField}},
		{
			name: "another version",
			text: "version: 2\nbase-score: 1",
			want: problem{Pos: "policy:1:10", Code: diag.InvalidValue},
		},
		{
			name: "a score that is no number",
			text: "version: 1\nbase-score: ten",
			want: problem{Pos: "policy:2:13", Code: diag.InvalidValue},
		},
		{
			name: "a misspelt adjustment",
			text: start + "adjustments: {agentik: 1}",
			want: problem{Pos: "policy:3:15", Code: diag.UnknownField},
		},
		{
			name: "patchwork's score in both places",
			text: start + "patchwork-score: 0\nlabels: {patchwork: {names: [a], score: 0}}",
			want: problem{Pos: "policy:3:1", Code: diag.DuplicateKey},
		},
		{
			name: "the checklist's adjustment in both places",
			text: start + "adjustments: {checklist-complete: 1}\n" +
				"labels: {checklist-complete: {names: [a], adjustment: 1}}",
			want: problem{Pos: "policy:3:15", Code: diag.DuplicateKey},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := priority.Parse("policy", []byte(test.text))
			if diff := cmp.Diff([]problem{test.want}, problems(t, err)); diff != "" {
				t.Errorf("%v\n(-want +got):\n%s", err, diff)
			}
		})
	}
}
