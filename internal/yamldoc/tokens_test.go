package yamldoc

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTokens(t *testing.T) {
	tests := []struct {
		name, item   string
		wantWritten  []string
		wantScalars  []string
		wantComments []Comment
	}{
		{
			name:         "a hash in text is no comment",
			item:         "- [a#b, 'c #d'] # see #1\n",
			wantWritten:  []string{"-", "[", "a#b", ",", "'c #d'", "]"},
			wantScalars:  []string{"a#b", "c #d"},
			wantComments: []Comment{{Line: 2, Start: 16, Text: "# see #1"}},
		},
		{
			name:         "a block has a comment only on its first line, and ends with its text",
			item:         "- |+ # why\n  # text\n\n",
			wantWritten:  []string{"-", "|+ # why\n  # text"},
			wantScalars:  []string{"# text\n\n"},
			wantComments: []Comment{{Line: 2, Start: 5, Text: "# why"}},
		},
		{
			name:         "lines are counted through wrapped text, and an earlier anchor is found",
			item:         "- - a\n    b\n# one\n  - *first\n  # two\n",
			wantWritten:  []string{"-", "-", "a\n    b", "-", "*first"},
			wantScalars:  []string{"a b"},
			wantComments: []Comment{{Line: 4, Start: 12, Text: "# one"}, {Line: 6, Start: 31, Text: "# two"}},
		},
		{name: "a broken item has none", item: "- [a # why\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			item := Open("file", []byte("- &first x\n"+test.item)).Items()[1]
			tokens, comments := item.Tokens()
			var written, scalars []string
			for _, token := range tokens {
				written = append(written, item.Text[token.Start:token.End])
				if token.IsScalar {
					scalars = append(scalars, token.Text)
				}
			}
			diff := strings.Join([]string{
				cmp.Diff(test.wantWritten, written),
				cmp.Diff(test.wantScalars, scalars),
				cmp.Diff(test.wantComments, comments),
			}, "")
			if diff != "" {
				t.Errorf("tokens (-want +got):\n%s", diff)
			}
		})
	}
}
