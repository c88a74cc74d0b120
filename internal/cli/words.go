package cli

import (
	"errors"
	"strings"
	"unicode"
)

// splitWords honours quotes and backslashes as a POSIX shell does, and expands nothing.
func splitWords(text string) ([]string, error) {
	var s wordSplitter
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		s.take(r)
	}
	switch {
	case s.quote != 0:
		return nil, errors.New("a quote is never closed")
	case s.isEscaped:
		return nil, errors.New("a backslash ends the text")
	}
	s.endWord()
	return s.words, nil
}

type wordSplitter struct {
	words     []string
	word      strings.Builder
	isInWord  bool // A word may be empty, if it is quoted.
	quote     rune // This is the quote that is open, or 0.
	isEscaped bool // The last character was a backslash.
}

func (s *wordSplitter) take(r rune) {
	switch {
	case s.isEscaped:
		s.isEscaped = false
		s.takeEscaped(r)
	case r == '\\' && s.quote != '\'':
		s.isEscaped = true
	case s.quote != 0 && r == s.quote:
		s.quote = 0
	case s.quote == 0 && (r == '"' || r == '\''):
		s.quote = r
		s.isInWord = true
	case s.quote == 0 && unicode.IsSpace(r):
		s.endWord()
	default:
		s.add(r)
	}
}

func (s *wordSplitter) takeEscaped(r rune) {
	if r == '\n' {
		return // The line continues.
	}
	// In double quotes, a backslash escapes only a few characters.
	if s.quote == '"' && !strings.ContainsRune("\"\\$`", r) {
		s.add('\\')
	}
	s.add(r)
}

func (s *wordSplitter) add(r rune) {
	s.word.WriteRune(r)
	s.isInWord = true
}

func (s *wordSplitter) endWord() {
	if s.isInWord {
		s.words = append(s.words, s.word.String())
	}
	s.word.Reset()
	s.isInWord = false
}
