// Package pointdiff finds which points two revisions of a project share.
//
// A setup is a row less its concurrency, and a point is a setup at one
// concurrency. Two revisions share a point if both have it, and what it takes
// from its srt-recipe is the same in both. The diff of a change, the rules of
// append-only entries and the findings of a check all rest on this comparison.
package pointdiff

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Point is a setup at one concurrency.
type Point struct {
	Setup string // the fingerprint of its rows
	Conc  int
}

// PointsOf returns a point for each concurrency of a row, repeats included.
func PointsOf(row *matrix.Row) []Point {
	setup := row.Fingerprint()
	points := make([]Point, len(row.Conc))
	for i, conc := range row.Conc {
		points[i] = Point{Setup: setup, Conc: conc}
	}
	return points
}

// Rows expands one config. If the catalog has no such config, there are no rows
// and no error.
func Rows(catalog *config.Catalog, key string) ([]matrix.Row, error) {
	if !catalog.Has(key) {
		return nil, nil
	}
	return (*matrix.Catalog)(catalog).Expand(matrix.Selection{Keys: []string{key}})
}

// A Comparison compares a project with an earlier revision of it. It is not
// safe for use by several goroutines.
type Comparison struct {
	head, base *config.Catalog
	isEdited   map[string]bool // by srt-recipe, for those compared so far
}

// Compare returns the comparison of two catalogs that have no errors.
func Compare(head, base *config.Catalog) *Comparison {
	return &Comparison{head: head, base: base, isEdited: map[string]bool{}}
}

// OldRows returns the rows of a config in the head that have a point which the
// base shares.
func (c *Comparison) OldRows(key string) []matrix.Row {
	// A config that cannot be expanded has no points, and so shares none.
	rows, _ := Rows(c.head, key)
	baseRows, _ := Rows(c.base, key)
	old := c.shareable(baseRows)
	return slices.DeleteFunc(rows, func(row matrix.Row) bool {
		return !slices.ContainsFunc(PointsOf(&row), func(p Point) bool { return old[p] })
	})
}

// shareable returns the points of one revision's rows, less those whose recipe
// was edited. The other revision shares exactly those of them that it has too.
func (c *Comparison) shareable(rows []matrix.Row) map[Point]bool {
	points := map[Point]bool{}
	for i := range rows {
		if c.editedFile(rows[i].SRTRecipe) != "" {
			continue
		}
		for _, p := range PointsOf(&rows[i]) {
			points[p] = true
		}
	}
	return points
}

// editedFile returns the file that an srt-recipe names if the value that it
// takes from that file has changed, and otherwise "".
func (c *Comparison) editedFile(srtRecipe string) string {
	if srtRecipe == "" {
		return ""
	}
	edited, compared := c.isEdited[srtRecipe]
	if !compared {
		edited = c.head.Recipes().Differs(srtRecipe, c.base.Recipes())
		c.isEdited[srtRecipe] = edited
	}
	if !edited {
		return ""
	}
	file, _ := recipe.Split(srtRecipe)
	return c.head.Recipes().File(file).Name
}

// Rewritten reports whether the master files say something else of a config in
// the two revisions. Its points may be the same all the same, as when a range is
// replaced by a list.
func (c *Comparison) Rewritten(key string) bool {
	now, _ := c.head.Config(key)
	old, _ := c.base.Config(key)
	return slices.ContainsFunc(matrix.Scenarios(), func(s matrix.Scenario) bool {
		return !now.SameIn(string(s), old)
	})
}
