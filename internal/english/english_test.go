package english_test

import (
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestWording(t *testing.T) {
	longest := strings.Repeat("é", 80)
	tests := []struct{ name, got, want string }{
		{name: "a line break is escaped", got: english.Quote("a\nb"), want: `"a\nb"`},
		{name: "80 characters are quoted whole", got: english.Quote(longest), want: `"` + longest + `"`},
		{name: "more are cut", got: english.Quote(longest + "x"), want: `"` + longest + `"…`},
		{name: "three digits have no comma", got: english.Number(999), want: "999"},
		{name: "every three digits have one", got: english.Number(1234567), want: "1,234,567"},
		{name: "none follows a sign", got: english.Number(-123456), want: "-123,456"},
		{name: "one is singular", got: english.Count(1, "entry"), want: "1 entry"},
		{name: "zero is plural", got: english.Count(0, "key"), want: "0 keys"},
		{name: "ry becomes ries", got: english.Count(1000, "entry"), want: "1,000 entries"},
		{name: "a list has commas only between numbers", got: english.Ints([]int{4, 1024}), want: "4, 1024"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "text", test.got, test.want)
		})
	}
}
