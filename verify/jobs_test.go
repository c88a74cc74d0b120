package verify_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// withJobs replaces words in a stored plan by the JSON that they stand for.
func withJobs(text string) string {
	const row = `{"image":"i","model":"m","model-prefix":"p","precision":"fp8","framework":"f","runner":"r",` +
		`"isl":8192,"osl":1024,"tp":8,"conc":64`
	return strings.NewReplacer(
		"PLAIN", row+`}`,
		"EVALUATED", row+`,"run-eval":true}`,
		"ALONE", row+`,"run-eval":true,"eval-only":true}`,
		"VIDEO", `{"scenario-type":"video","runner":"r","seed":1e999}`,
		"AUDIO", `{"scenario-type":"audio"}`,
	).Replace(text)
}

// storedFiles holds one file, plan.json.
func storedFiles(text string) testutil.Files { return testutil.Files{"plan.json": withJobs(text)} }

func TestStoredJobsOfEveryForm(t *testing.T) {
	const single, eval = jobsplit.Single, jobsplit.SingleEvals
	type found struct {
		Buckets  []jobsplit.Bucket
		Planned  bool
		Metadata string
		Warnings []string
	}
	tests := []struct {
		name  string
		files testutil.Files
		path  string // plan.json if it is empty
		want  found
	}{
		{name: "an empty sweep", files: storedFiles(`[]`)},
		{
			name:  "a sweep's evaluated row is two jobs",
			files: storedFiles(`[EVALUATED, ALONE, PLAIN]`),
			want:  found{Buckets: []jobsplit.Bucket{single, eval, eval, single}},
		},
		{
			name:  "a sweep as PowerShell saves it",
			files: testutil.Files{"plan.json": asPowerShellSaves(withJobs(`[PLAIN]`))},
			want:  found{Buckets: []jobsplit.Bucket{single}},
		},
		{
			name:  "a large sweep is counted before it is read",
			files: storedFiles(`[EVALUATED,` + strings.Repeat(" ", 5<<20) + `PLAIN]`),
			want:  found{Buckets: []jobsplit.Bucket{single, eval, single}},
		},
		{
			name: "evals that stand alone count once towards the limit",
			files: storedFiles(`[` + strings.Repeat(`{"run-eval":true,"eval-only":true,"scenario-type":"video"},`,
				limit.Jobs/2) + `PLAIN]`),
			want: found{
				Buckets:  []jobsplit.Bucket{single},
				Warnings: []string{`left out 100,000 rows of the skipped scenario "video"`},
			},
		},
		{
			name: "a plan's keys say what its jobs are, and other keys are passed over",
			files: storedFiles(`{"evals":[EVALUATED], "single_node":{"8k1k":[EVALUATED]}, "multi_node":{},
				"version":[2,{"a":"runner"}], "changelog_metadata":{"by": "é", "base_ref": "main"}}`),
			want: found{
				Buckets:  []jobsplit.Bucket{eval, single},
				Planned:  true,
				Metadata: `{"base_ref":"main","by":"\u00e9"}`,
			},
		},
		{
			name: "buckets come in the order that they start",
			files: storedFiles(`{"eval-config":[EVALUATED], "single-node-config":[EVALUATED],
				"canary-config":[PLAIN]}`),
			want: found{Buckets: []jobsplit.Bucket{jobsplit.Canary, single, eval}},
		},
		{
			name: "a folder of shards",
			files: testutil.Files{
				"shards/eval-config-001.json":        withJobs(`[EVALUATED]`),
				"shards/single-node-config-001.json": withJobs(`[EVALUATED]`),
				"shards/single-node-config-002.json": withJobs(`[VIDEO, PLAIN]`),
			},
			path: "shards",
			want: found{
				Buckets:  []jobsplit.Bucket{single, single, eval},
				Warnings: []string{`left out 1 row of the skipped scenario "video"`},
			},
		},
		{
			name:  "a lone shard of evals invents no benchmark",
			files: testutil.Files{"shards/eval-config-002.json": withJobs(`[EVALUATED]`)},
			path:  "shards/eval-config-002.json",
			want:  found{Buckets: []jobsplit.Bucket{eval}},
		},
		{
			name: "skipped scenarios are counted under any key",
			files: storedFiles(`{"single_node":{"8k1k":[VIDEO, PLAIN], "video":[VIDEO]}, "multi_node":{},
				"evals":[AUDIO], "other":{"video":[VIDEO]}}`),
			want: found{
				Buckets: []jobsplit.Bucket{single},
				Planned: true,
				Warnings: []string{
					`left out 3 rows of the skipped scenario "video"`,
					`left out 1 row of the skipped scenario "audio"`,
				},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.path == "" {
				test.path = "plan.json"
			}
			options := verify.ReadOptions{SkipScenarios: []matrix.Scenario{"audio", "video", "unused"}}
			stored, err := options.ReadJobs(test.files.FS(), test.path)
			testutil.NoError(t, err)
			got := found{Metadata: string(stored.Metadata)}
			for _, job := range stored.Jobs {
				got.Buckets = append(got.Buckets, job.Bucket)
				got.Planned = job.Planned
			}
			for _, warning := range stored.Warnings {
				got.Warnings = append(got.Warnings, warning.Message)
				if warning.Code != diag.SkippedScenario {
					t.Errorf("a warning has the code %s", warning.Code)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAStreamWithTheNameOfAShardIsOne(t *testing.T) {
	stored, err := verify.ReadOptions{}.DecodeJobs("eval-config-001.json", strings.NewReader(withJobs(`[EVALUATED]`)))
	testutil.NoError(t, err)
	expect(t, 1, len(stored.Jobs))
	expect(t, jobsplit.SingleEvals, stored.Jobs[0].Bucket)
}

// numbered joins n texts, each with its number in place of %d.
func numbered(format string, n int) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(texts, ",")
}

func TestStoredJobsThatAreRefused(t *testing.T) {
	const emptyPlan = `{"single_node":{},"multi_node":{},`
	tests := []struct {
		name    string
		text    string
		skip    matrix.Scenario
		code    diag.Code
		mention string
		cause   error
	}{
		{name: "an empty file", code: diag.Syntax, mention: "empty"},
		{name: "a file that is cut short", text: `[PLAIN,`, code: diag.Syntax, mention: "cut short"},
		{name: "a number", text: `1`, code: diag.InvalidValue, mention: "this is not a plan"},
		{name: "one job", text: `PLAIN`, code: diag.InvalidValue, mention: "this is not a plan"},
		{
			name:    "an array of numbers",
			text:    `[0]`,
			code:    diag.InvalidValue,
			mention: "plan.json:1:2: a job must be an object",
		},
		{
			name:    "a broken job",
			text:    "[PLAIN,\n {}]",
			code:    diag.InvalidValue,
			mention: "plan.json:2:2: cannot read the row",
		},
		{name: "a plan without multi_node", text: `{"single_node":{}}`, code: diag.InvalidValue, mention: "lacks"},
		{name: "a plan without single_node", text: `{"multi_node":{}}`, code: diag.InvalidValue, mention: "lacks"},
		{
			name:    "evals beside a bucket",
			text:    `{"evals":[],"eval-config":[]}`,
			code:    diag.InvalidValue,
			mention: "mixes",
		},
		{
			name: "jobs under an unknown key",
			text: emptyPlan + `"more":{"a":[PLAIN, 1], "b":[]}}`,
			code: diag.InvalidValue, mention: `the key "more" holds jobs`,
		},
		{
			name: "of two such keys the first is named",
			text: emptyPlan + `"more":[PLAIN], "most":[PLAIN]}`,
			code: diag.InvalidValue, mention: `the key "more" holds jobs`,
		},
		{
			name: "a scenario that is not skipped",
			text: `[VIDEO, AUDIO, VIDEO]`, skip: "audio",
			code: diag.InvalidValue, mention: `"video" of 2 rows`, cause: matrix.ErrUnknownScenario,
		},
		{
			name: "such a scenario under an unknown key",
			text: `{"eval-config":[], "video-config":[VIDEO]}`,
			code: diag.InvalidValue, mention: `"video"`, cause: matrix.ErrUnknownScenario,
		},
		{
			name:    "a known scenario to skip",
			text:    `[]`,
			skip:    matrix.AgenticCoding,
			code:    diag.InvalidValue,
			mention: "skipped",
		},
		{
			name: "too many jobs",
			text: "[" + strings.Repeat(`{"run-eval":true},`, limit.Jobs/2) + strings.Repeat(" ", 4<<20) + "\n{}]",
			code: diag.Limit, mention: "plan.json:2:1: the JSON passes the limit of 200,000 jobs",
		},
		{
			name:    "too many keys",
			text:    "{" + numbered(`"%d":0`, limit.Keys+1) + "}",
			code:    diag.Limit,
			mention: "10,000 keys",
		},
		{
			name: "too many unknown scenarios",
			text: "[" + numbered(`{"scenario-type":"s%d"}`, limit.Errors+1) + "]",
			code: diag.Limit, mention: "unknown scenarios",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			options := verify.ReadOptions{SkipScenarios: []matrix.Scenario{test.skip}}
			stored, err := options.ReadJobs(storedFiles(test.text).FS(), "plan.json")
			list := testutil.Diagnostics(t, err)
			if len(list) != 1 || list[0].Code != test.code || stored.Jobs != nil {
				t.Fatalf("got %d jobs and %v, want one error with the code %s", len(stored.Jobs), list, test.code)
			}
			testutil.Contains(t, err.Error(), test.mention)
			if test.cause != nil && !errors.Is(err, test.cause) {
				t.Errorf("the cause is not %v", test.cause)
			}
		})
	}
}

func TestMissingStoredJobs(t *testing.T) {
	files := testutil.Files{"shards/eval-config-002.json": `[]`}
	for _, name := range []string{"plan.json", "shards"} {
		t.Run(name, func(t *testing.T) {
			if _, err := verify.ReadJobs(files.FS(), name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("got %v, want a missing file", err)
			}
		})
	}
}
