package spell_test

import (
	"slices"
	"testing"

	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestHint(t *testing.T) {
	names := []string{"tp", "dp-attn", "conc-end", "conc-list"}
	for word, want := range map[string]string{
		"conc-ned": `did you mean "conc-end"?`,
		"dp_attn":  `did you mean "dp-attn"?`,
		"TP":       `did you mean "tp"?`,
		"banana":   "use one of: tp, dp-attn, conc-end, conc-list",
	} {
		testutil.Equal(t, word, spell.Hint(word, names), want)
	}
	testutil.Equal(t, "among many", spell.Hint("the attn", slices.Repeat(names, 5)), `the nearest is "dp-attn"`)
}
