// Package english puts numbers and quoted text into the sentences of messages
// and reports.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Quote quotes text from a file for a message. Text of more than 80 characters
// is cut, and followed by an ellipsis.
func Quote(text string) string {
	const maxLength = 80
	cut := fmt.Sprintf("%.*s", maxLength, text)
	if len(cut) < len(text) {
		return strconv.Quote(cut) + "…"
	}
	return strconv.Quote(text)
}

// Number writes n with commas between thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns a number and its noun, such as "1 job" or "1,000 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ry"):
		return Number(n) + " " + strings.TrimSuffix(noun, "y") + "ies"
	}
	return Number(n) + " " + noun + "s"
}

// Ints returns a list of numbers, such as "4, 8, 16".
func Ints(values []int) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.Itoa(v)
	}
	return strings.Join(words, ", ")
}
