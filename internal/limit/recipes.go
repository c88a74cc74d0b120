package limit

const (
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
)
