package changelog_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/entryschema"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

var ignorePositions = cmpopts.IgnoreFields(changelog.Entry{}, "Pos", "KeyPos", "LinkPos")

func TestEachOptionalFieldIsReadAndWritten(t *testing.T) {
	tests := []struct {
		field, value string
		want         changelog.Entry
		wantFlags    []string
	}{
		{field: "evals-only", value: "true", want: changelog.Entry{EvalsOnly: true}, wantFlags: []string{"evals-only"}},
		{field: "all-evals", value: "on", want: changelog.Entry{AllEvals: true}, wantFlags: []string{"all-evals"}},
		{field: "append-only", value: "1", want: changelog.Entry{AppendOnly: true}, wantFlags: []string{"append-only"}},
		{field: "no-evals", value: "yes", want: changelog.Entry{NoEvals: true}, wantFlags: []string{"no-evals"}},
		{field: "retired", value: "true", want: changelog.Entry{Retired: true}, wantFlags: []string{"retired"}},
		{field: "eval-min-prefill-ep", value: "1", want: changelog.Entry{EvalMinPrefillEP: 1}},
		{
			field: "scenario-type",
			value: "[agentic-coding]",
			want:  changelog.Entry{Scenarios: []matrix.Scenario{"agentic-coding"}},
		},
	}
	tested := entryschema.Fields(nil).Required()
	for _, test := range tests {
		tested = append(tested, test.field)
		t.Run(test.field, func(t *testing.T) {
			want := test.want
			want.ConfigKeys = []string{"a"}
			want.Description = []string{"about a"}
			want.PRLink = "https://x/pull/a"
			text, err := changelog.Append("log", []byte(file(entry("a")+"  "+test.field+": "+test.value+"\n")), want)
			testutil.NoError(t, err)
			got, err := changelog.Parse("log", text)
			testutil.NoError(t, err)
			if diff := cmp.Diff([]changelog.Entry{want, want}, got, ignorePositions); diff != "" {
				t.Errorf("the typed entry and the appended one (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(test.wantFlags, want.Flags()); diff != "" {
				t.Errorf("flags (-want +got):\n%s", diff)
			}
		})
	}
	if diff := cmp.Diff(entryschema.Fields(nil).Names(), tested); diff != "" {
		t.Errorf("fields (-in the schema +tested):\n%s", diff)
	}
}

func TestParseGivesPositions(t *testing.T) {
	entries, err := changelog.Parse("log", []byte("# top\n"+entry("a")))
	testutil.NoError(t, err)
	got := []diag.Pos{entries[0].Pos, entries[0].KeyPos[0], entries[0].LinkPos}
	want := []diag.Pos{
		{File: "log", Line: 2, Column: 1},
		{File: "log", Line: 3, Column: 7},
		{File: "log", Line: 6, Column: 12},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("positions of the entry, its key and its link (-want +got):\n%s", diff)
	}
}

func TestJSONHasTheLaterFlagsOnlyWhereTrue(t *testing.T) {
	const always = `{"config-keys":null,"description":null,"pr-link":"",` +
		`"evals-only":false,"all-evals":false,"append-only":false`
	got, err := json.Marshal([]changelog.Entry{{}, {NoEvals: true}, {Retired: true}})
	testutil.NoError(t, err)
	checkText(t, got, "["+always+"},"+always+`,"no-evals":true},`+always+`,"retired":true}]`)
}

func TestWhichFieldsCanBeCombined(t *testing.T) {
	values := map[string]string{
		"evals-only":          "true",
		"all-evals":           "true",
		"append-only":         "true",
		"no-evals":            "true",
		"retired":             "true",
		"eval-min-prefill-ep": "2",
		"scenario-type":       "[fixed-seq-len]",
	}
	aboutEvals := []string{"evals-only", "all-evals", "eval-min-prefill-ep"}
	rulesOut := func(a, b string) bool {
		return a == "retired" || (a == "append-only" || a == "no-evals") && slices.Contains(aboutEvals, b)
	}
	for a := range values {
		for b := range values {
			if a >= b {
				continue
			}
			t.Run(a+" and "+b, func(t *testing.T) {
				text := entry("a") + "  " + a + ": " + values[a] + "\n  " + b + ": " + values[b] + "\n"
				entries, parseErr := changelog.Parse("log", []byte(text))
				wantErr := rulesOut(a, b) || rulesOut(b, a)
				validateErr := entries[0].Validate()
				if (parseErr != nil) != wantErr || (validateErr != nil) != wantErr {
					t.Errorf("Parse gives %v and Validate %v, want an error: %t", parseErr, validateErr, wantErr)
				}
			})
		}
	}
}

func TestValidate(t *testing.T) {
	keys := []string{"a"}
	tests := []struct {
		name  string
		entry changelog.Entry
		want  []problem
	}{
		{
			name:  "a key is enough",
			entry: changelog.Entry{ConfigKeys: keys},
		},
		{
			name: "a key is needed",
			want: []problem{{Code: diag.InvalidValue, Line: 0, Text: "names no config"}},
		},
		{
			name:  "the least prefill ep cannot be negative",
			entry: changelog.Entry{ConfigKeys: keys, EvalMinPrefillEP: -1},
			want:  []problem{{Code: diag.InvalidValue, Line: 0, Text: "negative"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkProblems(t, diag.From(test.entry.Validate()), test.want...)
		})
	}
}

func TestParseCompareAndValidateAgreeOnScenarios(t *testing.T) {
	tests := []struct {
		name     string
		scenario string
		skipped  []matrix.Scenario
		wantHint string // empty if the scenario is accepted
	}{
		{
			name:     "a known scenario is accepted",
			scenario: "fixed-seq-len",
		},
		{
			name:     "a skipped scenario is accepted",
			scenario: "video",
			skipped:  []matrix.Scenario{"video"},
		},
		{
			name:     "an unknown one could be skipped",
			scenario: "video",
			wantHint: "use one of: fixed-seq-len, agentic-coding; " +
				"to admit it, list it under skip-scenarios in .sweepplan.yaml",
		},
		{
			name:     "a misspelt one is corrected",
			scenario: "vidoe",
			skipped:  []matrix.Scenario{"video"},
			wantHint: `did you mean "video"?`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := versions("", entry("a")+"  scenario-type: ["+test.scenario+"]\n")
			v.SkipScenarios = test.skipped
			_, compareErr := changelog.Compare(v)
			entries, parseErr := changelog.Parse("log", v.Head, test.skipped...)
			validateErr := entries[0].Validate(test.skipped...)
			errs := map[string]error{"Compare": compareErr, "Parse": parseErr, "Validate": validateErr}
			for call, err := range errs {
				hint := ""
				if err != nil {
					hint = diag.From(err)[0].Hint
				}
				if hint != test.wantHint {
					t.Errorf("%s gives the hint %q, want %q", call, hint, test.wantHint)
				}
			}
		})
	}
}
