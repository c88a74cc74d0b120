package planjson_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/planjson"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A recorder is a collector that notes where each job stood. It refuses a job that
// has a scenario-type.
type recorder struct{ places []string }

func (r *recorder) ReadJob(data []byte, bucket jobsplit.Bucket) error {
	return r.add(data, string(bucket))
}

func (r *recorder) ReadBenchmark(data []byte) error { return r.add(data, "benchmarks") }

func (r *recorder) ReadSweepRow(data []byte) error { return r.add(data, "sweep") }

func (r *recorder) add(data []byte, place string) error {
	if strings.Contains(string(data), "scenario-type") {
		return errors.New("the job is refused")
	}
	r.places = append(r.places, place)
	return nil
}

func scan(text string, collector planjson.Collector) (*planjson.Scanner, error) {
	scanner := &planjson.Scanner{Collector: collector}
	err := jsonread.Read("plan.json", strings.NewReader(text), jsonread.Strict, scanner.Scan)
	return scanner, err
}

// planWith returns a plan with no jobs, which has further members on its second line.
func planWith(members string) string {
	return `{"single_node": {}, "multi_node": {},` + "\n" + members + "}"
}

// numbered joins n texts with commas. Each is the format with its number.
func numbered(format string, n int) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(texts, ",")
}

// A problem is a diagnostic less its hint and cause.
type problem struct {
	Pos     string
	Code    diag.Code
	Message string
}

func problemsOf(list diag.List) []problem {
	var problems []problem
	for _, d := range list {
		problems = append(problems, problem{Pos: d.Pos.String(), Code: d.Code, Message: d.Message})
	}
	return problems
}

func TestScanFindsEachJob(t *testing.T) {
	type found struct {
		Form     planjson.Form
		Places   []string
		Metadata string
	}
	tests := []struct {
		name string
		text string
		want found
	}{{
		name: "an array is a sweep",
		text: `[{}, {}]`,
		want: found{Form: planjson.Sweep, Places: []string{"sweep", "sweep"}},
	}, {
		name: "a plan has groups of benchmarks, and metadata",
		text: `{"single_node": {"1k1k": [{}]}, "multi_node": {"agentic": [{}]}, "changelog_metadata": {"a": 1}}`,
		want: found{Form: planjson.Plan, Places: []string{"benchmarks", "benchmarks"}, Metadata: `{"a": 1}`},
	}, {
		name: "each key of a plan's evals stands for a bucket",
		text: planWith(`"evals": [{}], "agentic_evals": [{}],
			"multinode_evals": [{}], "multinode_agentic_evals": [{}]`),
		want: found{
			Form: planjson.Plan,
			Places: []string{
				"eval-config", "agentic-eval-config", "multi-node-eval-config", "multi-node-agentic-eval-config",
			},
		},
	}, {
		name: "buckets are named by their keys",
		text: `{"canary-config": [{}], "eval-config": [{}]}`,
		want: found{Form: planjson.Buckets, Places: []string{"canary-config", "eval-config"}},
	}, {
		name: "an unknown key that holds no job is passed over",
		text: planWith(`"notes": [1, {"a": "runner", "scenario-type": 2}]`),
		want: found{Form: planjson.Plan},
	}, {
		name: "the keys of an object may reach the limit",
		text: planWith(numbered(`"%d": 0`, limit.Keys-2)),
		want: found{Form: planjson.Plan},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var jobs recorder
			scanner, err := scan(test.text, &jobs)
			testutil.NoError(t, err)
			got := found{Form: scanner.Form, Places: jobs.places, Metadata: string(scanner.Metadata)}
			testutil.Same(t, "what was found", got, test.want)
		})
	}
}

func TestScanRefuses(t *testing.T) {
	const (
		start      = "plan.json:1:1"
		notAPlan   = "this is not a plan"
		mixed      = "this object mixes the keys of a plan with buckets"
		incomplete = "this plan lacks single_node or multi_node"
		refused    = "the job is refused"
		stray      = `the key "more" holds jobs, but it is not known what they are`
	)
	invalid := func(pos, message string) problem {
		return problem{Pos: pos, Code: diag.InvalidValue, Message: message}
	}
	tests := []struct {
		name string
		text string
		want problem
	}{
		{name: "a number", text: `1`, want: invalid(start, notAPlan)},
		{name: "an object with no known key", text: `{"a": []}`, want: invalid(start, notAPlan)},
		{name: "a bucket beside evals", text: `{"evals": [], "eval-config": []}`, want: invalid(start, mixed)},
		{name: "only single_node", text: `{"single_node": {}}`, want: invalid(start, incomplete)},
		{name: "only multi_node", text: `{"multi_node": {}}`, want: invalid(start, incomplete)},
		{name: "a job that is no object", text: `[{}, 1]`, want: invalid("plan.json:1:6", "a job must be an object")},
		{
			name: "a wrong job of a known scenario",
			text: `[{"scenario-type": "agentic-coding"}]`,
			want: invalid("plan.json:1:2", refused),
		},
		{
			name: "a job whose scenario is not text",
			text: `[{"scenario-type": 1}]`,
			want: invalid("plan.json:1:2", refused),
		},
		{
			name: "jobs under unknown keys, of which the first is named",
			text: planWith(`"more": {"a": [{"runner": "r"}, 1], "b": 2}, "other": {"runner": "r"}`),
			want: invalid("plan.json:2:9", stray),
		},
		{
			name: "such a job of a known scenario",
			text: planWith(`"more": {"runner": "r", "scenario-type": "agentic-coding"}`),
			want: invalid("plan.json:2:9", stray),
		},
		{
			name: "such a job whose scenario is not text",
			text: planWith(`"more": {"runner": "r", "scenario-type": ["video"]}`),
			want: invalid("plan.json:2:9", stray),
		},
		{
			name: "one key too many",
			text: planWith(numbered(`"%d": 0`, limit.Keys-1)),
			want: problem{Pos: start, Code: diag.Limit, Message: "this object passes the limit of 10,000 keys"},
		},
		{
			name: "one unknown scenario too many",
			text: "[" + numbered(`{"scenario-type": "%d"}`+"\n", limit.Errors+1) + "]",
			want: problem{
				Pos:     "plan.json:501:2",
				Code:    diag.Limit,
				Message: "the JSON passes the limit of 500 unknown scenarios",
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := scan(test.text, new(recorder))
			testutil.Same(t, "errors", problemsOf(testutil.Diagnostics(t, err)), []problem{test.want})
		})
	}
}

func TestBrokenJSONIsNotPassedOverWithAnUnknownScenario(t *testing.T) {
	_, err := scan(planWith(`"more": {"scenario-type": "video", "a": x}`), new(recorder))
	testutil.Same(t, "codes", testutil.Codes(testutil.Diagnostics(t, err)), []diag.Code{diag.Syntax})
}

func TestRowsOfUnknownScenariosAreAccountedFor(t *testing.T) {
	scanner, err := scan(planWith(`"evals": [{"scenario-type": "video"}],
"more": [{"scenario-type": "audio", "runner": "r"}, {"scenario-type": "video", "runner": "r"}]`), new(recorder))
	testutil.NoError(t, err)

	warnings, err := scanner.Skipped([]matrix.Scenario{"video"})
	testutil.Same(t, "warnings", problemsOf(warnings), []problem{{
		Pos:     "plan.json:2:11",
		Code:    diag.SkippedScenario,
		Message: `left out 2 rows of the skipped scenario "video"`,
	}})
	testutil.Same(t, "errors", problemsOf(testutil.Diagnostics(t, err)), []problem{{
		Pos:     "plan.json:3:10",
		Code:    diag.InvalidValue,
		Message: `the scenario-type "audio" of 1 row is unknown`,
	}})
}

func TestCounter(t *testing.T) {
	tests := []struct {
		name string
		text string
		want int
	}{
		{name: "a row of a sweep is a benchmark", text: `[{"run-eval": false}]`, want: 1},
		{name: "with run-eval it is an eval too", text: `[{"run-eval": true}]`, want: 2},
		{name: "with eval-only it is just that", text: `[{"run-eval": true, "eval-only": true}]`, want: 1},
		{name: "a row that cannot be decoded is one job", text: `[{"run-eval": true, "eval-only": 1}]`, want: 1},
		{name: "so is one in a bucket", text: `{"eval-config": [{"run-eval": true}]}`, want: 1},
		{name: "and one in a group", text: `{"single_node": {"a": [{"run-eval": true}]}, "multi_node": {}}`, want: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var counter planjson.Counter
			_, err := scan(test.text, &counter)
			testutil.NoError(t, err)
			testutil.Same(t, "jobs", counter.Jobs, test.want)
		})
	}
}

func TestTheJobPastTheLimitIsRefusedAtItsPlace(t *testing.T) {
	_, err := scan(`[{}, {}]`, &planjson.Counter{Jobs: limit.Jobs - 1})
	want := []problem{{Pos: "plan.json:1:6", Code: diag.Limit, Message: "the JSON passes the limit of 200,000 jobs"}}
	testutil.Same(t, "errors", problemsOf(testutil.Diagnostics(t, err)), want)
}
