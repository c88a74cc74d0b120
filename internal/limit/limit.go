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
	// RecipesSize is the most bytes in all the recipe files that are read together.
	RecipesSize = 64 << 20
	// Named is the most configs that the entries of a plan name, counting each
	// once for each entry.
	Named = 1_000_000
	// JSONSize is the most bytes in a file of jobs or results.
	JSONSize = 256 << 20
	// ResultFiles is the most files and folders in the results of one attempt.
	ResultFiles = 250_000
	// ResultsSize is the most bytes that the JSON and zip files in the zip files
	// of one attempt expand to.
	ResultsSize = 1 << 30
	// ResultPoints is the most different points that the results of one attempt describe.
	ResultPoints = 250_000
	// Unexpected is how many more unexpected results a report may list than its
	// plan has points.
	Unexpected = 10_000
	// ZipNesting is the most zip files inside one another.
	ZipNesting = 3
)
