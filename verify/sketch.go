package verify

import (
	"hash/crc32"
	"strings"
)

// A sketch has a one-byte hash of the value of each field of the table. Values whose
// hashes differ are different, which rules out a near miss far sooner than their text.
type sketch [64]byte

func sketchOf(v values) sketch {
	var s sketch
	rest := v.text
	for i := range fields {
		var text string
		text, rest, _ = strings.Cut(rest, terminator)
		s[i] = byte(crc32.ChecksumIEEE([]byte(text)))
	}
	return s
}

// differences counts the compared fields that surely differ. More of them may.
func (s *sketch) differences(other *sketch, compared fieldSet) int {
	count := 0
	for i := range fields {
		if compared.has(i) && s[i] != other[i] {
			count++
		}
	}
	return count
}
