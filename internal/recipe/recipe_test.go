package recipe_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

const name = "r.yaml"

// cacheOf returns a cache that holds one file, of that name.
func cacheOf(text string) *recipe.Cache {
	cache := recipe.NewCache(testutil.Files{name: text}.FS(), ".", nil)
	cache.Load([]string{name})
	cache.Seal()
	return cache
}

func variantOf(t testutil.T, text, selector string) recipe.Variant {
	t.Helper()
	variant, found := cacheOf(text).Variant(name + ":" + selector)
	if !found {
		t.Fatalf("no variant %q in:\n%s", selector, text)
	}
	return variant
}

// plain returns the value of a node as maps, slices and text.
func plain(n recipe.Node) any {
	if items := n.List(); items != nil {
		values := []any{}
		for _, item := range items {
			values = append(values, plain(item))
		}
		return values
	}
	if !n.IsSet() {
		return nil
	}
	if text := n.Text(); text != "" {
		return text
	}
	members := map[string]any{}
	for key, member := range n.Pairs() {
		members[key] = plain(member)
	}
	return members
}

func TestVariants(t *testing.T) {
	type object = map[string]any
	const bundle = `
base: { a: { b: 1, c: 2 } }
override_merge: { a: { c: 3 }, d: 4 }
override_replace: { a: [5] }
override_delete: { a: { b: null } }
override_deepen: { a: { b: { e: 6 } } }
override_empty:
zip_override_z: { a: { b: [7, 8, 9], c: [10, 11] }, d: [[12, 13]] }
`
	tests := []struct {
		name     string
		text     string
		selector string
		want     any
	}{
		{name: "a plain file is its own variant", text: "a: 1", want: object{"a": "1"}},
		{name: "of a repeated key the last wins", text: "a: 1\na: 2", want: object{"a": "2"}},
		{name: "the base stands alone", text: bundle, selector: "base", want: object{"a": object{"b": "1", "c": "2"}}},
		{
			name:     "mappings merge",
			text:     bundle,
			selector: "override_merge",
			want:     object{"a": object{"b": "1", "c": "3"}, "d": "4"},
		},
		{name: "a list replaces", text: bundle, selector: "override_replace", want: object{"a": []any{"5"}}},
		{name: "null deletes", text: bundle, selector: "override_delete", want: object{"a": object{"c": "2"}}},
		{
			name:     "a mapping replaces a scalar",
			text:     bundle,
			selector: "override_deepen",
			want:     object{"a": object{"b": object{"e": "6"}, "c": "2"}},
		},
		{
			name:     "an empty block changes nothing",
			text:     bundle,
			selector: "override_empty",
			want:     object{"a": object{"b": "1", "c": "2"}},
		},
		{
			name:     "each list of a zip block gives its element, or its only one",
			text:     bundle,
			selector: "zip_override_z[1]",
			want:     object{"a": object{"b": "8", "c": "11"}, "d": []any{"12", "13"}},
		},
		{
			name:     "a list that is too short leaves the base",
			text:     bundle,
			selector: "zip_override_z[2]",
			want:     object{"a": object{"b": "9", "c": "2"}, "d": []any{"12", "13"}},
		},
		{name: "no selector leaves the choice to the launcher", text: bundle},
		{name: "so does a pattern", text: bundle, selector: "override_de*"},
		{name: "a pattern also matches a zip block", text: bundle, selector: "zip_override_?"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, plain(variantOf(t, test.text, test.selector).Node)); diff != "" {
				t.Errorf("value (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWrongSelectors(t *testing.T) {
	const bundle = "base: {}\nnotes: {}\noverride_a: {}\nzip_override_z: { a: [1, 2] }\nzip_override_none: { a: 1 }"
	const inRange = "use zip_override_z[0] to zip_override_z[1]"
	tests := []struct {
		name     string
		text     string
		selector string
		wantHint string
	}{
		{name: "a plain file takes none", text: "a: 1", selector: "base", wantHint: `remove ":base"`},
		{name: "a misspelt base", text: bundle, selector: "bsae", wantHint: `did you mean "base"?`},
		{name: "a misspelt block", text: bundle, selector: "overide_a", wantHint: `did you mean "override_a"?`},
		{name: "a key that is no block", text: bundle, selector: "notes", wantHint: `the nearest is "base"`},
		{name: "an index on a plain block", text: bundle, selector: "override_a[0]", wantHint: `write "override_a"`},
		{name: "a zip block with no index", text: bundle, selector: "zip_override_z", wantHint: inRange},
		{name: "an index past the end", text: bundle, selector: "zip_override_z[2]", wantHint: inRange},
		{name: "a negative index", text: bundle, selector: "zip_override_z[-1]", wantHint: inRange},
		{name: "an index that is not closed", text: bundle, selector: "zip_override_z[1", wantHint: inRange},
		{name: "a zip block with no list", text: bundle, selector: "zip_override_none[0]", wantHint: "has no list"},
		{name: "a pattern with no match", text: bundle, selector: "override_b*", wantHint: `nearest is "override_a"`},
		{name: "a pattern in a bundle with no blocks", text: "base: {}", selector: "*", wantHint: "add such a block"},
		{
			name:     "a pattern in a bundle with one block",
			text:     "base: {}\noverride_a: {}",
			selector: "zip*",
			wantHint: `the nearest is "override_a"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := cacheOf(test.text).File(name).Select(test.selector)
			if err == nil || !strings.Contains(err.Hint, test.wantHint) {
				t.Errorf("got %+v, want a hint with %q", err, test.wantHint)
			}
		})
	}
}

func TestScalars(t *testing.T) {
	type reading struct {
		Count    int // or -1
		Positive bool
		True     bool
	}
	tests := []struct {
		name  string
		value string
		want  reading
	}{
		{name: "zero is a count", value: "0"},
		{name: "a count may be quoted", value: `"3"`, want: reading{Count: 3, Positive: true}},
		{name: "the greatest count", value: "2147483647", want: reading{Count: 2147483647, Positive: true}},
		{name: "a greater number is no count", value: "2147483648", want: reading{Count: -1, Positive: true}},
		{name: "nor is a fraction", value: "0.5", want: reading{Count: -1, Positive: true}},
		{name: "nor is a negative number", value: "-2", want: reading{Count: -1}},
		{name: "yes is true", value: "yes", want: reading{Count: -1, True: true}},
		{name: "quoted text is not", value: `"true"`, want: reading{Count: -1}},
		{name: "one is positive", value: "1", want: reading{Count: 1, Positive: true}},
		{name: "so is one in hexadecimal", value: "0x1", want: reading{Count: 1, Positive: true}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			node := variantOf(t, "a: "+test.value, "").Get("a")
			got := reading{Count: -1, Positive: node.IsPositive(), True: node.Is(true)}
			if n, ok := node.Count(); ok {
				got.Count = n
			}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestSameText(t *testing.T) {
	tests := []struct {
		name string
		text string
		want bool
	}{
		{name: "line ends do not count", text: "a: 1\r\nb: 2\r\n", want: true},
		{name: "nor does a byte order mark", text: "\ufeffa: 1\nb: 2\n", want: true},
		{name: "a comment does", text: "a: 1\nb: 2 # two\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := cacheOf(test.text).File(name).SameText(cacheOf("a: 1\nb: 2\n").File(name)); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

func TestAFileThatCannotBeReadHasTheSameTextAsNone(t *testing.T) {
	cache := recipe.NewCache(testutil.Files{"empty.yaml": ""}.FS(), ".", nil)
	cache.Load([]string{"empty.yaml", "missing.yaml"})
	empty := cache.File("empty.yaml")
	missing := cache.File("missing.yaml")
	testutil.Same(t, "missing is as empty", missing.SameText(empty), false)
	testutil.Same(t, "empty is as missing", empty.SameText(missing), false)
}

func TestWhichReferencesACacheHolds(t *testing.T) {
	files := testutil.Files{"a.yaml": "a: 1", "b.yaml": "b: 1", "broken.yaml": "a: [", "unasked.yaml": "a: 1"}
	cache := recipe.NewCache(files.FS(), ".", nil)
	cache.Load([]string{"a.yaml", "a.yaml", "missing.yaml", "broken.yaml", "b.yaml"})
	tests := []struct {
		name string
		ref  string
		want bool
	}{
		{name: "a file that was named twice", ref: "a.yaml", want: true},
		{name: "a file after those that failed", ref: "b.yaml", want: true},
		{name: "a selector that the file lacks", ref: "a.yaml:base"},
		{name: "a file that is missing", ref: "missing.yaml"},
		{name: "a file that is not YAML", ref: "broken.yaml"},
		{name: "a file that was not loaded", ref: "unasked.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, found := cache.Variant(test.ref)
			testutil.Same(t, "found", found, test.want)
		})
	}
}

func TestHasOverrides(t *testing.T) {
	tests := []struct {
		name string
		text string
		want bool
	}{
		{name: "a bundle with one block has", text: "{ base: {}, override_a: {} }", want: true},
		{name: "a base alone has none", text: "{ base: {}, notes: {} }"},
		{name: "nor has a file that is no bundle", text: "{ override_a: {} }"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "HasOverrides", cacheOf(test.text).File(name).HasOverrides(), test.want)
		})
	}
}

func TestTheErrorForTooManyRecipesNamesTheLimit(t *testing.T) {
	testutil.Contains(t, recipe.ErrTooLarge.Error(), "the limit of 64 MiB")
}
