// Package keymatch matches names, such as config keys, against patterns.
//
// There are two kinds of pattern. In a changelog entry only * is special. On the
// command line and in a recipe's selector, ? and sets such as [48] are special
// too, as they are for Python's fnmatch. In both, * also matches a slash, and a
// backslash is an ordinary character.
package keymatch

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// path.Match gives a meaning to more characters than the star, and its star stops
// at a slash. So those characters are escaped, and a byte that is not valid in
// UTF-8, and therefore in no key, stands in for the slash.
const slashSubstitute = "\xff"

var starPatternEscaper = strings.NewReplacer(`\`, `\\`, "?", `\?`, "[", `\[`, "/", slashSubstitute)

// starMatcher returns the test for a pattern in which only * is special.
func starMatcher(pattern string) func(key string) bool {
	escaped := starPatternEscaper.Replace(pattern)
	return func(key string) bool {
		matched, _ := path.Match(escaped, strings.ReplaceAll(key, "/", slashSubstitute)) // it is well formed
		return matched
	}
}

// shellMatcher returns the test for a pattern as fnmatch reads it. path.Match
// would give other results here: it negates a set with ^ instead of !, and refuses
// a bracket that is not closed.
func shellMatcher(pattern string) func(key string) bool {
	var expression strings.Builder
	rest := []rune(pattern)
	for len(rest) > 0 {
		length := 1
		switch end := setEnd(rest); {
		case rest[0] == '*':
			expression.WriteString(".*")
		case rest[0] == '?':
			expression.WriteString(".")
		case end > 0:
			expression.WriteString(setExpression(rest[1:end]))
			length = end + 1
		default:
			expression.WriteString(regexp.QuoteMeta(string(rest[0])))
		}
		rest = rest[length:]
	}
	compiled, err := regexp.Compile(`(?s)^` + expression.String() + `$`)
	if err != nil {
		return func(string) bool { return false } // the pattern is too large to compile
	}
	return compiled.MatchString
}

// setEnd returns the index of the ] that closes a set at the start of pattern,
// or 0 if no set starts there. A ] that comes first in a set is a member.
func setEnd(pattern []rune) int {
	if pattern[0] != '[' {
		return 0
	}
	afterFirstMember := 2
	if len(pattern) > 1 && pattern[1] == '!' {
		afterFirstMember++
	}
	if afterFirstMember > len(pattern) {
		return 0
	}
	i := slices.Index(pattern[afterFirstMember:], ']')
	if i < 0 {
		return 0
	}
	return afterFirstMember + i
}

// setExpression returns the regular expression for the text between the brackets of a set.
func setExpression(members []rune) string {
	negated := members[0] == '!'
	if negated {
		members = members[1:]
	}
	var ranges strings.Builder
	for i := 0; i < len(members); i++ {
		low := members[i]
		if i+2 < len(members) && members[i+1] == '-' {
			i += 2
		}
		high := members[i]
		if low <= high { // a reversed range has no members
			fmt.Fprintf(&ranges, `\x{%x}-\x{%x}`, low, high)
		}
	}
	const noCharacter = `\P{Any}` // keeps a set with no members well formed
	if negated {
		return "[^" + noCharacter + ranges.String() + "]"
	}
	return "[" + noCharacter + ranges.String() + "]"
}
