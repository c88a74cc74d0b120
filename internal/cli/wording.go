package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
)

// inFlags rewords a message of the library, which names Go fields, for someone
// who has flags. Quoted text is the user's own, and stays as it is.
func inFlags(message string) string {
	flags := strings.NewReplacer(
		"set Options.Fingerprinter", "pass --fingerprint-command",
		"Options.Fingerprinter", "--fingerprint-command",
		"set AllowRemoved", "pass --allow-removed",
		"Options.EvalsOnly", "--evals-only",
		"Options.AllEvals", "--all-evals",
		"gitrev.Options.Base", "--base-ref",
		"actions.Shards", "--format shards --out DIR",
	)
	var out strings.Builder
	for {
		before, _, found := strings.Cut(message, `"`)
		out.WriteString(flags.Replace(before))
		quoted, err := strconv.QuotedPrefix(message[len(before):])
		if !found || err != nil {
			return out.String() + message[len(before):]
		}
		out.WriteString(quoted)
		message = message[len(before)+len(quoted):]
	}
}

func reworded(list diag.List) diag.List {
	list = slices.Clone(list)
	for i, d := range list {
		list[i].Message, list[i].Hint = inFlags(d.Message), inFlags(d.Hint)
	}
	return list
}
