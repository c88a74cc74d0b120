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
// comments. Given the Conflict, it first resolves git's conflict markers as [Merge]
// would. If relink is not nil, it gets the link of each new entry, which may be
// empty, and returns the link to write.
//
// It warns of a corrected link beside new entries, which the style does not allow,
// and of a new entry that repeats one of the base. It fails if a new entry is not
// valid, or if anything would be lost or moved away from its entry, such as an edit
// of an old entry or a new comment on one.
func Fix(v Versions, relink func(link string) string) (fixed []byte, warnings diag.List, err error) {
	if bytes.Equal(v.fork(), v.Head) {
		return bytes.Clone(v.Head), nil, nil
	}
	v.Head = v.resolveConflict()
	if relink != nil {
		v.Head = v.relinkNewEntries(relink)
	}
	own := v.sinceFork()
	ownDelta, err := Compare(own)
	if err != nil {
		return nil, nil, err
	}
	v.Head, err = own.inStrictStyle(ownDelta)
	if err != nil {
		return nil, nil, err
	}

	// Only the warnings are wanted, now with the entries that the base has gained.
	delta, _ := Compare(v)
	for _, repeat := range delta.Warnings {
		repeat.Severity = diag.Warning
		warnings = append(warnings, repeat)
	}
	if len(delta.Added) > 0 && len(delta.Relinked) > 0 {
		const message = "this corrected link is kept, but the strict style does not allow it beside new entries"
		pos := delta.Relinked[0].Pos
		warnings = append(warnings, diag.NewWarning(pos, diag.ChangelogStyle, message, separateLinksHint))
	}
	return v.Head, warnings, nil
}

// relinkNewEntries returns the head with the links that relink gives its new
// entries. It passes over those that cannot be read, which [Compare] reports.
func (v Versions) relinkNewEntries(relink func(link string) string) []byte {
	head := cut(v.Head)
	if !head.isCut {
		return v.Head
	}
	newline := newlineOf(v.Head)
	partners := match(cut(v.fork()).items, head.items, loosestMatch).newer
	for j, index := range head.entryParts() {
		if partners[j] != none {
			continue
		}
		entry := &head.parts[index]
		value, ok := entry.item.Peek()
		field := linkField(value)
		if !ok || !field.IsSet() && !field.IsNull() || field.IsList() || field.IsMapping() {
			continue
		}
		if link := relink(field.Text()); link != field.Text() {
			r := newRewrite(entry.item)
			r.setLink(link)
			r.applyTo(entry, newline)
		}
	}
	return head.bytes()
}

// sinceFork returns the versions that the strict style is about: the head, and
// the text that it grew from.
func (v Versions) sinceFork() Versions {
	return Versions{Name: v.Name, Base: v.fork(), Head: v.Head, SkipScenarios: v.SkipScenarios}
}

// inStrictStyle returns the base with any corrected links, and then the new entries.
// The versions are those of [Versions.sinceFork], and delta is how they compare.
func (v Versions) inStrictStyle(delta Delta) ([]byte, error) {
	if onlyLinksDiffer(v.Base, v.Head) {
		return bytes.Clone(v.Head), nil
	}
	f := fixer{Versions: v, base: cut(v.Base), head: cut(v.Head)}
	if !f.base.isCut || !f.head.isCut {
		return nil, styleError(v.line(1), "a list in brackets cannot be cut into entries",
			`start each entry with "- " on a line of its own`)
	}
	if err := f.separateNewEntries(); err != nil {
		return nil, err
	}

	// The value of a block after | or > may depend on the line breaks that follow
	// it, which the style dictates. An entry that changes is tried again in quotes.
	needsQuotes := make([]bool, len(f.added))
	for range 2 {
		result := v
		result.Head = f.assemble(needsQuotes)
		after, err := Compare(result)
		if err != nil || len(after.Added) != len(delta.Added) || !sameLinks(after.Relinked, delta.Relinked) {
			break
		}
		if slices.EqualFunc(after.Added, delta.Added, sameEntry) {
			return result.Head, nil
		}
		for i := range needsQuotes {
			needsQuotes[i] = !sameEntry(after.Added[i], delta.Added[i])
		}
	}
	return nil, styleError(v.line(firstDifference(v.Base, v.Head)),
		"the entries would read differently in the strict style", "put the new entries at the end by hand")
}

// sameLinks reports whether two lists hold the same URLs, in any order.
func sameLinks(a, b []Link) bool {
	sortedURLs := func(links []Link) []string {
		var urls []string
		for _, link := range links {
			urls = append(urls, link.URL)
		}
		slices.Sort(urls)
		return urls
	}
	return slices.Equal(sortedURLs(a), sortedURLs(b))
}

// A fixer rebuilds a head from the text of its base and its own new entries.
type fixer struct {
	Versions
	base, head document
	added      []*block
}

// separateNewEntries collects the new entries, and carries corrected links over
// to the base. It fails on a new comment that belongs to no new entry.
func (f *fixer) separateNewEntries() error {
	blocks, loose := blocksOf(f.head, f.base)
	stray := commentsOf(loose)
	for _, b := range blocks {
		if b.old == none {
			f.added = append(f.added, b)
			continue
		}
		stray = append(stray, commentsOf(b.above)...)
		if old := &f.base.parts[b.old]; b.item != nil && b.item.Text != old.item.Text {
			kept, err := f.carryLink(b, old)
			if err != nil {
				return err
			}
			stray = append(stray, missingComments(b.comments(), kept)...)
		}
		stray = append(stray, commentsOf(b.below)...)
	}
	if len(stray) > 0 {
		return styleError(f.line(stray[0].Line),
			"this new comment belongs to no new entry, and history must keep its bytes",
			"put it directly above a new entry and in line with its dash, or remove it")
	}
	return nil
}

// carryLink gives an entry of the base the link that the head has for it, if that
// was corrected. It returns the comments that the base's entry has afterwards.
func (f *fixer) carryLink(b *block, old *part) ([]yamldoc.Comment, error) {
	if b.likeness != relinked {
		return old.comments(), nil
	}
	oldLines, oldIndex := findLinkLine(*old)
	newLines, newIndex := findLinkLine(b.part)
	if oldIndex == none || newIndex == none {
		const message = "this entry's link is not on a line of its own, so its correction cannot be carried over"
		return nil, styleError(f.line(b.line), message, "correct it by hand")
	}
	key, _, _ := strings.Cut(oldLines[oldIndex], ":")
	_, value, _ := strings.Cut(yamldoc.TrimBreak(newLines[newIndex]), ":")
	oldLines[oldIndex] = key + ":" + value + lineEnd(oldLines[oldIndex])
	old.text = strings.Join(oldLines, "")

	kept := slices.DeleteFunc(old.comments(), func(c yamldoc.Comment) bool { return c.Line == old.line+oldIndex })
	carried := slices.DeleteFunc(b.comments(), func(c yamldoc.Comment) bool { return c.Line != b.line+newIndex })
	return append(kept, carried...), nil
}

// findLinkLine returns an entry's lines, and the index of the one that holds its
// link alone, or none.
func findLinkLine(entry part) (lines []string, index int) {
	lines = yamldoc.RawLines([]byte(entry.text))
	url := linkOf(entry.item).URL
	return lines, slices.IndexFunc(lines, func(line string) bool {
		key, value, _ := strings.Cut(line, ":")
		return isLinkKey(key) && strings.Contains(value, url)
	})
}

// assemble returns the base followed by the new entries. Those that need quotes
// get them in place of each block.
func (f *fixer) assemble(needsQuotes []bool) []byte {
	if len(f.added) == 0 {
		return f.base.bytes()
	}
	indent := f.head.indent()
	commentLines := func(parts []part) string {
		var lines strings.Builder
		for _, comment := range commentsOf(parts) {
			lines.WriteString(indent + comment.Text + "\n")
		}
		return lines.String()
	}
	var entries []string
	for i, b := range f.added {
		r := newRewrite(b.item)
		r.quoteScalars(hasTab)
		if needsQuotes[i] {
			r.quoteScalars(isBlock)
		}
		entries = append(entries, commentLines(b.above)+r.result()+"\n"+commentLines(b.below))
	}
	text := strings.ReplaceAll(strings.Join(entries, "\n"), "\t", " ")
	return appendAfterEmptyLine(f.base.bytes(), reindent(text, indent, f.base.indent()))
}

// hasTab reports whether a scalar is written with a tab that is part of its value.
func hasTab(written, value string) bool {
	return strings.Contains(written, "\t") && strings.Contains(value, "\t")
}
