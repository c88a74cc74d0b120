package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// A comment that is too long is written again with shorter lists. These are the shortest.
func TestMarkdownAtItsShortestCountsWhatItLeavesOut(t *testing.T) {
	base := testutil.Sample(t)
	head := base.Replace(testutil.NVIDIA, "example/Heron-70B", "example/Heron-71B").
		Replace(testutil.NVIDIA, "[512, 32]", "[512, 16]").
		Replace(testutil.AMD, "v2.0-rocm", "v2.1-rocm").
		Adding(testutil.Entry("heron-fp4-*", "Tune"), testutil.Entry("wren-*", "Bump"))
	change := sweepplan.Change{Base: base.FS(), Head: head.FS()}
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	diff, err := change.Diff()
	testutil.NoError(t, err)
	explanations, err := change.Explain([]string{"heron-fp4-*"}, sweepplan.Options{})
	testutil.NoError(t, err)

	var p Printer
	parts := []string{
		p.summaryMarkdown(p.summarizePlan(plan), 1),
		diffMarkdown(diff, 1),
		p.explainMarkdown(explanations, 1),
	}
	testutil.Golden(t, "report/shortest.md", strings.Join(parts, "\n"))
}

func TestListsAreHalvedUntilTheTextFits(t *testing.T) {
	tests := []struct {
		name      string
		printer   Printer
		room      int
		wantLimit int
	}{
		{name: "a text that just fits", room: 1024, wantLimit: 1024},
		{name: "one byte too long", room: 1023, wantLimit: 512},
		{name: "only the shortest lists fit", room: 1, wantLimit: 1},
		{name: "a list keeps one item even if that does not fit", room: 0, wantLimit: 1},
		{name: "a full text need not fit", printer: Printer{Full: true}, room: 1, wantLimit: unlimited},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			lastLimit := 0
			test.printer.fitted(test.room, func(limit int) string {
				lastLimit = limit
				return strings.Repeat("x", min(limit, 1024))
			})
			testutil.Same(t, "the limit", lastLimit, test.wantLimit)
		})
	}
}

func TestCodeSpans(t *testing.T) {
	tests := []struct {
		name string
		text string
		want string
	}{
		{name: "plain text", text: " a b ", want: "`a b`"},
		{name: "empty text still makes a span", text: "", want: "`  `"},
		{name: "the fence is longer than any in the text", text: "`a``", want: "``` `a`` ```"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the span", code(test.text), test.want)
		})
	}
}

func TestProse(t *testing.T) {
	tests := []struct {
		name     string
		sentence string
		want     string
	}{
		{name: "words and numbers stay", sentence: "it's 1,024.5 (or 2×4)?", want: "it's 1,024.5 (or 2×4)?"},
		{name: "punctuation stays outside a span", sentence: "ask @team, or #1.", want: "ask `@team`, or `#1`."},
		{name: "a quote is one span", sentence: `"a b": no`, want: "`\"a b\"`: no"},
		{name: "a quote that is not closed is not", sentence: `"a b`, want: "`\"a` b"},
		{name: "nor are backticks a quote", sentence: "`a b`", want: "`` `a `` `` b` ``"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the Markdown", prose(test.sentence, screenWidth), test.want)
		})
	}
}

// With a limit of 1, each of these has just one list that can be too long.
func TestEachListOfAnExplanationSaysWhenItIsCut(t *testing.T) {
	items := func(n int) []sweepplan.Explanation {
		item := sweepplan.ExplainedItem{Row: testutil.Row(matrix.SingleNode, 4, 8)}
		return []sweepplan.Explanation{{Items: slices.Repeat([]sweepplan.ExplainedItem{item}, n)}}
	}
	collisions := func(n int) []sweepplan.Explanation {
		list := items(1)
		item := &list[0].Items[0]
		for line := range n {
			item.Collisions = append(item.Collisions, sweepplan.Collision{Item: diag.Pos{Line: line}})
		}
		return list
	}
	tests := []struct {
		name    string
		longest int    // that is not cut
		rest    string // what stands for the rest of a list that is one longer
		explain func(length int) []sweepplan.Explanation
	}{{
		name:    "configs",
		longest: 1,
		rest:    "And 1 more config.",
		explain: func(n int) []sweepplan.Explanation { return make([]sweepplan.Explanation, n) },
	}, {
		name:    "entries",
		longest: 2,
		rest:    "and 2 more entries",
		explain: func(n int) []sweepplan.Explanation { return []sweepplan.Explanation{{Entries: make([]diag.Pos, n)}} },
	}, {
		name:    "items",
		longest: 4,
		rest:    "| and 1 more item |",
		explain: items,
	}, {
		name:    "collisions",
		longest: 2,
		rest:    "- and 2 more items",
		explain: collisions,
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var p Printer
			whole := test.explain(test.longest)
			testutil.Same(t, "the longest list", p.explainMarkdown(whole, 1), p.explainMarkdown(whole, unlimited))
			testutil.Contains(t, p.explainMarkdown(test.explain(test.longest+1), 1), test.rest, "--full")
		})
	}
}

func TestTheLinesOfAConfigInADiffSayWhenTheyAreCut(t *testing.T) {
	// Each setup has changed in a way of its own, and so takes two lines.
	diffOf := func(files ...string) *sweepplan.Diff {
		config := sweepplan.ConfigDiff{Config: "heron", InBase: true, InHead: true}
		for _, file := range files {
			setup := sweepplan.SetupDiff{Row: testutil.Row(matrix.SingleNode, 4, 8), Conc: []int{8}, EditedFile: file}
			config.Changed = append(config.Changed, setup)
		}
		return &sweepplan.Diff{Configs: []sweepplan.ConfigDiff{config}}
	}
	whole := diffOf("a", "b")
	testutil.Same(t, "four lines", diffMarkdown(whole, 1), diffMarkdown(whole, unlimited))
	testutil.Contains(t, diffMarkdown(diffOf("a", "b", "c"), 1), "(line 0)\n  - and more\n", "--full")
}

func TestTheHeadingOfAnEntryAtItsShortest(t *testing.T) {
	tests := []struct {
		name  string
		entry changelog.Entry
		want  string
	}{{
		name:  "five keys, and no description",
		entry: changelog.Entry{ConfigKeys: strings.Fields("a b c d e")},
		want:  "### `a`, `b`, `c`, `d`, `e`\n",
	}, {
		name:  "six keys",
		entry: changelog.Entry{ConfigKeys: strings.Fields("a b c d e f")},
		want:  "### `a`, `b`, `c`, `d`, and 2 more patterns\n",
	}, {
		name:  "three lines",
		entry: changelog.Entry{ConfigKeys: []string{"a"}, Description: strings.Fields("x y z")},
		want:  "### `a`\n\n`x`\\\nand 2 more lines\n",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := &summaryComment{limit: 1, quote: code}
			c.writeEntry(entrySummary{entry: test.entry})
			testutil.Same(t, "the Markdown", c.text(), "\n"+test.want)
		})
	}
}
