package testutil

import (
	"fmt"
	"strings"
)

// A node is YAML that can be written in either style.
type node interface {
	block(indent string) string // what follows the colon of a key
	flow() string
}

type (
	scalar  string
	list    []node
	mapping []pair
	pair    struct {
		key   string
		value node
	}
)

func plain(v any) node { return scalar(fmt.Sprint(v)) }

func (s scalar) block(string) string { return " " + string(s) + "\n" }
func (s scalar) flow() string        { return string(s) }

func (l list) block(indent string) string {
	if len(l) == 0 {
		return " []\n"
	}
	text := "\n"
	for _, item := range l {
		text += indent + "- " + strings.TrimLeft(item.block(indent), " \n")
	}
	return text
}

func (l list) flow() string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = item.flow()
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (m mapping) block(indent string) string {
	text := "\n"
	for _, p := range m {
		text += indent + "  " + p.key + ":" + p.value.block(indent+"  ")
	}
	return text
}

func (m mapping) flow() string {
	items := make([]string, len(m))
	for i, p := range m {
		items[i] = p.key + ": " + p.value.flow()
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// A Style is a way of writing a file.
type Style func(mapping) string

// Block writes a file with indentation.
func Block(m mapping) string {
	var b strings.Builder
	for _, p := range m {
		b.WriteString(p.key + ":" + p.value.block(""))
	}
	return b.String()
}

// Flow writes a file with brackets.
func Flow(m mapping) string { return m.flow() + "\n" }

// CRLF writes a file as Notepad does.
func CRLF(m mapping) string { return "\ufeff" + strings.ReplaceAll(Block(m), "\n", "\r\n") }
