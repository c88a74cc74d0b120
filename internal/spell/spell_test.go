package spell_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan/internal/spell"
	_ "github.com/sweepplan/sweepplan/internal/testutil" // for the flag -update
)

func TestHint(t *testing.T) {
	few := []string{"tp", "dp-attn", "conc-end", "conc-list"}
	tests := []struct {
		name  string
		word  string
		names []string
		want  string
	}{
		{name: "a swap is one edit", word: "pt", names: few, want: `did you mean "tp"?`},
		{name: "case costs nothing", word: "TP", names: few, want: `did you mean "tp"?`},
		{name: "an underscore costs nothing", word: "a_b_c", names: []string{"a-b-c"}, want: `did you mean "a-b-c"?`},
		{name: "a typo has one edit in three letters", word: "dp-ant", names: few, want: `did you mean "dp-attn"?`},
		{name: "more edits list the names", word: "dp-xx", names: few[:2], want: "use one of: tp, dp-attn"},
		{
			name:  "of equally near names the first wins",
			word:  "xp",
			names: []string{"tp", "pp"},
			want:  `did you mean "tp"?`,
		},
		{
			name:  "many names are not listed",
			word:  "the attn",
			names: slices.Repeat(few, 5),
			want:  `the nearest is "dp-attn"`,
		},
		{name: "with no names nothing fits", word: "tp", want: "remove it"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := spell.Hint(test.word, test.names); got != test.want {
				t.Errorf("Hint(%q) = %s, want %s", test.word, got, test.want)
			}
		})
	}
}

func TestAnIndexFindsTyposAtEitherEnd(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprintf("model-%03d-vllm", i))
	}
	index := spell.NewIndex(names)
	for _, want := range names {
		for _, word := range []string{want, "x" + want, want + "x"} {
			if got, typo := index.Nearest(word); got != want || !typo {
				t.Fatalf("Nearest(%q) = %q, %t; want %q, true", word, got, typo, want)
			}
		}
	}
}
