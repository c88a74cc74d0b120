package spell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/testutil"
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
		{name: "a short word has one edit", word: "xy", names: few[:1], want: "use one of: tp"},
		{name: "five letters have one edit", word: "abcxy", names: []string{"abcde"}, want: "use one of: abcde"},
		{
			name:  "sixteen names are listed",
			word:  "xy",
			names: slices.Repeat(few[:1], 16),
			want:  "use one of: tp" + strings.Repeat(", tp", 15),
		},
		{name: "seventeen are not", word: "xy", names: slices.Repeat(few[:1], 17), want: `the nearest is "tp"`},
		{name: "with no names nothing fits", word: "tp", want: "remove it"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Same(t, "hint", spell.Hint(test.word, test.names), test.want)
		})
	}
}

func TestEachKindOfTypoIsOneEdit(t *testing.T) {
	tests := []struct {
		name, word string
		wantTypo   bool // The words are so short that a typo has one edit.
	}{
		{name: "a letter more at the start", word: "xabcd", wantTypo: true},
		{name: "a letter more at the end", word: "abcdx", wantTypo: true},
		{name: "a letter less at the start", word: "bcd", wantTypo: true},
		{name: "a letter less in the middle", word: "acd", wantTypo: true},
		{name: "another letter", word: "abxd", wantTypo: true},
		{name: "a swap at the start", word: "bacd", wantTypo: true},
		{name: "a swap at the end", word: "abdc", wantTypo: true},
		{name: "two swaps are two edits", word: "badc"},
		{name: "half a swap is two edits", word: "bxcd"},
		{name: "so is the other half", word: "xacd"},
		{name: "two letters less are two edits", word: "cd"},
		{name: "a letter more and another letter are two edits", word: "xabcy"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, typo := spell.Nearest(test.word, []string{"abcd"})
			testutil.Same(t, "typo", typo, test.wantTypo)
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

func TestAnIndexHasOnlyItsNames(t *testing.T) {
	index := spell.NewIndex([]string{"tp"})
	testutil.Same(t, "it has a name", index.Has("tp"), true)
	testutil.Same(t, "it has another spelling", index.Has("TP"), false)
}

func TestAnIndexComparesItsFirstWordsWithEveryName(t *testing.T) {
	// Both ends of the word are wrong, so that it is sorted far from its name.
	const word, want = "a-heron-a", "z-heron-z"
	names := []string{want}
	for i := range 100 {
		names = append(names, fmt.Sprintf("m%03dm", i))
	}
	index := spell.NewIndex(names)
	for i := range 16 {
		got, _ := index.Nearest(word)
		testutil.Same(t, fmt.Sprint("search ", i+1), got, want)
	}
}
