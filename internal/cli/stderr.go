package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/report"
)

// tell writes diagnostics to stderr, but for those that it has written before.
func (inv *invocation) tell(list diag.List) {
	list = slices.DeleteFunc(slices.Clone(list), func(d diag.Diagnostic) bool { return inv.told[d.WithCause(nil)] })
	for _, d := range list {
		inv.told[d.WithCause(nil)] = true
	}
	p := inv.printer()
	p.Format = report.Text
	p.Path = inv.workspace.display
	p.Color = inv.colors(inv.StderrIsTerminal)
	p.Diagnostics(inv.Stderr, withFlagHints(list)) // There is nowhere to say that this failed.
}

// say writes one line to stderr. It may quote anyone's text.
func (inv *invocation) say(format string, args ...any) {
	fmt.Fprintln(inv.Stderr, logSafe("sweepplan: "+fmt.Sprintf(format, args...)))
}

func (inv *invocation) tellUsage(mistake usageError) {
	help := "sweepplan --help"
	if inv.command != nil {
		help = "sweepplan " + inv.command.name + " --help"
	}
	inv.say("%s", mistake)
	fmt.Fprintf(inv.Stderr, "Run %q for usage.\n", help)
}

func (inv *invocation) tellReplaced(lists []replacedList) {
	for _, list := range lists {
		inv.say("%s is repeated, so its earlier list %q is ignored; to keep both, put all values after one %s",
			list.flag, list.values, list.flag)
	}
}

// logSafe returns text as one line in which neither GitHub Actions nor a terminal
// finds a command.
func logSafe(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		}
		return unicode.ReplacementChar
	}, text)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", ": :", 1)
	}
	return strings.ReplaceAll(text, "##[", "## [")
}

// colors reports whether to use colour on a stream.
func (inv *invocation) colors(isTerminal bool) bool {
	noColor, _ := inv.LookupEnv("NO_COLOR")
	term, _ := inv.LookupEnv("TERM")
	return isTerminal && noColor == "" && term != "dumb"
}
