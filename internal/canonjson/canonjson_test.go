package canonjson_test

import (
	"fmt"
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
