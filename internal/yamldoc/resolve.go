package yamldoc

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// Scalar returns a scalar typed as PyYAML types it, or nil if v is absent or
// no scalar. A date stays a string. An integer beyond 64 bits is Raw, and so
// are Infinity, -Infinity and NaN. It reports nothing.
func (v Value) Scalar() canonjson.Value {
	if v.node == nil || v.node.kind != scalar {
		return nil
	}
	return v.node.resolve()
}

func (n *node) resolve() canonjson.Value {
	if n.isNull() {
		return canonjson.Null
	}
	if n.plain {
		if b, ok := resolveBool(n.text); ok {
			return canonjson.Bool(b)
		}
		if number := resolveNumber(n.text); number != nil {
			return number
		}
	}
	return canonjson.String(n.text)
}

func resolveBool(s string) (value, ok bool) {
	switch s {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

const decimalDigits = "0123456789_"

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func consistsOf(s, set string) bool { return strings.TrimLeft(s, set) == "" }

// isDigits reports whether s is a digit and then digits or underscores.
func isDigits(s string) bool { return s != "" && isDigit(s[0]) && consistsOf(s, decimalDigits) }

func withoutUnderscores(s string) string { return strings.ReplaceAll(s, "_", "") }

func cutSign(s string) (sign, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[:1], s[1:]
	}
	return "", s
}

// longestNumber bounds exact arithmetic, which gets slow on numbers without
// end. Python refuses decimal integers that are longer.
const longestNumber = 4300

// resolveNumber returns the number that text spells in YAML 1.1, or nil.
func resolveNumber(text string) canonjson.Value {
	sign, s := cutSign(text)
	switch {
	case s == "" || s[0] != '.' && !isDigit(s[0]) || len(s) > longestNumber:
		return nil
	case s == ".inf" || s == ".Inf" || s == ".INF":
		return signedFloat(sign, math.Inf(1))
	case text == ".nan" || text == ".NaN" || text == ".NAN":
		return canonjson.Raw("NaN")
	case strings.Contains(s, ":"):
		return resolveBase60(sign, s)
	case strings.Contains(s, "."):
		return resolveFloat(sign, s)
	case strings.HasPrefix(s, "0x") && consistsOf(s[2:], decimalDigits+"abcdefABCDEF"):
		return resolveInt(sign, s[2:], 16)
	case strings.HasPrefix(s, "0b") && consistsOf(s[2:], "01_"):
		return resolveInt(sign, s[2:], 2)
	case !isDigits(s):
		return nil
	case s[0] == '0':
		return resolveInt(sign, s, 8)
	}
	return resolveInt(sign, s, 10)
}

func resolveInt(sign, digits string, base int) canonjson.Value {
	digits = sign + withoutUnderscores(digits)
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return canonjson.Int(n)
	}
	if n, ok := new(big.Int).SetString(digits, base); ok {
		return canonjson.Raw(n.String())
	}
	return nil
}

// resolveFloat wants a point, and a sign in any exponent: 1e3 is text.
func resolveFloat(sign, s string) canonjson.Value {
	whole, fraction, _ := strings.Cut(s, ".")
	if i := strings.IndexAny(fraction, "eE"); i >= 0 {
		exponentSign, exponent := cutSign(fraction[i+1:])
		if exponentSign == "" || exponent == "" || !consistsOf(exponent, "0123456789") {
			return nil
		}
		fraction = fraction[:i]
	}
	if isDigits(whole) && consistsOf(fraction, decimalDigits) || sign+whole == "" && isDigits(fraction) {
		x, _ := strconv.ParseFloat(withoutUnderscores(s), 64) // infinite if out of range, as in Python
		return signedFloat(sign, x)
	}
	return nil
}

func signedFloat(sign string, x float64) canonjson.Value {
	switch {
	case math.IsInf(x, 0):
		return canonjson.Raw(strings.TrimPrefix(sign, "+") + "Infinity")
	case sign == "-":
		return canonjson.Float(-x)
	}
	return canonjson.Float(x)
}

// resolveBase60 reads what looks like a time: 4:00:00 is 14400.
func resolveBase60(sign, s string) canonjson.Value {
	whole, fraction, isFloat := strings.Cut(s, ".")
	places := strings.Split(whole, ":")
	if !isDigits(places[0]) || !consistsOf(fraction, decimalDigits) || !isFloat && s[0] == '0' {
		return nil
	}
	n, _ := new(big.Int).SetString(withoutUnderscores(places[0]), 10)
	for _, place := range places[1:] {
		digit, err := strconv.ParseUint(place, 10, 8)
		if err != nil || len(place) > 2 || digit >= 60 {
			return nil
		}
		n.Add(n.Mul(n, big.NewInt(60)), big.NewInt(int64(digit)))
	}
	if isFloat {
		return resolveFloat(sign, n.String()+"."+fraction)
	}
	return resolveInt(sign, n.String(), 10)
}
