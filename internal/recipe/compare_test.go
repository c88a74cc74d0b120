package recipe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestDiffers(t *testing.T) {
	const bundle = `schema: 2
base: { a: 1, b: 2 }
override_x1: { a: 3 }
override_x2: { a: 4 }
override_y: { a: 5 }
zip_override_z: { b: [6, 7] }
`
	selectors := []string{"", "base", "override_x1", "override_x*", "zip_override_z[1]"}
	tests := []struct {
		name        string
		old, edited string
		want        []string // the selectors that differ
	}{
		{name: "comments and order do not count", old: "{ a: 1, b: 2 }", edited: "{ b: 2, a: 1 } # note"},
		{
			name:   "quotes that change a type count",
			old:    "a: 3",
			edited: `a: "3"`,
			want:   []string{"", "override_x1", "override_x*"},
		},
		{name: "repeating the base does not count", old: "a: 3", edited: "a: 3, b: 2"},
		{name: "a key that is no block does not count", old: "schema: 2", edited: "schema: 2\nnotes: x"},
		{name: "the bundle's schema counts for all", old: "schema: 2", edited: "schema: 3", want: selectors},
		{
			name:   "a value of the base counts unless the one variant overrides it",
			old:    "a: 1",
			edited: "a: 0",
			want:   []string{"", "base", "override_x*", "zip_override_z[1]"},
		},
		{
			name:   "a block counts for the patterns that match it",
			old:    "a: 4",
			edited: "a: 0",
			want:   []string{"", "override_x*"},
		},
		{name: "and not for others", old: "a: 5", edited: "a: 0", want: []string{""}},
		{name: "a block may be added", old: "override_y", edited: "override_x3: { a: 0 }\noverride_y"},
		{name: "but not removed", old: "override_x2: { a: 4 }\n", want: []string{"", "override_x*"}},
		{name: "a zip block may grow", old: "[6, 7]", edited: "[6, 7, 8]"},
		{
			name:   "growing at the start moves an index",
			old:    "[6, 7]",
			edited: "[8, 6, 7]",
			want:   []string{"zip_override_z[1]"},
		},
		{name: "it may not lose a variant", old: "[6, 7]", edited: "[8, 7]", want: []string{""}},
		{name: "a bundle differs from a plain file", old: "base:", edited: "other:", want: []string{""}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := cacheOf(bundle)
			after := cacheOf(strings.Replace(bundle, test.old, test.edited, 1))
			var got []string
			for _, selector := range selectors {
				if after.Differs(name+":"+selector, before) {
					got = append(got, selector)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("selectors that differ (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTwoFilesDifferByValue(t *testing.T) {
	tests := []struct {
		name          string
		before, after string
		selector      string
		want          bool
	}{
		{name: "style does not count", before: "a: [1, 2]", after: "a:\n- 1\n- 2"},
		{name: "the order of a list counts", before: "a: [1, 2]", after: "a: [2, 1]", want: true},
		{name: "which key has which value counts", before: "{ a: 1, b: 2 }", after: "{ a: 2, b: 1 }", want: true},
		{name: "an empty list is no empty mapping", before: "a: []", after: "a: {}", want: true},
		{name: "a null is not absent", before: "{ a: 1, b: null }", after: "{ a: 1 }", want: true},
		{
			name:     "a variant's own schema hides its bundle's",
			before:   "{ schema: 1, base: { schema: 2 } }",
			after:    "{ schema: 3, base: { schema: 2 } }",
			selector: "base",
		},
		{
			name:     "a variant that is new ran no point",
			before:   "{ base: {} }",
			after:    "{ base: {}, override_x: { a: 1 } }",
			selector: "override_x",
		},
		{
			name:     "a block whose name has a wildcard stands only for itself",
			before:   "{ base: {}, 'override_?': {}, override_x: { a: 1 } }",
			after:    "{ base: {}, 'override_?': {}, override_x: { a: 2 } }",
			selector: "override_?",
		},
		{
			name:   "a zip block may not lose a variant that equals the base",
			before: "{ base: { a: 1 }, zip_override_z: { a: [1, 2] } }",
			after:  "{ base: { a: 1 }, zip_override_z: { a: [3, 2] } }",
			want:   true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := cacheOf(test.after).Differs(name+":"+test.selector, cacheOf(test.before)); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

// mappings draws small YAML mappings whose keys and values often coincide.
func mappings(depth int) *rapid.Generator[string] {
	values := rapid.SampledFrom([]string{"1", "2", "null", "[1]", "[1, 2]", "[2, null, 1]", "[{ a: 1 }, { b: 2 }]"})
	if depth > 0 {
		values = rapid.OneOf(values, mappings(depth-1))
	}
	return rapid.Custom(func(t *rapid.T) string {
		var members []string
		for _, key := range []string{"a", "b"} {
			if rapid.Bool().Draw(t, "has "+key) {
				members = append(members, key+": "+values.Draw(t, key))
			}
		}
		return "{ " + strings.Join(members, ", ") + " }"
	})
}

// Digests are worked out without walking the variant, and must agree with such a walk.
func TestAVariantEqualsItsValueWrittenOut(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		base := mappings(2).Draw(t, "base")
		block := mappings(2).Draw(t, "block")
		const form = "base: { v: %s }\noverride_x: { v: %s }\nzip_override_x: { v: %s, n: [0, 0, 0] }"
		text := fmt.Sprintf(form, base, block, block)
		other := fmt.Sprintf(form, mappings(2).Draw(t, "other base"), block, block)
		for _, selector := range []string{"override_x", "zip_override_x[0]", "zip_override_x[1]", "zip_override_x[2]"} {
			value := plain(variantOf(t, text, selector).Node)
			ref := name + ":" + selector

			asBase := strings.ReplaceAll(testutil.JSON(t, value), `"`, " ")
			asBase = "base: " + strings.ReplaceAll(asBase, " :", ": ")
			if cacheOf(asBase+"\noverride_x: {}\nzip_override_x: { n: [0, 0, 0] }").Differs(ref, cacheOf(text)) {
				t.Fatalf("%s differs from %s", selector, asBase)
			}

			want := !cmp.Equal(value, plain(variantOf(t, other, selector).Node))
			if got := cacheOf(other).Differs(ref, cacheOf(text)); got != want {
				t.Fatalf("%s: got %t, want %t", selector, got, want)
			}
		}
	})
}

func BenchmarkDiffers(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var base, blocks, shortLists, list strings.Builder
		refs := []string{name}
		for i := range size {
			fmt.Fprintf(&base, "  k%d: %d\n", i, i)
			fmt.Fprintf(&blocks, "override_%d_x: { a: %d }\n", i, i)
			fmt.Fprintf(&shortLists, "  c%d: [1, 2]\n", i)
			fmt.Fprintf(&list, "  - %d\n", i)
			refs = append(refs,
				fmt.Sprintf("%s:override_%d_x", name, i),
				fmt.Sprintf("%s:override_%d_*", name, i),
				fmt.Sprintf("%s:zip_override_z[%d]", name, i),
			)
		}
		text := fmt.Sprintf("base:\n%s%szip_override_z:\n%s  a:\n%s", &base, &blocks, &shortLists, &list)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				before := cacheOf(text)
				after := cacheOf(text + "# a comment\n")
				for _, ref := range refs {
					if after.Differs(ref, before) {
						b.Fatalf("%s differs", ref)
					}
				}
			}
		})
	}
}
