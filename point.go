package sweepplan

import (
	"github.com/sweepplan/sweepplan/matrix"
)

// A point is a recipe at one concurrency.
type point struct {
	recipe string
	conc   int
}

func pointsOf(rows []matrix.Row) map[point]bool {
	points := map[point]bool{}
	for _, row := range rows {
		recipe := row.Fingerprint()
		for _, conc := range row.Conc {
			points[point{recipe, conc}] = true
		}
	}
	return points
}
