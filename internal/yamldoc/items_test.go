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
	testutil.Equal(t, "texts", []string{items[0].Text, items[1].Text, items[2].Text}, []string{"- &a x", "- {broken", "- *a"})
	testutil.Equal(t, "an alias of an earlier item", items[2].Value("item").Text(), "x")
	testutil.NoError(t, f.Errors().Err())
	items[1].Value("item")
	testutil.Contains(t, f.Errors().Error(), "f:4:3: this { is never closed")
}

func TestItemsReadAsTheWholeFileDoes(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"kept blank lines", "- a: |+\n    x\n\n\n# c\n\n- a: |+\n    y\n\n", `[{"a":"x\n\n\n"},{"a":"y\n\n"}]`},
		{"a last line that looks like a comment", "- a: |\n    x\n    # y\n  # z\n- b", `[{"a":"x\n# y\n"},"b"]`},
		{"a last line of spaces", "- |\n x\n   \n- b", `["x\n  \n","b"]`},
		{"no last line break", "- |\n x", `["x"]`},
		{"the end of the document", "- |+\n x\n... # end\n\n", `["x\n"]`},
		{"separators", "- a # c\u2028- |\u0085 x\u2029- b", `["a","x\u2029","b"]`},
		{"a dash inside quotes", "- a: \"x\n- b: y\"\n- a: z", `[{"a":"x - b: y"},{"a":"z"}]`},
		{"a last line in quotes that looks like a comment", "- 'x\n# y'\n- b", `["x # y","b"]`},
		{"a tag on the list", "--- !!seq\n- a\n- b", `["a","b"]`},
		{"the nearest earlier anchor", "- &a 1\n- *a\n- &a 2\n- x &a\n- *a", `[1,1,2,"x &a",2]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, errs := readItems(c.text)
			testutil.NoError(t, errs.Err())
			testutil.Equal(t, "items", got, c.want)
		})
	}
}

func TestAnItemSeesNoLaterAnchor(t *testing.T) {
	items := yamldoc.Open("f", []byte("- a: &x 1\n- a: *x\n- a: *y\n- a: [&x 2, &y 3]\n- a: *x")).Items()
	testutil.Equal(t, "the last", items[4].Value("item").Lookup("a").Text(), "2")
	testutil.Equal(t, "an earlier one", items[1].Value("item").Lookup("a").Text(), "1")
	_, ok := items[2].Peek()
	testutil.Equal(t, "an alias before its anchor is read", ok, false)
}

// Ten times the entries should take about ten times as long.
func BenchmarkAliasesAcrossItems(b *testing.B) {
	for _, shape := range []struct{ name, entry string }{
		{"one anchor", "- keys: *a0\n  text: not &a0 but %[1]d\n"},
		{"a chain", "- keys: *a%[1]d\n  text: &a%[2]d x\n"},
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
