package yamldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func readItems(text string) (string, diag.List) {
	f := yamldoc.Open("f", []byte(text))
	var values canonjson.Array
	for _, item := range f.Items() {
		values = append(values, item.Value("item").JSON())
	}
	return string(values.Append(nil)), f.Errors()
}

func TestItemsAreParsedOnlyWhenAsked(t *testing.T) {
	f := yamldoc.Open("f", []byte("# top\n- &a x\n\n- {broken\n# between\n- *a\n"))
	items := f.Items()
	texts := []string{items[0].Text, items[1].Text, items[2].Text}
	testutil.Same(t, "texts", texts, []string{"- &a x", "- {broken", "- *a"})
	testutil.Same(t, "an alias of an earlier item", items[2].Value("item").Text(), "x")
	testutil.NoError(t, f.Errors().Err())
	items[1].Value("item")
	testutil.Contains(t, f.Errors().Error(), "f:4:3: this { is never closed")
}

func TestItemsReadAsTheWholeFileDoes(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{
			name: "kept blank lines",
			text: "- a: |+\n    x\n\n\n# c\n\n- a: |+\n    y\n\n",
			want: `[{"a":"x\n\n\n"},{"a":"y\n\n"}]`,
		},
		{
			name: "a last line that looks like a comment",
			text: "- a: |\n    x\n    # y\n  # z\n- b",
			want: `[{"a":"x\n# y\n"},"b"]`,
		},
		{name: "a last line of spaces", text: "- |\n x\n   \n- b", want: `["x\n  \n","b"]`},
		{name: "no last line break", text: "- |\n x", want: `["x"]`},
		{name: "the end of the document", text: "- |+\n x\n... # end\n\n", want: `["x\n"]`},
		{name: "separators", text: "- a # c\u2028- |\u0085 x\u2029- b", want: `["a","x\u2029","b"]`},
		{name: "a dash inside quotes", text: "- a: \"x\n- b: y\"\n- a: z", want: `[{"a":"x - b: y"},{"a":"z"}]`},
		{name: "a last line in quotes that looks like a comment", text: "- 'x\n# y'\n- b", want: `["x # y","b"]`},
		{name: "a tag on the list", text: "--- !!seq\n- a\n- b", want: `["a","b"]`},
		{name: "an anchor on the list", text: "&a\n- a\n- b", want: `["a","b"]`},
		{name: "a list in brackets", text: "[a,\n'x\n- b']", want: `["a","x - b"]`},
		{name: "an indented list", text: "# c\n  - a\n  - - b\n    - c\n  -\n  -\td", want: `["a",["b","c"],null,"d"]`},
		{name: "only comments", text: "# c\n", want: `[]`},
		{name: "the nearest earlier anchor", text: "- &a 1\n- *a\n- &a 2\n- x &a\n- *a", want: `[1,1,2,"x &a",2]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, errs := readItems(test.text)
			testutil.NoError(t, errs.Err())
			testutil.Same(t, "items", got, test.want)
		})
	}
}

func TestWhereItemsStartAndEnd(t *testing.T) {
	var got []string
	for _, item := range yamldoc.Open("f", []byte("# c\n - a: 1\n   # d\n # e\n\n - b\n")).Items() {
		got = append(got, item.Pos.String()+" to "+item.End().String())
	}
	testutil.Same(t, "places", got, []string{"f:2:2 to f:3:1", "f:6:2 to f:6:1"})
}

func TestWhatIsNoListOfItems(t *testing.T) {
	tests := []struct {
		name, text, want string
		wantRefused      bool
	}{
		{name: "a key above the items", text: "a: 1\n- b", want: "f:1:1: expected an item of the list"},
		{name: "text above the items", text: "a\n- b", want: "f:1:1: expected an item of the list"},
		{
			name: "items that are indented above the others",
			text: "  - a\n  - b\n- c",
			want: "f:1:3: expected an item of the list",
		},
		{name: "a mapping", text: "a: 1", want: "f:1:1: the file must be a list, not a mapping", wantRefused: true},
		{name: "an open bracket", text: "[a", want: "f:1:1: this [ is never closed", wantRefused: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(test.text))
			for _, item := range f.Items() {
				item.Value("item").Text()
			}
			testutil.Same(t, "number of errors", len(f.Errors()), 1)
			testutil.Contains(t, f.Errors().Error(), test.want)
			testutil.Same(t, "Refused", f.Refused(), test.wantRefused)
		})
	}
}

func TestAnItemInBracketsHasNoTokens(t *testing.T) {
	tokens, comments := yamldoc.Open("f", []byte("[a] # c")).Items()[0].Tokens()
	testutil.Same(t, "tokens", tokens, nil)
	testutil.Same(t, "comments", comments, nil)
}

func TestAnItemSeesNoLaterAnchor(t *testing.T) {
	items := yamldoc.Open("f", []byte("- a: &x 1\n- a: *x\n- a: *y\n- a: [&x 2, &y 3]\n- a: *x")).Items()
	testutil.Same(t, "the last", items[4].Value("item").Lookup("a").Text(), "2")
	testutil.Same(t, "an earlier one", items[1].Value("item").Lookup("a").Text(), "1")
	_, ok := items[2].Peek()
	testutil.Same(t, "an alias before its anchor is read", ok, false)
}

func TestAnItemWithErrorsDefinesNoAnchor(t *testing.T) {
	items := yamldoc.Open("f", []byte("- a: &x 1\n- a: [&x 2,,]\n- a: *x")).Items()
	testutil.Same(t, "the alias", items[2].Value("item").Lookup("a").Text(), "1")
}

// Ten times the entries should take about ten times as long.
func BenchmarkAliasesAcrossItems(b *testing.B) {
	for _, shape := range []struct{ name, entry string }{
		{name: "one anchor", entry: "- keys: *a0\n  text: not &a0 but %[1]d\n"},
		{name: "a chain", entry: "- keys: *a%[1]d\n  text: &a%[2]d x\n"},
	} {
		for _, size := range []int{6_000, 60_000} {
			var text strings.Builder
			text.WriteString("- keys: &a0 [x]\n")
			for i := range size {
				fmt.Fprintf(&text, shape.entry, i, i+1)
			}
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				for range b.N {
					f := yamldoc.Open("f", []byte(text.String()))
					for _, item := range f.Items() {
						item.Value("item")
					}
					testutil.NoError(b, f.Errors().Err())
				}
			})
		}
	}
}
