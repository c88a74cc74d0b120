package changelog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// format returns the entry's lines in the strict style.
func (e Entry) format() string {
	var b strings.Builder
	writeItems := func(items []string) {
		for _, item := range items {
			fmt.Fprintf(&b, "    - %s\n", item)
		}
	}
	b.WriteString("- config-keys:\n")
	writeItems(formatEach(e.ConfigKeys, formatScalar))
	if len(e.Scenarios) > 0 {
		b.WriteString("  scenario-type:\n")
		writeItems(formatEach(e.Scenarios, formatScalar))
	}
	b.WriteString("  description:\n")
	writeItems(formatEach(e.Description, quote))
	fmt.Fprintf(&b, "  pr-link: %s\n", formatScalar(e.PRLink))
	for _, name := range e.Flags() {
		fmt.Fprintf(&b, "  %s: true\n", name)
	}
	if e.EvalMinPrefillEP != 0 {
		fmt.Fprintf(&b, "  eval-min-prefill-ep: %d\n", e.EvalMinPrefillEP)
	}
	return b.String()
}

// sameEntry reports whether two entries agree in all but their positions.
func sameEntry(a, b Entry) bool { return a.format() == b.format() }

// checkEncoding refuses text that YAML cannot hold. Name is that of the changelog.
func (e Entry) checkEncoding(name string) error {
	texts := slices.Concat(e.ConfigKeys, e.Description, []string{e.PRLink})
	if slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) }) {
		return invalidEdit(diag.Pos{File: name}, "the entry's text is not UTF-8", "type it in a UTF-8 locale")
	}
	return nil
}

func invalidEdit(pos diag.Pos, message, hint string) error {
	return diag.List{diag.NewError(pos, diag.InvalidValue, message, hint)}
}

func formatEach[S ~string](values []S, format func(string) string) []string {
	var formatted []string
	for _, value := range values {
		formatted = append(formatted, format(string(value)))
	}
	return formatted
}

// quote writes text in double quotes. Each escape of Go is one of YAML too.
func quote(text string) string { return strconv.Quote(text) }

var plainWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.*/:-]*$`)

// formatScalar leaves text unquoted only if no reader could take it for anything else.
func formatScalar(text string) string {
	_, isBool := yamldoc.ParseBool(text)
	if isBool || strings.EqualFold(text, "null") || strings.HasSuffix(text, ":") || !plainWord.MatchString(text) {
		return quote(text)
	}
	return text
}
