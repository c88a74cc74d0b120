package canonjson_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// Each want is what Python's json.dumps gives with sorted keys and no spaces.
func TestCanonicalForm(t *testing.T) {
	for in, want := range map[string]string{
		`{"b": 1, "a": [true, null], "é": {}, "Z": []}`:   `{"Z":[],"a":[true,null],"b":1,"\u00e9":{}}`,
		`"a&b <é> 预 🚀 \"q\" \\ \/"`:                       `"a&b <\u00e9> \u9884 \ud83d\ude80 \"q\" \\ /"`,
		`"\b\f\n\r\t\u0000\u001B\u007f\\ud800"`:           `"\b\f\n\r\t\u0000\u001b\u007f\\ud800"`,
		`[1.0, 1e2, 0.0000001, 0.0001, 1e15, 1e16, 1.10]`: `[1.0,100.0,1e-07,0.0001,1000000000000000.0,1e+16,1.1]`,
		`[-0, -0.0, 123456789012345678901234567890]`:      `[0,-0.0,123456789012345678901234567890]`,
		"\ufeff[]\r\n": `[]`,
	} {
		v, err := canonjson.Parse([]byte(in))
		testutil.NoError(t, err)
		testutil.Equal(t, in, string(v.Append(nil)), want)
	}
}

func TestParseRefusesWhatItWouldLose(t *testing.T) {
	for in, want := range map[string]string{
		``:                 "line 1, column 1: unexpected end",
		"[1,\n 2,]":        "line 2, column 4",
		`{} {}`:            "after top-level value",
		`{"a": 1, "a": 2}`: `key "a" is repeated`,
		`"\ud800"`:         "surrogate",
		`1e999`:            "out of range",
		"\"\xe9\"":         "not UTF-8",
		strings.Repeat("[", 200) + strings.Repeat("]", 200): "nesting",
	} {
		_, err := canonjson.Parse([]byte(in))
		testutil.Contains(t, fmt.Sprint(err), want)
	}
}

// FuzzParse holds the parser to the standard library's, which is laxer only in
// what could not be written back.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,"\u00e9\n",{"b":null}],"c":true}`, `[1,]`, `{"a" 1}`, `01`, `1.`, `-`, `"\u12"`, `[NaN]`, `{,}`, "\"a\tb\"", `[[]] `} {
		f.Add(seed)
	}
	lossy := regexp.MustCompile("repeated|surrogate|out of range|UTF-8|nesting")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimLeft(text, "\ufeff")
		v, err := canonjson.ParseText(text)
		if err != nil && lossy.MatchString(err.Error()) {
			return
		}
		_, skimErr := canonjson.Skim(text)
		testutil.Equal(t, "valid, parsed and skimmed", []bool{err == nil, skimErr == nil}, slices.Repeat([]bool{json.Valid([]byte(text))}, 2))
		var got, want any
		if err == nil && json.Unmarshal([]byte(text), &want) == nil {
			testutil.NoError(t, json.Unmarshal(v.Append(nil), &got))
			testutil.Equal(t, "the same value", reflect.DeepEqual(got, want), true)
		}
	})
}
