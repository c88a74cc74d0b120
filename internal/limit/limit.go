// Package limit states how much input is accepted. docs/limits.md gives the
// same figures beside what real projects use.
package limit

const (
	// FileSize is the most bytes in a file.
	FileSize = 8 << 20
	// Marks is the most punctuation marks of YAML and line breaks in a file. It
	// bounds the memory of its tree, which bytes alone do not.
	Marks = 1_000_000
	// Nesting is the most lists and mappings inside one another.
	Nesting = 100
	// AliasSize is the most that the aliases of a file may stand for: the
	// bytes of their text, plus ValueSize for each value.
	AliasSize = 16 << 20
	// ValueSize is what a value weighs besides its text.
	ValueSize = 16
	// Points is the most points in a sweep or plan. A row has at least one.
	Points = 100_000
	// RowsSize is the most bytes of JSON in the rows of one expansion.
	RowsSize = 128 << 20
	// Errors is the most errors reported for a file.
	Errors = 500
)
