package canonjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/limit"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

// Each want is what Python's json.dumps gives with sorted keys and no spaces.
func TestCanonicalForm(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{
			name: "keys are sorted by code point, at every level",
			text: `{"b": 1, "a": [true, null, {"y": false, "x": 0}], "é": {}, "Z": []}`,
			want: `{"Z":[],"a":[true,null,{"x":0,"y":false}],"b":1,"\u00e9":{}}`,
		},
		{
			name: "everything outside ASCII is escaped, and HTML is not",
			text: `"a&b <é> 预 🚀 \"q\" \\ \/"`,
			want: `"a&b <\u00e9> \u9884 \ud83d\ude80 \"q\" \\ /"`,
		},
		{
			name: "control characters have short or lower-case escapes",
			text: `"\b\f\n\r\t\u0000\u001F \u007e\u007f\\ud800"`,
			want: `"\b\f\n\r\t\u0000\u001f ~\u007f\\ud800"`,
		},
		{
			name: "floats get an exponent below 1e-4 and from 1e16",
			text: `[1.0, 1e2, 0.00009, 0.0001, 1E15, 1e16, 1.10, 0.0]`,
			want: `[1.0,100.0,9e-05,0.0001,1000000000000000.0,1e+16,1.1,0.0]`,
		},
		{
			name: "integers keep every digit",
			text: `[-0, -0.0, -7, -123456789012345678901234567890]`,
			want: `[0,-0.0,-7,-123456789012345678901234567890]`,
		},
		{name: "white space is dropped", text: " 12\r\n", want: `12`},
		{name: "the empty string stays", text: `""`, want: `""`},
		{name: "nesting may reach the limit", text: nested(limit.Nesting), want: nested(limit.Nesting)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			value, err := canonjson.Parse([]byte(test.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := string(value.Append(nil)); got != test.want {
				t.Errorf("Parse gave %s, want %s", got, test.want)
			}
			got, err := canonjson.Canonical([]byte(test.text))
			if err != nil || string(got) != test.want {
				t.Errorf("Canonical gave %s, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestTextThatCannotBeWrittenBackIsRefused(t *testing.T) {
	tests := []struct{ name, text string }{
		{name: "no text", text: ``},
		{name: "one quotation mark", text: `"`},
		{name: "two strings", text: `"a" "b"`},
		{name: "a string that is cut short", text: `"ab`},
		{name: "a colon after digits", text: `1:`},
		{name: "a leading zero", text: `01`},
		{name: "an array that is cut short", text: `[1,`},
		{name: "a comma before the end", text: `[1,]`},
		{name: "an object that is cut short", text: `{"a":1`},
		{name: "a second value", text: `{} {}`},
		{name: "a repeated key", text: `{"a": 1, "a": 2}`},
		{name: "half a surrogate pair", text: `"\ud800"`},
		{name: "a float out of range", text: `[1e999]`},
		{name: "bytes that are not UTF-8", text: "\"\xe9\""},
		{name: "nesting past the limit", text: nested(limit.Nesting + 1)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if value, err := canonjson.Parse([]byte(test.text)); err == nil {
				t.Errorf("Parse gave %v", value)
			}
			if text, err := canonjson.Canonical([]byte(test.text)); err == nil {
				t.Errorf("Canonical gave %s", text)
			}
		})
	}
}

func TestFieldsStaySorted(t *testing.T) {
	fields, err := canonjson.Split([]byte(`{"d": [1, 2.50], "b": "é", "f": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	fields = fields.With("a", []byte("1")).With("e", []byte("2")).With("g", []byte("3")).With("f", []byte("4"))
	fields = fields.Without("e").Without("c")
	const want = `{"a":1,"b":"\u00e9","d":[1,2.5],"f":4,"g":3}`
	if got := string(fields.Append(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := fields.Get("c"); got != nil {
		t.Errorf("an absent field is %s", got)
	}
	if _, err := canonjson.Split([]byte(`[]`)); err == nil {
		t.Error("an array was split")
	}
}

// FuzzCanonical holds that the canonical form has the value of its text, and that
// both ways to reach it agree.
func FuzzCanonical(f *testing.F) {
	f.Add(`{"a":[1,-0.5e+3,"\u00e9\n",{"b":null}],"c":true}`)
	f.Add(`"a\tb"`)
	f.Fuzz(func(t *testing.T, text string) {
		canonical, err := canonjson.Canonical([]byte(text))
		value, parseErr := canonjson.Parse([]byte(text))
		if (err == nil) != (parseErr == nil) {
			t.Fatalf("Canonical gave the error %v, and Parse %v", err, parseErr)
		}
		var want, got any
		if err != nil || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err := json.Unmarshal(canonical, &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if parsed := value.Append(nil); string(parsed) != string(canonical) {
			t.Errorf("Parse gave %s, and Canonical %s", parsed, canonical)
		}
	})
}
