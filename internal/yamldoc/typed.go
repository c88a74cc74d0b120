package yamldoc

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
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
		v.Invalid(fmt.Sprintf("%s cannot be %s", v.label(), english.Quote(s)), spell.Hint(s, choices))
		return ""
	}
	return s
}

// ParseBool reads what pydantic takes for true or false: PyYAML's words and
// their like in any case, and the numbers 1 and 0.
func ParseBool(s string) (value, ok bool) {
	switch strings.ToLower(s) {
	case "true", "yes", "on", "t", "y":
		return true, true
	case "false", "no", "off", "f", "n":
		return false, true
	}
	n, ok := wholeNumber(s)
	return n == 1, ok && (n == 0 || n == 1)
}

// Bool returns true or false, quoted or not.
func (v Value) Bool() bool {
	const want = "true or false"
	const hint = "write true or false"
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
	v.Invalid(fmt.Sprintf("%s must be %s, not %s", v.label(), want, english.Quote(v.node.text)), hint)
}

// isDecimal reports whether s is an integer that every YAML version reads alike.
func isDecimal(s string) bool {
	_, s = cutSign(s)
	return s == "0" || isDigits(s) && s[0] != '0'
}

// wholeNumber reads a decimal integer, or a decimal float with no fraction.
// It is exact for every number that an int32 holds.
func wholeNumber(s string) (x float64, ok bool) {
	whole, _, hasPoint := strings.Cut(s, ".")
	if !isDecimal(whole) && (whole != "" || !hasPoint) || hasPoint && resolveNumber(s) == nil {
		return 0, false
	}
	x, err := strconv.ParseFloat(withoutUnderscores(s), 64)
	return x, x == math.Trunc(x) && !errors.Is(err, strconv.ErrSyntax)
}

// Int returns a whole decimal number from least to 2^31-1, quoted or not. As in
// pydantic, 8.0 is 8.
func (v Value) Int(least int) int {
	const want = "a whole number"
	const hint = "write it in decimal digits, with no leading zero or fraction"
	if !v.is(scalar, want, hint) {
		return 0
	}
	switch n, ok := wholeNumber(strings.TrimSpace(v.node.text)); {
	case !ok:
		v.wrong(want, hint)
	case n < float64(least) || n > math.MaxInt32:
		v.wrong(fmt.Sprintf("from %d to %d", least, math.MaxInt32), "use a number in that range")
	default:
		return int(n)
	}
	return 0
}

// isFraction reports whether s is a decimal number, with at most two digits of exponent.
func isFraction(s string) bool {
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		_, exponent := cutSign(s[i+1:])
		if len(exponent) > 2 || !isDigits(exponent) || strings.Contains(exponent, "_") {
			return false
		}
		s = s[:i]
	}
	whole, fraction, _ := strings.Cut(s, ".")
	_, digits := cutSign(whole)
	return isDecimal(whole) && consistsOf(fraction, decimalDigits) || digits == "" && isDigits(fraction)
}

// Decimal returns a number exactly as it is written, or nil.
func (v Value) Decimal() *big.Rat {
	const want = "a number"
	const hint = "write it like 0.75"
	if !v.is(scalar, want, hint) {
		return nil
	}
	const longest = 100 // exact arithmetic gets slow on numbers without end
	if len(v.node.text) <= longest && isFraction(v.node.text) {
		if r, ok := new(big.Rat).SetString(withoutUnderscores(v.node.text)); ok {
			return r
		}
	}
	v.wrong(want, hint)
	return nil
}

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
	value := v.node.resolve()
	_, unsigned := cutSign(text)
	_, isFloat := value.(canonjson.Float)
	switch {
	case unsigned == "0" || isFloat && !strings.Contains(text, ":"):
		return value
	case isDecimal(text):
		return canonjson.Raw(strings.TrimPrefix(withoutUnderscores(text), "+"))
	case isDigits(unsigned) || resolveNumber(text) != nil:
		v.wrong("a plain decimal number", "write it in decimal, or quote it to make it text")
		return canonjson.String(text)
	}
	return value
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
