package yamldoc_test

import (
	"fmt"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func root(text string) yamldoc.Value { return yamldoc.OpenForeign("f", []byte(text)).Root() }

func TestInAForeignFileTheLastKeyWins(t *testing.T) {
	f := yamldoc.OpenForeign("f", []byte("a: 1\nb: {x: 1, x: 2, y: [16], y: [0x10]}\na: 2\nc: {<<: {p: 1, q: 1}, <<: {q: 2}}\n"))
	got := string(f.Root().JSON().Append(nil))
	testutil.Contains(t, got, `{"a":2,"b":{"x":2,`, `"c":{"p":1,"q":2}}`)
	testutil.Equal(t, "repeats", fmt.Sprint(f.Repeats()), "[{x f:2:11 f:2:5} {a f:3:1 f:1:1}]")
}

func TestAForeignFileMayHoldWhatOursMayNot(t *testing.T) {
	f := yamldoc.OpenForeign("f", []byte("\u00a0a: !!binary aGk=\nb:\u00a0c: &d:e"))
	testutil.Equal(t, "value", string(f.Root().JSON().Append(nil)), `{"b:\u00a0c":":e","\u00a0a":"aGk="}`)
	testutil.NoError(t, f.Errors().Err())
}

func TestScalarsAreTypedAsInPyYAML(t *testing.T) {
	for text, want := range map[string]string{
		"~": "null", "'~'": `"~"`, "On": "true", "y": `"y"`, "2026-01-02": `"2026-01-02"`,
		"0": "0", "-0": "0", "+1_000": "1000", "010": "8", "048": `"048"`, "-0x1F": "-31", "0b11": "3", "0o7": `"0o7"`,
		"4:00:00": "14400", "04:00:00": `"04:00:00"`, "1:60": `"1:60"`, "-01:30.5": "-90.5",
		"99999999999999999999": "99999999999999999999",
		"1.":                   "1.0", ".5": "0.5", "-.5": `"-.5"`, "1e3": `"1e3"`, "1.0e3": `"1.0e3"`, "1.0e+3": "1000.0", "1.2.3": `"1.2.3"`,
		"-.inf": "-Infinity", "1.0e+999": "Infinity", ".NaN": "NaN", "-.nan": `"-.nan"`, ".": `"."`,
	} {
		testutil.Equal(t, text, string(root("a: "+text).Lookup("a").Scalar().Append(nil)), want)
	}
	testutil.Equal(t, "a list", root("[]").Scalar(), nil)
	testutil.Equal(t, "null and absent", []bool{root("a:").Lookup("a").IsNull(), root("a:").Lookup("b").IsNull()}, []bool{true, false})
}

func TestSameIgnoresOnlyLayout(t *testing.T) {
	for other, want := range map[string]bool{
		"# c\na:\n  - 1\n  - \"x\"\nb: 2": true,
		"{a: [1, x], b: 2}":               false,
		"{b: 2, a: [1, 'x']}":             false,
		"{a: [1, 'x'], b: 2.0}":           false,
	} {
		testutil.Equal(t, other, root("{a: [1, 'x'], b: 2}").Same(root(other)), want)
	}
}

func TestRawLinesKeepTheirBreaks(t *testing.T) {
	got := yamldoc.RawLines([]byte("\ufeffa\r\nb\rc\n\né\u0085e\u2028f\u2029g"))
	testutil.Equal(t, "lines", fmt.Sprintf("%q", got), `["a\r\n" "b\r" "c\n" "\n" "é\u0085" "e\u2028" "f\u2029" "g"]`)
}
