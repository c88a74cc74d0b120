package yamldoc

import "strings"

// Root parses the whole file. An empty file gives a value that is not set.
func (f *File) Root() Value {
	root := Value{file: f, name: "the file", node: &node{kind: broken, bad: true, line: 1, column: 1}}
	if f.refused {
		return root
	}
	whole := f.parseWhole()
	if whole.node != nil {
		f.accept(whole.findings)
		root.node = whole.node
		return root
	}
	// Read again one top-level key at a time, so that a syntax error under one
	// hides no error under another.
	known := len(f.errs)
	if sections := cutAtKeys(f.text); len(sections) > 1 {
		root.node = f.parseSections(sections)
	}
	if len(f.errs) == known {
		f.accept(whole.findings)
	}
	return root
}

// parseWhole charges nothing for aliases if it fails.
func (f *File) parseWhole() parsed {
	spent := f.aliasSize
	whole := f.parse(section{end: len(f.text), line: 1}, nil)
	if whole.node == nil {
		f.aliasSize = spent
	}
	return whole
}

// cutAtKeys returns a section for each top-level key, or nil if the text is no block mapping.
func cutAtKeys(text string) []section {
	first, ok := firstContent(text)
	if !ok || first.opensFlow() || isItemStart(first.text[first.indent():]) {
		return nil
	}
	var sections []section
	start := line{number: 1}
	indent := first.indent()
	for l := range lines(text) {
		if l.number <= first.number || l.indent() > indent || l.isFiller() {
			continue
		}
		if l.indent() < indent {
			return nil
		}
		if looksLikeKey(l.text[indent:]) {
			sections = append(sections, section{start: start.offset, end: l.offset, line: start.number})
			start = l
		}
	}
	return append(sections, section{start: start.offset, end: len(text), line: start.number})
}

// looksLikeKey reports whether a line, less its indentation, seems to start a key.
func looksLikeKey(text string) bool {
	if text[0] == '\t' || text[0] == ':' || isItemStart(text) || startsWithOddSpace(text) {
		return false
	}
	return text[0] == '?' || strings.Contains(text, ":")
}

func (f *File) parseSections(sections []section) *node {
	root := &node{kind: mapping, line: 1, column: 1}
	anchors := map[string]*node{}
	for _, s := range sections {
		if f.Full() {
			break
		}
		result := f.parse(s, func(name string) *node { return anchors[name] })
		f.accept(result.findings)
		if result.node == nil {
			// Aliases of what is broken must not repeat its error.
			for _, after := range strings.Split(f.text[s.start:s.end], "&")[1:] {
				if name := leadingName(after); anchors[name] == nil {
					anchors[name] = &node{kind: broken, bad: true}
				}
			}
		}
		for name, n := range result.anchors {
			if n.kind != unfinished {
				anchors[name] = n
			}
		}
		if result.node != nil && result.node.kind == mapping {
			root.children = append(root.children, result.topPairs...)
			continue
		}
		if result.node != nil {
			f.report(notAKey(f.posOf(result.node)))
		}
		f.addBroken(root, s)
	}
	var found findings
	f.resolveKeys(root, true, &found)
	f.accept(found)
	return root
}

// addBroken notes in root a section that could not be read, under its key if it has one.
func (f *File) addBroken(root *node, s section) {
	// What looks like a new key may be a field that lost its indentation,
	// and what follows it is then not missing from the value before.
	if n := len(root.children); n > 0 {
		root.children[n-1].partial = true
	}
	root.partial = true
	first, _ := firstContent(f.text[s.start:s.end])
	word, _, _ := strings.Cut(strings.ReplaceAll(first.text[first.indent():], "\t", " "), " ")
	name, isKey := strings.CutSuffix(word, ":")
	name = strings.Trim(name, `"'`)
	if isKey && name != "" {
		key := &node{text: name, bad: true, line: int32(s.line + first.number - 1), column: int32(first.indent() + 1)}
		root.children = append(root.children, key, &node{kind: broken, bad: true})
	}
}
