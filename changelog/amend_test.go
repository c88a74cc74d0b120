package changelog_test

import (
	"testing"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func TestAmend(t *testing.T) {
	tests := []struct {
		name        string
		changes     changelog.Entry
		added, want string // the text between two old entries
	}{
		{
			name:    "keys follow the last item and its comment",
			changes: changelog.Entry{ConfigKeys: []string{"m", "p", "*-q", "p"}},
			added: `
- config-keys:
  - m # first
  description: [d]
  pr-link: x
`,
			want: `
- config-keys:
  - m # first
  - p
  - "*-q"
  description: [d]
  pr-link: x
`,
		},
		{
			name:    "keys join a list in brackets",
			changes: changelog.Entry{ConfigKeys: []string{"p"}},
			added: `
- config_keys: [m, ] # first
  description: [d]
  pr-link: x
`,
			want: `
- config_keys: [m, p, ] # first
  description: [d]
  pr-link: x
`,
		},
		{
			name:    "keys that were an alias are spelt out",
			changes: changelog.Entry{ConfigKeys: []string{"p"}},
			added: `
- description: &d [m]
  config-keys: *d # the same
  pr-link: x
`,
			want: `
- description: &d [m]
  config-keys: [m, p] # the same
  pr-link: x
`,
		},
		{
			name:    "a description is replaced, but not its comments",
			changes: changelog.Entry{Description: []string{"one", "two"}},
			added: `
# above
- config-keys: [m]
  description: # on the key
    # before
    - "a # text" # on a
    - | # on the block
      # text
    - c # on c
  # after
  pr-link: x
# below
`,
			want: `
# above
- config-keys: [m]
  description: # on the key
    # before
    # on a
    # on the block
    - "one"
    - "two" # on c
  # after
  pr-link: x
# below
`,
		},
		{
			name:    "a description in brackets stays in brackets",
			changes: changelog.Entry{Description: []string{"one"}},
			added: `
- config-keys: [m]
  description: [a, # on a
    b]
  pr-link: x
`,
			want: `
- config-keys: [m]
  description: # on a
    ["one"]
  pr-link: x
`,
		},
		{
			name: "fields that are there are set, and others added",
			changes: changelog.Entry{
				PRLink:           "z",
				EvalsOnly:        true,
				AllEvals:         true,
				EvalMinPrefillEP: 4,
				Scenarios:        []matrix.Scenario{"fixed-seq-len"},
			},
			added: `
- config-keys: [m]
  description: [d]
  evals_only: false # for now
  pr-link: x
  eval-min-prefill-ep:
`,
			want: `
- config-keys: [m]
  description: [d]
  evals_only: true # for now
  pr-link: z
  eval-min-prefill-ep: 4
  scenario-type: [fixed-seq-len]
  all-evals: true
`,
		},
		{
			name:    "an entry in braces stays in braces",
			changes: changelog.Entry{ConfigKeys: []string{"p"}, Description: []string{"one"}, AppendOnly: true},
			added: `
- {config-keys: [m], pr-link: x, description: [a, b], } # why
`,
			want: `
- {config-keys: [m, p], pr-link: x, description: ["one"], append-only: true, } # why
`,
		},
		{
			name:    "a merged field is overridden",
			changes: changelog.Entry{ConfigKeys: []string{"p"}},
			added: `
- <<: {config-keys: [m], description: [d]}
  pr-link: x
`,
			want: `
- <<: {config-keys: [m], description: [d]}
  pr-link: x
  config-keys: [m, p]
`,
		},
		{
			name:    "so is one that is merged from lines of its own",
			changes: changelog.Entry{PRLink: "z"},
			added: `
- <<:
    description: [d]
    pr-link: x
  config-keys: [m]
`,
			want: `
- <<:
    description: [d]
    pr-link: x
  config-keys: [m]
  pr-link: z
`,
		},
		{
			name:    "the first key in braces may have an anchor",
			changes: changelog.Entry{NoEvals: true},
			added:   "- {&k config-keys: [m], description: [d], pr-link: x}\n",
			want:    "- {&k config-keys: [m], description: [d], pr-link: x, no-evals: true}\n",
		},
		{
			name:    "an empty field gets a list",
			changes: changelog.Entry{Scenarios: []matrix.Scenario{"fixed-seq-len"}},
			added:   entry("m") + "  scenario-type: # any\n",
			want:    entry("m") + "  scenario-type: [fixed-seq-len] # any\n",
		},
		{
			name:    "a block keeps its blank lines when a field follows",
			changes: changelog.Entry{NoEvals: true},
			added:   described("m", "|+\n      x\n\n"),
			want:    described("m", `"x\n\n"`+"\n  no-evals: true\n\n"),
		},
		{
			name:    "so does a folded block",
			changes: changelog.Entry{NoEvals: true},
			added:   described("m", ">+\n      x\n\n"),
			want:    described("m", `"x\n\n"`+"\n  no-evals: true\n\n"),
		},
		{
			name:    "so does a block that is a field's whole value",
			changes: changelog.Entry{NoEvals: true},
			added:   "- config-keys: [m]\n  description: [d]\n  pr-link: |+\n    x\n\n",
			want:    "- config-keys: [m]\n  description: [d]\n  pr-link: \"x\\n\\n\"\n  no-evals: true\n\n",
		},
		{
			name:    "only the last new entry changes",
			changes: changelog.Entry{NoEvals: true},
			added:   file("m", "p"),
			want:    file("m", "p") + "  no-evals: true\n",
		},
		{
			name:    "nothing changes if the entry has it all",
			changes: entryM,
			added:   requoted("m"),
			want:    requoted("m"),
		},
	}
	savedAs := map[string]func(string) string{
		"LF":   func(text string) string { return text },
		"CRLF": func(text string) string { return bom + crlf(text) },
	}
	for _, test := range tests {
		for lineEnds, save := range savedAs {
			t.Run(test.name+"/"+lineEnds, func(t *testing.T) {
				v := versions(file("a", "b"), save(entry("a")+test.added+entry("b")))
				got, err := changelog.Amend(v, test.changes)
				testutil.NoError(t, err)
				checkText(t, got, save(entry("a")+test.want+entry("b")))
			})
		}
	}
}

func TestAmendRefuses(t *testing.T) {
	tests := []struct {
		name     string
		versions changelog.Versions
		changes  changelog.Entry
		want     problem
	}{
		{
			name:     "there is no new entry",
			versions: versions(file("a"), relinked("a", "2")),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.NoNewEntry, Line: 0, Text: "none to amend"},
		},
		{
			name:     "the base has gained the only new entry",
			versions: forked(file("a"), file("a", "m"), file("a", "m")),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.NoNewEntry, Line: 0, Text: "none to amend"},
		},
		{
			name:     "the base has gained what the entry would become",
			versions: forked(file("a"), file("a", "m"), file("a", edited("m", "on"))),
			changes:  entryM,
			want:     problem{Code: diag.AlreadyInBase, Line: 7, Text: "would not be planned"},
		},
		{
			name:     "the new entry is edited history",
			versions: allowingRemoval(versions(file("a"), edited("a", "on"))),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.InvalidValue, Line: 1, Text: "history is never amended"},
		},
		{
			name:     "history was removed",
			versions: versions(file("a"), file("m")),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.RemovedEntry, Line: 1, Text: "was removed"},
		},
		{
			name:     "the fields would rule each other out",
			versions: versions("", entry("m")+"  evals-only: true\n"),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.InvalidValue, Line: 1, Text: "cannot be combined"},
		},
		{
			name:     "the text is not UTF-8",
			versions: versions("", file("m")),
			changes:  changelog.Entry{Description: []string{"caf\xe9"}},
			want:     problem{Code: diag.InvalidValue, Line: 0, Text: "not UTF-8"},
		},
		{
			name:     "the list is in brackets",
			versions: versions("", "[{config-keys: [m], description: [d], pr-link: x}]\n"),
			changes:  changelog.Entry{NoEvals: true},
			want:     problem{Code: diag.InvalidValue, Line: 1, Text: "in brackets"},
		},
		{
			name:     "another field would change through an alias",
			versions: versions("", "- {config-keys: &k [m], description: *k, pr-link: x}\n"),
			changes:  changelog.Entry{ConfigKeys: []string{"p"}},
			want:     problem{Code: diag.InvalidValue, Line: 1, Text: "cannot be amended"},
		},
		{
			name:     "an alias would lose its anchor",
			versions: versions("", "- {description: &d [m], config-keys: *d, pr-link: x}\n"),
			changes:  changelog.Entry{Description: []string{"one"}},
			want:     problem{Code: diag.InvalidValue, Line: 1, Text: "cannot be amended"},
		},
		{
			name: "the entry would turn into a removed one, and the base has gained only another",
			versions: allowingRemoval(forked(
				file("b", "m"),
				file("b", "m", "n"),
				file(replace(relinked("m", "2"), "about", "on"), "n"),
			)),
			changes: entryM,
			want:    problem{Code: diag.InvalidValue, Line: 1, Text: "cannot be amended"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := changelog.Amend(test.versions, test.changes)
			checkRefusal(t, got, err, test.want)
		})
	}
}
