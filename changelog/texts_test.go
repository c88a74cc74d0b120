package changelog_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// entry returns five lines in which the name is the key, the description and the link.
func entry(name string) string {
	const format = "- config-keys:\n    - %s\n  description:\n    - \"about %[1]s\"\n  pr-link: https://x/pull/%[1]s\n"
	return fmt.Sprintf(format, name)
}

// file joins texts with empty lines. One letter stands for the entry of that name.
func file(texts ...string) string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		if len(text) == 1 {
			texts[i] = entry(text)
		}
	}
	return strings.Join(texts, "\n")
}

func replace(text, old, replacement string) string { return strings.Replace(text, old, replacement, 1) }

func relinked(name, link string) string { return replace(entry(name), "pull/"+name, "pull/"+link) }
func requoted(name string) string       { return strings.ReplaceAll(entry(name), `"`, "") }
func edited(name, word string) string   { return replace(entry(name), "about", word) }
func crlf(text string) string           { return strings.ReplaceAll(text, "\n", "\r\n") }
func indented(text string) string {
	return regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(text, "  $1")
}

// commented returns an entry with a comment on its first line.
func commented(name, comment string) string { return replace(entry(name), ":\n", ": "+comment+"\n") }

// described returns an entry whose last lines are the given item of its description.
func described(name, item string) string {
	return "- config-keys: [" + name + "]\n  pr-link: x\n  description:\n    - " + item
}

const (
	broken = "- config-keys: [x\n  pr-link: XXX\n"
	bom    = "\ufeff"
)

func versions(base, head string) changelog.Versions {
	return changelog.Versions{Name: "log", Base: []byte(base), Head: []byte(head)}
}

func forked(fork, base, head string) changelog.Versions {
	v := versions(base, head)
	v.Fork = append([]byte{}, fork...)
	return v
}

func allowingRemoval(v changelog.Versions) changelog.Versions {
	v.AllowRemoved = true
	return v
}

// A problem is what a test expects of a diagnostic. Text is a part of its message.
type problem struct {
	Code diag.Code
	Line int
	Text string
}

func checkProblems(t *testing.T, got diag.List, want ...problem) {
	t.Helper()
	var problems []problem
	for i, d := range got {
		p := problem{Code: d.Code, Line: d.Line, Text: d.Message}
		if i < len(want) && strings.Contains(d.Message, want[i].Text) {
			p.Text = want[i].Text
		}
		problems = append(problems, p)
	}
	if diff := cmp.Diff(want, problems); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func checkRefusal(t *testing.T, got []byte, err error, want problem) {
	t.Helper()
	if got != nil {
		t.Errorf("got a text beside the error:\n%s", got)
	}
	checkProblems(t, testutil.Diagnostics(t, err), want)
}

func checkText(t testutil.T, got []byte, want string) {
	t.Helper()
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Fatalf("text (-want +got):\n%s", diff)
	}
}
