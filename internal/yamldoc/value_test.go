package yamldoc_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func root(text string) yamldoc.Value { return yamldoc.Open("f", []byte(text)).Root() }

// In the tables of scalars, texts holds several with spaces between them.

func TestScalarsAreTypedAsInPyYAML(t *testing.T) {
	tests := []struct{ name, texts, want string }{
		{name: "nulls", texts: "~ null Null NULL", want: "null null null null"},
		{name: "bools", texts: "On NO", want: "true false"},
		{name: "quotes make text", texts: "'~' 'on' '1'", want: `"~" "on" "1"`},
		{name: "integers", texts: "0 -0 +1_000 90", want: "0 0 1000 90"},
		{name: "an integer has no bound", texts: "99999999999999999999", want: "99999999999999999999"},
		{name: "up to Python's 4,300 digits", texts: strings.Repeat("9", 4300), want: strings.Repeat("9", 4300)},
		{name: "an exponent may follow the point", texts: "1.e+1", want: "10.0"},
		{name: "other bases", texts: "010 -0x1F 0b11", want: "8 -31 3"},
		{name: "base 60", texts: "4:00:00 1:59 1:5 -01:30.5", want: "14400 119 65 -90.5"},
		{name: "floats", texts: "1. .5 1.0e+3 -2.5E-1", want: "1.0 0.5 1000.0 -0.25"},
		{name: "infinity", texts: "-.inf +.Inf .INF 1.0e+999", want: "-Infinity Infinity Infinity Infinity"},
		{name: "not a number", texts: ".nan .NaN .NAN", want: "NaN NaN NaN"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for text := range strings.FieldsSeq(test.texts) {
				got = append(got, string(root(text).Scalar().Append(nil)))
			}
			testutil.Same(t, "values", got, strings.Fields(test.want))
		})
	}
}

func TestWhatOnlyLooksTypedIsText(t *testing.T) {
	tests := []struct{ name, texts string }{
		{name: "a letter and a date", texts: "y 2026-01-02"},
		{name: "wrong digits for the base", texts: "048 0o7 0xg 0x-1 0b2 0b-1 0x _1"},
		{name: "more digits than Python reads", texts: strings.Repeat("9", 4301)},
		{name: "times", texts: "04:00:00 1:60 1:005 1:x 1x:00 1:00.x 1:00.0e+1"},
		{name: "an exponent without its point, sign or digits", texts: "1e3 1.0e3 1.0e+ 1.0e+x"},
		{name: "a point in the wrong place", texts: "-.5 1.2.3 -.nan . ._ 1x.5 +"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for text := range strings.FieldsSeq(test.texts) {
				testutil.Same(t, text, string(root(text).Scalar().Append(nil)), `"`+text+`"`)
			}
		})
	}
}

func TestInt(t *testing.T) {
	tests := []struct {
		name, texts string
		want        int
		wantBad     bool
	}{
		{name: "quotes and a zero fraction do not matter", texts: "8 +8 8.0 8. '8.00' .8e+1", want: 8},
		{name: "an exponent and underscores are read", texts: "1.6e+1 1_6 1_6.0", want: 16},
		{name: "the least is allowed", texts: "0 0.0 -0", want: 0},
		{name: "the greatest is allowed", texts: "2147483647", want: 1<<31 - 1},
		{name: "a number out of range is refused", texts: "-1 -1.0 2147483648 3.0e+9 .inf", wantBad: true},
		{name: "a fraction is refused", texts: "1.5", wantBad: true},
		{name: "another base is refused", texts: "048 01 01.0 0x10 1:00", wantBad: true},
		{name: "what is no number is refused", texts: "y 1e3 1.0e3 '' []", wantBad: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for text := range strings.FieldsSeq(test.texts) {
				v := root(text)
				testutil.Same(t, text, v.Int(0), test.want)
				testutil.Same(t, text+" is bad", v.Bad(), test.wantBad)
			}
		})
	}
}

func TestBool(t *testing.T) {
	tests := []struct {
		name, texts   string
		want, wantBad bool
	}{
		{name: "words for true", texts: "y T 'tRue' yes on", want: true},
		{name: "words for false", texts: "n F false no off"},
		{name: "one is true", texts: "1 '1' 1.0", want: true},
		{name: "zero is false", texts: "0 0.0"},
		{name: "other numbers are refused", texts: "2 -1.0 1.5 01 0x1 .inf", wantBad: true},
		{name: "other values are refused", texts: "maybe '' []", wantBad: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for text := range strings.FieldsSeq(test.texts) {
				v := root(text)
				testutil.Same(t, text, v.Bool(), test.want)
				testutil.Same(t, text+" is bad", v.Bad(), test.wantBad)
			}
		})
	}
}

func TestDecimal(t *testing.T) {
	tests := []struct {
		name, texts string
		want        string // This is empty if the texts are refused.
	}{
		{name: "a half in every spelling", texts: "0.5 .5 +0.50 '0.5' 5e-1 5.0E-01 0.5_0", want: "1/2"},
		{name: "a whole number", texts: "10 10. 1e1 1_0", want: "10/1"},
		{name: "a long exponent is refused", texts: "1e100 1e1_ 1e 1ex"},
		{name: "100 characters are read", texts: "1." + strings.Repeat("0", 98), want: "1/1"},
		{name: "more are refused", texts: "1." + strings.Repeat("0", 99)},
		{name: "another notation is refused", texts: "1/2 0x1 010 0.x . e1 .inf []"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for text := range strings.FieldsSeq(test.texts) {
				v := root(text)
				got := ""
				if fraction := v.Decimal(); fraction != nil {
					got = fraction.String()
				}
				testutil.Same(t, text, got, test.want)
				testutil.Same(t, text+" is bad", v.Bad(), test.want == "")
			}
		})
	}
}

func TestSameAndDigest(t *testing.T) {
	const text = "{a: [1, 'x'], b: ~}"
	tests := []struct {
		name, other              string
		wantSame, wantSameDigest bool
	}{
		{name: "layout does not count", other: "# c\na:\n  - 1\n  - \"x\"\nb: ~", wantSame: true, wantSameDigest: true},
		{name: "quotes count only for Same", other: "{a: [1, x], b: ~}", wantSameDigest: true},
		{name: "so does the spelling of null", other: "{a: [1, 'x'], b: null}", wantSameDigest: true},
		{name: "the order of keys counts", other: "{b: ~, a: [1, 'x']}"},
		{name: "the spelling of a number counts", other: "{a: [1.0, 'x'], b: ~}"},
		{name: "the kind of a collection counts", other: "{a: {1: 'x'}, b: ~}"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "Same", root(text).Same(root(test.other)), test.wantSame)
			testutil.Same(t, "equal digests", root(text).Digest() == root(test.other).Digest(), test.wantSameDigest)
		})
	}
}

func TestAbsentIsNotNull(t *testing.T) {
	null := root("a:").Lookup("a")
	absent := root("a:").Lookup("b")
	testutil.Same(t, "null is null", null.IsNull(), true)
	testutil.Same(t, "absent is null", absent.IsNull(), false)
	testutil.Same(t, "absent is the same as null", absent.Same(null), false)
	testutil.Same(t, "absent is the same as absent", absent.Same(absent), true)
	testutil.Same(t, "the digest of absent", absent.Digest(), null.Digest())
	testutil.Same(t, "absent has errors", absent.HasErrors(), false)
	testutil.Same(t, "absent as a scalar", absent.Scalar(), nil)
	testutil.Same(t, "a list as a scalar", root("[]").Scalar(), nil)
}

func TestWhatIsBrokenIsTheSameAsNothing(t *testing.T) {
	testutil.Same(t, "Same", root("[").Same(root("[")), false)
	testutil.Same(t, "null is the same as absent", root("~").Same(yamldoc.Value{}), false)
}

func TestAt(t *testing.T) {
	tests := []struct{ name, path, want string }{
		{name: "the first item", path: "a 0", want: "x"},
		{name: "a key of the last item", path: "a 1 b", want: "y"},
		{name: "an index after the end", path: "a 2"},
		{name: "an index before the start", path: "a -1"},
		{name: "a key of a list", path: "a b"},
		{name: "a key of what is absent", path: "c b"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "text", root("a: [x, {b: y}]").At(strings.Fields(test.path)...).Text(), test.want)
		})
	}
}

func TestMessagesNameTheValue(t *testing.T) {
	type value = yamldoc.Value
	text := func(v value) { v.Lookup("a").Text() }
	firstPair := func(v value) value { return v.Pairs()[0].Value }
	tests := []struct {
		name, text string
		read       func(value)
		want       string // This is how the one error starts, or empty if there is none.
	}{
		{name: "null stands for an absent field", text: "a:", read: text},
		{
			name: "what is absent is not reported",
			text: "a: 1",
			read: func(v value) { v.Lookup("b").Invalid("b is wrong", "mend it") },
		},
		{name: "a list for text", text: "a: []", read: text, want: "f:1:4: a must be text, not a list (quote the"},
		{name: "a mapping for text", text: "a: {}", read: text, want: `f:1:4: a must be text, not a mapping (": "`},
		{name: "an alias is reported where it is used", text: "b: &b []\na:  *b", read: text, want: "f:2:5: a must"},
		{
			name: "the user's key is quoted, and needs a value",
			text: "a: ~",
			read: func(v value) { firstPair(v).Text() },
			want: `f:1:4: "a" must be text, not empty (give it a value`,
		},
		{
			name: "an item needs a value",
			text: "a: [~]",
			read: func(v value) { firstPair(v).List()[0].Text() },
			want: `f:1:5: an item of "a" must be text, not empty`,
		},
		{
			name: "so does an item on a path",
			text: "a: [~]",
			read: func(v value) { v.At("a", "0").Text() },
			want: "f:1:5: an item of a must be text, not empty",
		},
		{
			name: "a new name replaces the whole label",
			text: "a: [x]",
			read: func(v value) { firstPair(v).List()[0].Named("b").List() },
			want: `f:1:5: b must be a list, not "x"`,
		},
		{
			name: "an empty name",
			text: "''",
			read: func(v value) { v.Name() },
			want: "f:1:1: the file must not be empty",
		},
		{
			name: "an empty list",
			text: "[]",
			read: func(v value) { v.NonEmptyList() },
			want: "f:1:1: the file must not be empty",
		},
		{name: "a null list", text: "~", read: func(v value) { v.NonEmptyList() }},
		{name: "a null choice", text: "~", read: func(v value) { v.OneOf("on") }},
		{
			name: "a misspelt choice",
			text: "no",
			read: func(v value) { v.OneOf("on") },
			want: `f:1:1: the file cannot be "no" (did you mean "on"?)`,
		},
		{name: "the deepest free value", text: nested(limit.Nesting / 2), read: func(v value) { v.JSON() }},
		{
			name: "a free value that is deeper",
			text: "a: " + nested(limit.Nesting/2),
			read: func(v value) { v.JSON() },
			want: `f:1:53: an item of "a" is nested too deeply`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(test.text))
			test.read(f.Root())
			got := f.Errors().Error()
			if len(f.Errors()) != min(1, len(test.want)) || !strings.HasPrefix(got, test.want) {
				t.Errorf("got errors %q, want %q", got, test.want)
			}
		})
	}
}

func TestFieldsGiveOneErrorForEachMistake(t *testing.T) {
	unknown := []diag.Code{diag.UnknownField}
	missing := []diag.Code{diag.MissingField}
	tests := []struct {
		name, text string
		want       []diag.Code
		says       string
	}{
		{name: "an underscore may stand for a dash", text: "{conc_end: 1, image: a}"},
		{
			name: "but not beside it",
			text: "{conc_end: 1, conc-end: 1, image: a}",
			want: []diag.Code{diag.DuplicateKey},
			says: `f:1:2: "conc-end" is also defined at f:1:15`,
		},
		{name: "absent fields are named together", text: "{}", want: missing, says: "lacks conc-end, image"},
		{
			name: "a null field has no value",
			text: "{conc-end: 1, image: }",
			want: missing,
			says: "f:1:15: image has no",
		},
		{name: "a misspelt field is not missing", text: "{conc-end: 1, imgae: a}", want: unknown, says: `"image"?`},
		{name: "nor is one without its space", text: "{conc-end: 1, image:a}", want: unknown, says: "put a space"},
		{
			name: "an unknown field stands for no other",
			text: "{conc-end: 1, x_y: a}",
			want: []diag.Code{diag.UnknownField, diag.MissingField},
			says: `f:1:15: unknown field "x_y" in the file`,
		},
		{name: "a failed merge may have had the fields", text: "{<<: a}", want: []diag.Code{diag.Syntax}},
		{name: "so may a broken line", text: "image: a\nx y: z: 1", want: []diag.Code{diag.Syntax}},
		{name: "a list has no fields to miss", text: "[a]", want: []diag.Code{diag.InvalidValue}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(test.text))
			v := f.Root()
			v.AllowUnderscores("conc-end")
			v.Fields("conc-end", "image").Require("conc-end", "image")
			testutil.Same(t, "codes", testutil.Codes(f.Errors()), test.want)
			testutil.Contains(t, f.Errors().Error(), test.says)
		})
	}
}
