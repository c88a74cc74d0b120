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
