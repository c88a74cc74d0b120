package limit

// RecipesSize is the most bytes in all the recipe files that are read together.
const RecipesSize = 64 << 20
