package cli

import (
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestWhichValuesOfScenarioTypeAreKeys(t *testing.T) {
	type entry = changelog.Entry
	type scenarios = []matrix.Scenario
	tests := []struct {
		name   string
		values []string
		want   entry
	}{
		{
			name:   "the first is a scenario, and a later one may be a key",
			values: []string{"owl", "wren"},
			want:   entry{Scenarios: scenarios{"owl"}, ConfigKeys: []string{"wren"}},
		},
		{
			name:   "a pattern is a key, however near it is",
			values: []string{"owl", "agentic-codin*"},
			want:   entry{Scenarios: scenarios{"owl"}, ConfigKeys: []string{"agentic-codin*"}},
		},
		{
			name:   "only whole words start a scenario",
			values: []string{"owl", "fixed", "fix"},
			want:   entry{Scenarios: scenarios{"owl", "fixed"}, ConfigKeys: []string{"fix"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			inv := &invocation{workspace: &workspace{}}
			inv.scenarioLists = [][]string{test.values}
			testutil.Same(t, "entry", inv.entryFromFlags(testutil.Sample(t).FS()), test.want)
		})
	}
}

func TestAnEditGetsBackTheLineEndsThatGitConverts(t *testing.T) {
	tests := []struct{ name, onDisk, inHead, edited, want string }{
		{name: "git converts the file", onDisk: "a\r\n", inHead: "a\n", edited: "a\nb\n", want: "a\r\nb\r\n"},
		{name: "the file has LF", onDisk: "a\n", inHead: "a\n", edited: "a\nb\n", want: "a\nb\n"},
		{name: "the edit chose LF itself", onDisk: "a\r\n", inHead: "a\r\n", edited: "a\nb\n", want: "a\nb\n"},
		{name: "the edit has CRLF already", onDisk: "a\r\n", inHead: "a\n", edited: "a\r\nb\n", want: "a\r\nb\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(sampleProject(t, testutil.Files{"log": test.onDisk}), "log")
			edit := &sweepplan.Edit{Name: "log", Data: []byte(test.edited)}
			got := asOnDisk(edit, testutil.Files{"log": test.inHead}.FS(), path)
			testutil.Same(t, "text", string(got), test.want)
		})
	}
}

func TestAChangelogThatCannotBeWrittenIsAnError(t *testing.T) {
	repo := edited(t, nil)
	stderr := refuse(t, exitBadInput, repo.Dir, "new -m Tune wren-fp4-* --changelog-file absent/log.yaml")
	testutil.Contains(t, stderr, "absent/log.yaml", "cannot write the file", string(diag.Unwritable))
}
