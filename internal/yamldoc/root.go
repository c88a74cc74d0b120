package yamldoc

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/parallel"
)

// A section is a run of whole lines that is parsed alone.
type section struct {
	text string
	line int // of its first line in the file
}

// Root parses the whole file. An empty file gives a value that is not set.
//
// A mapping is parsed one top-level key at a time. That keeps few tokens in
// memory at once, and a syntax error under one key hides none under another.
func (f *File) Root() Value {
	root := Value{file: f, name: "the file", node: &node{kind: broken, bad: true, line: 1, column: 1}}
	if f.refused {
		return root
	}
	sections := cutAtKeys(f.text)
	if len(sections) > 1 {
		root.node = f.parseSections(sections)
	} else {
		result := f.parse(section{f.text, 1}, &anchors{})
		f.accept(result.findings)
		if result.node != nil {
			root.node = result.node
		}
	}
	return root
}

func cutAtKeys(text string) []section {
	first, ok := firstContent(text)
	if !ok || first.opensFlow() || isItemStart(first.text[first.indent():]) {
		return nil
	}
	var sections []section
	start, indent := line{number: 1}, first.indent()
	for l := range lines(text) {
		if l.number <= first.number || l.indent() > indent || l.isFiller() {
			continue
		}
		if l.indent() < indent {
			return nil
		}
		if s := l.text[indent:]; s[0] != '\t' && !isItemStart(s) && !startsWithOddSpace(s) && strings.Contains(s, ":") {
			sections = append(sections, section{text[start.offset:l.offset], start.number})
			start = l
		}
	}
	return append(sections, section{text[start.offset:], start.number})
}

var leadingKey = regexp.MustCompile(`^ *["']?([^\s"']+?)["']?:(?:\s|$)`)

// parseEach yields the sections in order, until the file has too many errors.
// Those with no alias depend on no other, and are parsed in parallel.
func (f *File) parseEach(sections []section, defined *anchors) iter.Seq2[section, parsed] {
	const batchSize = 512
	return func(yield func(section, parsed) bool) {
		for batch := range slices.Chunk(sections, batchSize) {
			results := make([]parsed, len(batch))
			parallel.For(len(batch), func(i int) {
				if !strings.Contains(batch[i].text, "*") {
					results[i] = f.parse(batch[i], &anchors{})
				}
			})
			for i, s := range batch {
				if strings.Contains(s.text, "*") {
					results[i] = f.parse(s, &anchors{outer: defined.find})
				}
				for name, n := range results[i].anchors {
					defined.define(name, n)
				}
				if f.Full() || !yield(s, results[i]) {
					return
				}
			}
		}
	}
}

func (f *File) parseSections(sections []section) *node {
	root := &node{kind: mapping, line: 1, column: 1}
	defined := &anchors{}
	triedWhole := false
	for s, result := range f.parseEach(sections, defined) {
		if result.unclosed && !triedWhole {
			// The cut may have gone through quoted text or brackets.
			triedWhole = true
			fresh := &File{name: f.name, foreign: f.foreign}
			if whole := fresh.parse(section{f.text, 1}, &anchors{}); whole.node != nil {
				f.repeats = nil
				f.accept(whole.findings)
				return whole.node
			}
		}
		f.accept(result.findings)
		if result.node != nil && result.node.kind == mapping {
			root.children = append(root.children, result.topPairs...)
			continue
		}
		if result.node != nil {
			f.report(notAKey(f.pos(result.node.line, result.node.column)))
		}
		// What looks like a new key may be a field that lost its indentation,
		// and what follows it is then not missing from the value before.
		if n := len(root.children); n > 0 {
			root.children[n-1].partial = true
		}
		root.partial = true
		defined.markBroken(s.text)
		first, _ := firstContent(s.text)
		if m := leadingKey.FindStringSubmatch(first.text); m != nil {
			key := &node{text: m[1], bad: true, line: s.line + first.number - 1, column: first.indent() + 1}
			root.children = append(root.children, key, &node{kind: broken, bad: true})
		}
	}
	var found findings
	f.resolveKeys(root, true, &found)
	f.accept(found)
	return root
}
