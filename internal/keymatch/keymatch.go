// Package keymatch matches config keys against patterns.
package keymatch

import (
	"slices"
)

// An atom matches one character. A nil atom matches any run of them.
type atom func(rune) bool

func compile(pattern string, shell bool) (atoms []atom) {
	for rest := []rune(pattern); len(rest) > 0; rest = rest[1:] {
		switch c := rest[0]; {
		case c == '*':
			atoms = append(atoms, nil)
		case shell && c == '?':
			atoms = append(atoms, func(rune) bool { return true })
		case shell && c == '[' && setEnd(rest) > 0:
			end := setEnd(rest)
			atoms = append(atoms, set(rest[1:end]))
			rest = rest[end:]
		default:
			atoms = append(atoms, func(r rune) bool { return r == c })
		}
	}
	return atoms
}

// setEnd returns the index of the ] that closes the set, or 0. A ] that comes
// first is a member.
func setEnd(pattern []rune) int {
	first := 1
	if len(pattern) > 1 && pattern[1] == '!' {
		first++
	}
	for i := first + 1; i < len(pattern); i++ {
		if pattern[i] == ']' {
			return i
		}
	}
	return 0
}

func set(members []rune) atom {
	negated := members[0] == '!'
	if negated {
		members = members[1:]
	}
	return func(r rune) bool {
		for i := 0; i < len(members); i++ {
			low, high := members[i], members[i]
			if i+2 < len(members) && members[i+1] == '-' {
				high = members[i+2]
				i += 2
			}
			if low <= r && r <= high {
				return !negated
			}
		}
		return negated
	}
}

// match backtracks only to the latest star, which keeps it polynomial.
func match(atoms []atom, text []rune) bool {
	a, star, resume := 0, -1, 0
	for t := 0; t < len(text); {
		switch {
		case a < len(atoms) && atoms[a] == nil:
			star, resume = a, t
			a++
		case a < len(atoms) && atoms[a](text[t]):
			a, t = a+1, t+1
		case star >= 0:
			resume++
			a, t = star+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(atoms[a:], func(a atom) bool { return a != nil })
}
