package report

import (
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestFit(t *testing.T) {
	tests := []struct {
		name string
		text string
		want string // in 5 columns
	}{
		{name: "text that just fits", text: "abcde", want: "abcde"},
		{name: "one letter more", text: "abcdef", want: "abcd…"},
		{name: "accents take no room", text: "e\u0301bcde", want: "e\u0301bcde"},
		{name: "Chinese takes two columns", text: "预填充", want: "预填…"},
		{name: "so does an emoji", text: "🚀🚀🚀", want: "🚀🚀…"},
		{name: "and a full-width sign", text: "！｠〿", want: "！｠…"},
		{name: "an arrow takes one", text: "→→→→→", want: "→→→→→"},
		{name: "an escape is shown", text: "\x1b[2J", want: "␛[2J"},
		{name: "a change of direction is replaced", text: "a\u202eb", want: "a\ufffdb"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "the text", fit(test.text, 5), test.want)
		})
	}
}

func TestTheWidthOfALetterAtTheEndsOfEachWideRange(t *testing.T) {
	tests := []struct {
		name   string
		letter rune
		want   int
	}{
		{name: "before Hangul", letter: 0x10ff, want: 1},
		{name: "the first of Hangul", letter: 0x1100, want: 2},
		{name: "the ideographic space", letter: 0x3000, want: 2},
		{name: "the ideographic full stop", letter: 0x3002, want: 2},
		{name: "after the ideographic signs", letter: 0x3040, want: 1},
		{name: "before the full-width forms", letter: 0xff00, want: 1},
		{name: "the first full-width form", letter: 0xff01, want: 2},
		{name: "the last full-width form", letter: 0xff60, want: 2},
		{name: "the first half-width form", letter: 0xff61, want: 1},
		{name: "before the emoji", letter: 0x1f2ff, want: 1},
		{name: "the first emoji", letter: 0x1f300, want: 2},
		{name: "the last emoji", letter: 0x1faff, want: 2},
		{name: "after the emoji", letter: 0x1fb00, want: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "columns", runeWidth(test.letter), test.want)
		})
	}
}
