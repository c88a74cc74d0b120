package changelog

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// Append returns a changelog with one more entry at its end, in the strict style.
// The bytes before it stay as they are, and its text reads back as it was given.
//
// It fails on an entry with no key or description, and on a changelog that cannot
// be continued so, such as a list in brackets.
func Append(name string, data []byte, e Entry) ([]byte, error) {
	fail := func(message, hint string) ([]byte, error) {
		return nil, diag.List{diag.NewError(diag.Pos{File: name}, diag.InvalidValue, message, hint)}
	}
	texts := slices.Concat(e.ConfigKeys, e.Description, list.Strings(e.Scenarios), []string{e.PRLink})
	switch {
	case len(e.ConfigKeys) == 0 || len(e.Description) == 0:
		return fail("an entry needs a config key and a description", "add what is missing")
	case slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) }):
		return fail("the entry's text is not UTF-8", "type it in a UTF-8 locale")
	}
	out := join(data, shift(e.format(), "", cut(data).indent()))
	delta, err := Compare(Versions{Name: name, Base: data, Head: out, SkipScenarios: e.Scenarios})
	if faults := diag.From(err); len(faults) > 0 && faults[0].Code != diag.Syntax {
		return nil, err
	}
	if err != nil || !sameEntries(delta.Added, []Entry{e}) {
		return fail("an entry cannot be appended to this changelog", `write it as a plain list of "- " lines, with no brackets around it and no "..." after it`)
	}
	return out, nil
}

func sameEntries(a, b []Entry) bool {
	return slices.EqualFunc(a, b, func(a, b Entry) bool { return a.format() == b.format() })
}

// join adds an entry's lines after exactly one empty line, if there is a line before them.
func join(data []byte, entry string) []byte {
	out := bytes.Clone(data)
	tail := yamldoc.Normalize(data[max(0, len(data)-len("\r\n\r\n")):])
	switch {
	case len(bytes.TrimPrefix(data, []byte(byteOrderMark))) == 0 || strings.HasSuffix(tail, "\n\n"):
	case strings.HasSuffix(tail, "\n"):
		out = append(out, '\n')
	default:
		out = append(out, "\n\n"...)
	}
	return append(out, entry...)
}

// shift replaces one indentation of the lines by another.
func shift(text, from, to string) string {
	lines := strings.SplitAfter(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = to + strings.TrimPrefix(line, from)
		}
	}
	return strings.Join(lines, "")
}

func (e Entry) format() string {
	var b strings.Builder
	items := func(name string, values []string, write func(string) string) {
		fmt.Fprintf(&b, "  %s:\n", name)
		for _, v := range values {
			fmt.Fprintf(&b, "    - %s\n", write(v))
		}
	}
	items("config-keys", e.ConfigKeys, scalar)
	if len(e.Scenarios) > 0 {
		items("scenario-type", list.Strings(e.Scenarios), scalar)
	}
	items("description", e.Description, strconv.Quote) // Go's escapes are all YAML's too
	fmt.Fprintf(&b, "  pr-link: %s\n", scalar(e.PRLink))
	for _, name := range e.Flags() {
		fmt.Fprintf(&b, "  %s: true\n", name)
	}
	if e.EvalMinPrefillEP != 0 {
		fmt.Fprintf(&b, "  eval-min-prefill-ep: %d\n", e.EvalMinPrefillEP)
	}
	return "-" + b.String()[1:]
}

// scalar leaves text unquoted only if no reader could take it for anything else.
func scalar(s string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	_, isBool := yamldoc.ParseBool(s)
	if s == "" || isBool || strings.EqualFold(s, "null") || !strings.Contains(letters, s[:1]) || s[len(s)-1] == ':' || strings.Trim(s, letters+"0123456789_.*/:-") != "" {
		return strconv.Quote(s)
	}
	return s
}
