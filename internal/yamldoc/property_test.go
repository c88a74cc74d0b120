package yamldoc_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestWhatIsWrittenInAnyStyleReadsBack(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		for range 10 {
			w := &writer{T: t}
			w.WriteString(w.oneOf("", "---\n", "%YAML 1.1\n--- # c\n", "# c\n\n"))
			value := w.blockCollection(w.upTo(2), 3)
			w.WriteString(w.oneOf("", "...\n", "... # c\n\n", "# c"))
			lineBreak := w.oneOf("\n", "\r\n", "\r", "\u0085")
			text := w.oneOf("", "\ufeff") + strings.ReplaceAll(w.String(), "\n", lineBreak)
			want := string(value.Append(nil))

			got, errs := read(text)
			testutil.Same(t, "errors in "+strconv.Quote(text), errs, nil)
			testutil.Same(t, "value of "+strconv.Quote(text), got, want)
			if _, isList := value.(canonjson.Array); isList {
				got, errs := readItems(text)
				testutil.Same(t, "errors in the items of "+strconv.Quote(text), errs, nil)
				testutil.Same(t, "items of "+strconv.Quote(text), got, want)
			}
		}
	})
}

// A writer's methods each write a random value in a random style, and return it.
type writer struct {
	*rapid.T
	strings.Builder
	anchored []canonjson.Value // &a0, &a1 and so on
}

func (w *writer) upTo(limit int) int { return rapid.IntRange(0, limit).Draw(w.T, "n") }

func (w *writer) oneOf(choices ...string) string { return choices[w.upTo(len(choices)-1)] }

func spaces(n int) string { return strings.Repeat(" ", n) }

func (w *writer) endLine() {
	w.WriteString(w.oneOf("\n", "  \n", " # c: 'd\n", "\n\n", "\n# - [c\n", " # c\u2028"))
}

func (w *writer) blockCollection(indent, depth int) canonjson.Value {
	if w.upTo(1) == 0 {
		return w.blockList(indent, depth)
	}
	var object canonjson.Object
	for i := range 1 + w.upTo(2) {
		key := fmt.Sprint(w.oneOf("k", "k:", "-k ", "é#"), i)
		fmt.Fprintf(w, spaces(indent)+w.oneOf("%s:", "%s :", "'%s':", "%q:", "? %s\n"+spaces(indent)+":"), key)
		object.Add(key, w.blockValue(indent, depth, true))
	}
	return object
}

func (w *writer) blockList(indent, depth int) canonjson.Value {
	var array canonjson.Array
	for range 1 + w.upTo(2) {
		w.WriteString(spaces(indent) + "-")
		array = append(array, w.blockValue(indent, depth, false))
	}
	return array
}

// blockValue writes what follows a key or dash at indent, to the end of its line.
func (w *writer) blockValue(indent, depth int, afterKey bool) canonjson.Value {
	w.WriteString(" ")
	switch style := w.upTo(4); {
	case style == 0:
		return w.maybeAnchored(func() canonjson.Value { return w.blockText(indent) })
	case style == 1 && depth > 0 && afterKey:
		return w.maybeAnchored(func() canonjson.Value {
			w.endLine()
			return w.blockList(indent, depth-1)
		})
	case style == 2 && depth > 0:
		return w.maybeAnchored(func() canonjson.Value {
			w.endLine()
			return w.blockCollection(indent+1+w.upTo(2), depth-1)
		})
	}
	defer w.endLine()
	return w.inline(indent+1, depth, false)
}

func (w *writer) maybeAnchored(write func() canonjson.Value) canonjson.Value {
	if w.upTo(3) > 0 {
		return write()
	}
	i := len(w.anchored)
	w.anchored = append(w.anchored, nil)
	fmt.Fprintf(w, "&a%d ", i)
	value := write()
	w.anchored[i] = value
	return value
}

// inline wraps onto lines indented by at least least.
func (w *writer) inline(least, depth int, inFlow bool) canonjson.Value {
	if i := w.upTo(4 * len(w.anchored)); i < len(w.anchored) && w.anchored[i] != nil {
		fmt.Fprintf(w, "*a%d", i)
		return w.anchored[i]
	}
	return w.maybeAnchored(func() canonjson.Value {
		switch style := w.upTo(5); {
		case style == 0:
			i := w.upTo(3)
			w.WriteString([]string{"~", "yes", "-1_0", "1.50"}[i])
			values := []canonjson.Value{canonjson.Null, canonjson.Bool(true), canonjson.Int(-10), canonjson.Float(1.5)}
			return values[i]
		case style == 1:
			return w.quoted(least)
		case style <= 3 && depth > 0:
			return w.flow(style == 2, depth-1)
		case inFlow:
			later := []string{"-", "'q", `"`, "&z", "*", "|", "!", "<<"}
			return w.words(1, []string{"x", "--y", "a:b", "é#"}, later, nil)
		}
		later := []string{"-", "'q", `"`, "&z", "[a,", "}", ">", "?", "%"}
		return w.words(least, []string{"x", "--y", "?a", ":b"}, later, nil)
	})
}

func (w *writer) flow(isList bool, depth int) canonjson.Value {
	gap := func() string { return w.oneOf("", " ", "\n", "\n     ", " # c]\n ") }
	array := canonjson.Array{}
	object := canonjson.Object{}
	brackets := map[bool]string{true: "[]", false: "{}"}[isList]
	w.WriteString(brackets[:1] + gap())
	for i := w.upTo(3); i > 0; i-- {
		key := fmt.Sprint("k", i)
		if !isList {
			fmt.Fprintf(w, w.oneOf("%s: ", "%q:", "? %s\n : "), key)
		}
		value := w.inline(1, depth, true)
		array = append(array, value)
		object.Add(key, value)
		w.WriteString(gap())
		if i > 1 || w.upTo(1) == 0 {
			w.WriteString("," + gap())
		}
	}
	w.WriteString(brackets[1:])
	if isList {
		return array
	}
	return object
}

func (w *writer) quoted(least int) canonjson.Value {
	quote := "'"
	words := []string{"x", "'", `"`, `\`, "#", "a: b", "]", "a\tb", "🚀"}
	spell := func(word string) string { return strings.ReplaceAll(word, "'", "''") }
	if w.upTo(1) == 0 {
		quote = `"`
		words = append(words, "\n", "\x00", "\u2028")
		spell = func(word string) string {
			s := strconv.QuoteToASCII(word)
			return s[1 : len(s)-1]
		}
	}
	w.WriteString(quote)
	defer w.WriteString(quote)
	return w.words(least, words, nil, spell)
}

// words writes one of first, and then more of those or of later, wrapped at random.
func (w *writer) words(least int, first, later []string, spell func(string) string) canonjson.Value {
	text := ""
	choices := first
	for left := w.upTo(3); ; left-- {
		word := w.oneOf(choices...)
		text += word
		if spell != nil {
			word = spell(word)
		}
		w.WriteString(word)
		if left == 0 {
			return canonjson.String(text)
		}
		i := w.upTo(4)
		indent := spaces(least + w.upTo(3))
		w.WriteString([]string{" ", "  ", " \n" + indent, "\n \n" + indent, "\u2029" + indent}[i])
		text += []string{" ", "  ", " ", "\n", "\u2029"}[i]
		choices = slices.Concat(first, later)
	}
}

func (w *writer) blockText(parent int) canonjson.Value {
	style := w.oneOf("|", ">")
	chomp := w.oneOf("", "-", "+")
	step := 1 + w.upTo(2)
	w.WriteString(style + chomp + w.oneOf("", strconv.Itoa(step)) + w.oneOf("\n", " # c\n"))
	text := ""
	blank := 0
	for range w.upTo(3) {
		if text != "" && style == "|" {
			text += "\n"
		} else if text != "" && blank == 0 {
			text += " "
		}
		line := w.oneOf("x", "# y ", "- z", "a: 'b", "...", "[")
		text += strings.Repeat("\n", blank) + line
		blank = w.upTo(2)
		w.WriteString(spaces(parent+step) + line + strings.Repeat("\n", 1+blank))
	}
	if text != "" && chomp != "-" {
		text += "\n"
	}
	if chomp == "+" {
		text += strings.Repeat("\n", blank)
	}
	return canonjson.String(text)
}
