package sweepplan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestAddEntry(t *testing.T) {
	base := testutil.Sample(t).With(oneScript, "a")
	bumped := base.Replace(testutil.AMD, "v1.4", "v1.5")
	first := base.Without(testutil.Changelog)
	const pulls = "https://github.com/example/bench/pull/"
	for _, c := range []struct {
		name       string
		base, head testutil.Files
		keys       []string
		number     int
		want       string
	}{
		{"the altered configs", base, bumped.With(oneScript, "b"), nil, 0, "[" + single + " " + onePoint + "] " + pulls + "XXX"},
		{"less those that are named", base, bumped.With(oneScript, "b").Adding(entry("wren-*")), nil, 7, "[" + single + "] " + pulls + "7"},
		{"those that are given", base, bumped, []string{"*-trt"}, 7, "[*-trt] " + pulls + "7"},
		{"the repository of the settings", base, bumped.With(testutil.Settings, "repository: a/b"), nil, 7, "[" + single + "] https://github.com/a/b/pull/7"},
		{"a link in a comment", base, bumped.With(testutil.Changelog, base[testutil.Changelog]+"# pr-link: https://x/a/b/pull/1\n"), nil, 7, "[" + single + "] " + pulls + "7"},
		{"the first entry", first, first, []string{single}, 0, "[" + single + "] XXX"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edit, err := between(c.base, c.head).AddEntry(changelog.Entry{ConfigKeys: c.keys, Description: []string{"Tune"}}, c.number)
			testutil.NoError(t, err)
			plan, err := between(c.base, c.head.With(edit.Name, string(edit.Data))).Plan(sweepplan.Options{})
			testutil.NoError(t, err)
			last := plan.Entries[len(plan.Entries)-1].Entry
			testutil.Equal(t, "entry", fmt.Sprint(last.ConfigKeys, " ", last.PRLink), c.want)
			testutil.Equal(t, "plan", testutil.JSON(t, edit.Plan), testutil.JSON(t, plan))
		})
	}
	edit, err := between(base, base).AddEntry(changelog.Entry{Description: []string{"Tune"}}, 0)
	testutil.NoError(t, err)
	testutil.Equal(t, "with nothing altered, no text", edit.Data == nil, true)
	edit, err = between(base, bumped).AddEntry(changelog.Entry{Description: []string{"Tune"}, Scenarios: []matrix.Scenario{"agentic-coding"}}, 0)
	testutil.NoError(t, err)
	testutil.Contains(t, edit.Warnings.Error(), "starts no job")

	for want, e := range map[string]changelog.Entry{
		"unknown config":          {ConfigKeys: []string{"owl"}, Description: []string{"x"}},
		"and a description":       {},
		"cannot be combined":      {Description: []string{"x"}, NoEvals: true, EvalsOnly: true},
		"lost or changed a point": {Description: []string{"x"}, AppendOnly: true},
	} {
		_, err := between(base, bumped).AddEntry(e, 0)
		testutil.Contains(t, fmt.Sprint(err), want)
	}
	_, err = between(first, first).AddEntry(changelog.Entry{ConfigKeys: []string{single}, Description: []string{"x"}}, 7)
	testutil.Contains(t, fmt.Sprint(err), "repository: owner/name")
}

func TestFixFillsInOnlyNewPlaceholders(t *testing.T) {
	base := testutil.Sample(t)
	linked := func(link string) string {
		return strings.Replace(entry(single), "https://github.com/example/bench/pull/10", link, 1)
	}
	head := base.Adding(linked("https://github.com/a/b/pull/XXX"), linked("XXX"), entry(onePoint)).With(testutil.AMD, "broken: [")
	edit, err := between(base, head).Fix(7)
	testutil.NoError(t, err)
	want := base.Adding(linked("https://github.com/a/b/pull/7"), linked("https://github.com/example/bench/pull/7"), entry(onePoint))
	testutil.Equal(t, "changelog", string(edit.Data), want[testutil.Changelog])
	edit, err = between(base, head).Fix(0)
	testutil.NoError(t, err)
	testutil.Equal(t, "with no number, no change", edit.Data == nil, true)
}
