package yamldoc

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// Text returns a scalar as it is written, so that 1.10 stays "1.10".
func (v Value) Text() string {
	hint := "quote the whole text"
	if v.IsMapping() {
		hint = `": " in unquoted text starts a mapping; quote the whole text`
	} else if !v.IsSet() {
		hint = `give it a value or remove it; quote text that starts with "#"`
	}
	if !v.is(scalar, "text", hint) {
		return ""
	}
	return v.node.text
}

// Name is [Value.Text] for text that must not be empty.
func (v Value) Name() string {
	s := v.Text()
	if s == "" && v.IsSet() {
		v.Invalid(v.label()+" must not be empty", "give it a value")
	}
	return s
}

// Each reads every one of values. The result is nil only if values is.
func Each[T any](values []Value, read func(Value) T) []T {
	if values == nil {
		return nil
	}
	out := make([]T, len(values))
	for i, v := range values {
		out[i] = read(v)
	}
	return out
}

// OneOf is [Value.Text] for text that must be among choices.
func (v Value) OneOf(choices ...string) string {
	s := v.Text()
	if v.IsSet() && !v.Bad() && !slices.Contains(choices, s) {
		v.Invalid(fmt.Sprintf("%s cannot be %s", v.label(), problem.Quote(s)), spell.Hint(s, choices))
		return ""
	}
	return s
}

// ParseBool reads the spellings of true and false that PyYAML knows.
func ParseBool(s string) (value, ok bool) {
	switch s {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// Bool returns true or false, quoted or not.
func (v Value) Bool() bool {
	const want, hint = "true or false", "write true or false"
	if !v.is(scalar, want, hint) {
		return false
	}
	b, ok := ParseBool(v.node.text)
	if !ok {
		v.wrong(want, hint)
	}
	return b
}

func (v Value) wrong(want, hint string) {
	v.Invalid(fmt.Sprintf("%s must be %s, not %s", v.label(), want, problem.Quote(v.node.text)), hint)
}

// isDecimal reports whether s is an integer that every YAML version reads alike.
func isDecimal(s string) bool {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s = s[1:]
	}
	return s == "0" || s != "" && s[0] >= '1' && s[0] <= '9' && strings.Trim(s, "0123456789_") == ""
}

// Int returns a plain decimal integer from least to 2^31-1, quoted or not.
func (v Value) Int(least int) int {
	const want, hint = "a whole number", "write it in decimal digits, with no leading zero or fraction"
	if !v.is(scalar, want, hint) {
		return 0
	}
	if !isDecimal(v.node.text) {
		v.wrong(want, hint)
		return 0
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(v.node.text, "_", ""), 10, 32)
	if err != nil || int(n) < least {
		v.wrong(fmt.Sprintf("from %d to %d", least, math.MaxInt32), "use a number in that range")
		return 0
	}
	return int(n)
}

var fraction = regexp.MustCompile(`^[-+]?((0|[1-9][\d_]*)(\.[\d_]*)?|\.\d[\d_]*)([eE][-+]?\d\d?)?$`)

// Decimal returns a number exactly as it is written, or nil.
func (v Value) Decimal() *big.Rat {
	const want, hint = "a number", "write it like 0.75"
	if !v.is(scalar, want, hint) {
		return nil
	}
	const longest = 100 // exact arithmetic gets slow on numbers without end
	if len(v.node.text) <= longest && fraction.MatchString(v.node.text) {
		if r, ok := new(big.Rat).SetString(strings.ReplaceAll(v.node.text, "_", "")); ok {
			return r
		}
	}
	v.wrong(want, hint)
	return nil
}

// The unquoted forms that PyYAML reads as a float, and as any other number.
var (
	float       = regexp.MustCompile(`^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$`)
	otherNumber = regexp.MustCompile(`^[-+]?(0[\d_]+|0x[\da-fA-F_]+|0b[01_]+|\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?|\.(inf|Inf|INF|nan|NaN|NAN))$`)
)

// JSON returns a value whose type no field settles, typed as PyYAML types it.
func (v Value) JSON() canonjson.Value { return v.json(0) }

func (v Value) json(depth int) canonjson.Value {
	switch {
	case !v.IsSet() || v.Bad():
		return canonjson.Null
	case depth == limit.Nesting/2: // aliases can nest deeper than the text does
		v.Invalid(v.label()+" is nested too deeply", "flatten it")
		return canonjson.Null
	case v.IsList():
		return canonjson.Array(Each(v.List(), func(item Value) canonjson.Value { return item.json(depth + 1) }))
	case v.IsMapping():
		var o canonjson.Object
		for _, p := range v.Pairs() {
			o.Add(p.Key, p.json(depth+1))
		}
		return o
	case !v.node.plain:
		return canonjson.String(v.node.text)
	}
	text := v.node.text
	digits := strings.TrimPrefix(strings.ReplaceAll(text, "_", ""), "+")
	if b, ok := ParseBool(text); ok {
		return canonjson.Bool(b)
	}
	if digits == "-0" {
		return canonjson.Int(0)
	}
	if isDecimal(text) {
		return canonjson.Raw(digits)
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && float.MatchString(text) {
		return canonjson.Float(f)
	}
	if float.MatchString(text) || otherNumber.MatchString(text) {
		v.wrong("a plain decimal number", "write it in decimal, or quote it to make it text")
	}
	return canonjson.String(text)
}

// Digest returns a text that is equal for values that differ only in quoting
// and layout. It reports nothing.
func (v Value) Digest() string { return string(v.node.appendDigest(nil)) }

func (n *node) appendDigest(dst []byte) []byte {
	if n == nil || n.isNull() {
		return append(dst, '~')
	}
	dst = strconv.AppendQuote(append(dst, '0'+byte(n.kind)), n.text)
	for _, child := range n.children {
		dst = child.appendDigest(dst)
	}
	return append(dst, ';')
}
