package changelog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// Fix returns the head in the style of [CheckStyle]: the bytes of the fork, or
// else of the base, with any corrected links, and then the new entries with their
// comments. Given the Ancestor, it first settles git's conflict markers as [Merge]
// would. Relink, if not nil, gives each new entry's link another.
//
// It warns of a corrected link beside new entries, which the style does not
// allow, and of relinking an entry that repeats an old one. It fails if a new entry
// is not valid, or if anything else would be lost, such as an edit of an old entry or a comment in the history.
func Fix(v Versions, relink func(link string) string) (fixed []byte, warnings diag.List, err error) {
	v = Versions{Name: v.Name, Base: v.forked(), Head: v.Head, Ancestor: v.Ancestor, SkipScenarios: v.SkipScenarios}
	if bytes.Equal(v.Base, v.Head) {
		return bytes.Clone(v.Head), nil, nil
	}
	v.Head = v.settle()
	delta, err := Compare(v)
	if err != nil {
		return nil, nil, err
	}
	f := fixer{Versions: v, base: cut(v.Base), head: cut(v.Head)}
	if !f.base.whole || !f.head.whole {
		return nil, nil, styleError(v.line(1), "a list in brackets cannot be cut into entries", `start each entry with "- " on a line of its own`)
	}
	f.matching = match(f.base.items, f.head.items, relinked)
	added, err := f.additions()
	if err == nil {
		fixed, err = f.history()
	}
	if err != nil {
		return nil, nil, err
	}
	var entries []string
	for i, a := range added {
		body, e := f.head.bodies[a.index], &delta.Added[i]
		if relink != nil && relink(e.PRLink) != e.PRLink {
			body = replaceLink(body, e.LinkPos.Line-e.Pos.Line, e.PRLink, relink(e.PRLink))
			e.PRLink = relink(e.PRLink)
			warnings = append(warnings, f.repeats(a.index)...)
		}
		entries = append(entries, shift(a.above+restyle(body, *e, f.head.indent())+a.below, f.head.indent(), f.base.indent()))
	}
	if len(entries) > 0 {
		fixed = join(fixed, strings.Join(entries, "\n"))
	}

	v.Head = fixed
	sameURL := func(a, b Link) bool { return a.URL == b.URL }
	byURL := func(links []Link) []Link {
		return slices.SortedFunc(slices.Values(links), func(a, b Link) int { return strings.Compare(a.URL, b.URL) })
	}
	if again, err := Compare(v); err != nil || !sameEntries(again.Added, delta.Added) || !slices.EqualFunc(byURL(again.Relinked), byURL(delta.Relinked), sameURL) {
		return nil, nil, styleError(v.line(firstDifference(v.Base, f.Head)), "the entries would read differently in the strict style", "put the new entries at the end by hand")
	} else if len(added) > 0 && len(again.Relinked) > 0 {
		warnings = append(warnings, diag.NewWarning(again.Relinked[0].Pos, diag.ChangelogStyle, "this corrected link is kept, but a strict gate refuses it beside new entries",
			"correct links in a pull request of their own"))
	}
	return fixed, warnings, nil
}

type fixer struct {
	Versions
	base, head document
	matching
}

// repeats warns of a new entry that is an old one but for its link, as happens on a
// branch of a branch that was squashed.
func (f *fixer) repeats(j int) diag.List {
	i := match(f.base.items, f.head.items[j:j+1], relinked).newer[0]
	if i < 0 {
		return nil
	}
	return diag.List{diag.NewWarning(diag.Pos{File: f.Name}, diag.AlreadyInBase, "a new entry differs only in its link from "+describe(f.base.items[i])+", and runs its jobs again",
		"remove it if it came from a branch that has since been merged")}
}

// history returns the base with the links that the head corrects.
func (f *fixer) history() ([]byte, error) {
	lines := yamldoc.RawLines(f.Base)
	for i, j := range f.older {
		old, item, body := f.base.items[i], f.head.items[j], f.head.bodies[j]
		if body == f.base.bodies[i] {
			continue
		}
		kept := f.base.bodies[i]
		if f.likeness[j] == relinked {
			from, to := linkAt(kept, old), linkAt(body, item)
			if from < 0 || to < 0 {
				return nil, styleError(item.Pos, "this entry's link is not on a line of its own, so its correction cannot be carried over", "correct it by hand")
			}
			line, corrected := lines[old.Pos.Line-1+from], yamldoc.RawLines([]byte(body))[to]
			key, _, _ := strings.Cut(line, ":")
			_, value, _ := strings.Cut(yamldoc.TrimBreak(corrected), ":")
			lines[old.Pos.Line-1+from] = key + ":" + value + line[len(yamldoc.TrimBreak(line)):]
			kept += corrected
		}
		if n := commentNotIn(kept, body); n >= 0 {
			return nil, f.lostComment(item.Pos.Line + n)
		}
	}
	marks := f.Base[:len(f.Base)-len(bytes.TrimLeft(f.Base, byteOrderMark))]
	return append(bytes.Clone(marks), strings.Join(lines, "")...), nil
}

// linkAt returns the index of the line that holds an entry's link alone, or -1.
func linkAt(body string, item *yamldoc.Item) int {
	lines, link := yamldoc.RawLines([]byte(body)), linkOf(item)
	return slices.IndexFunc(lines, func(line string) bool {
		key, value, _ := strings.Cut(strings.TrimLeft(line, " -"), ":")
		return (key == "pr-link" || key == "pr_link") && strings.Contains(value, link.URL)
	})
}

// replaceLink replaces the first such text after the link's key, which is on that line.
func replaceLink(text string, line int, old, replacement string) string {
	lines := yamldoc.RawLines([]byte(text))
	if line < 0 || line >= len(lines) {
		return text
	}
	at := len(strings.Join(lines[:line], "")) + max(0, strings.Index(lines[line], "link"))
	return text[:at] + strings.Replace(text[at:], old, replacement, 1)
}

// restyle gives a new entry LF line ends and no tabs. A tab that is part of its
// text needs quotes, and then the entry is written anew, with its comments above.
func restyle(body string, e Entry, indent string) string {
	body = yamldoc.TrimBreak(yamldoc.Normalize([]byte(body))) + "\n"
	if !slices.ContainsFunc(slices.Concat(e.ConfigKeys, e.Description), func(s string) bool { return strings.Contains(s, "\t") }) || !strings.Contains(body, "\t") {
		return strings.ReplaceAll(body, "\t", " ")
	}
	var above string
	text := strings.Join(e.Description, " ")
	for _, line := range strings.SplitAfter(body, "\n") {
		if commentNotIn(text, line) >= 0 {
			line = " " + words(line)
			above += indent + line[strings.LastIndex(line, " #")+1:] + "\n"
		}
	}
	return above + shift(e.format(), "", indent)
}
