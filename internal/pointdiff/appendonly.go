package pointdiff

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/matrix"
)

func notAppendOnly(pos diag.Pos, message string) diag.Diagnostic {
	return diag.NewError(pos, diag.NotAppendOnly, message,
		"an append-only change may only add points to the configs that it names; undo this, or remove append-only")
}

// A Scope holds the key of each config that append-only entries name, with the
// scenarios that those entries cover.
type Scope map[string][]matrix.Scenario

// CheckScope refuses every change to a config that lies outside the scope. A
// deleted config has no place in the head, and is reported at the entry.
func (c *Comparison) CheckScope(entry diag.Pos, scope Scope) diag.List {
	var errs diag.List
	for _, key := range c.base.Keys() {
		if !c.head.Has(key) {
			errs = append(errs, notAppendOnly(entry, english.Quote(key)+" was deleted"))
		}
	}
	for _, key := range c.head.Keys() {
		now, _ := c.head.Config(key)
		if change := c.changeOutside(scope, now); change != "" {
			errs = append(errs, notAppendOnly(now.Pos, english.Quote(key)+" "+change))
		}
	}
	return errs
}

// changeOutside describes the first change to a config that the scope does not
// allow. It returns "" if there is none.
func (c *Comparison) changeOutside(scope Scope, now config.Config) string {
	old, existed := c.base.Config(now.Key)
	if !existed {
		return "is not in the base revision"
	}
	covered, named := scope[now.Key]
	for _, s := range matrix.Scenarios() {
		scenario := string(s)
		if named && now.Has(scenario) != old.Has(scenario) {
			return "gained or lost " + scenario
		}
		if slices.Contains(covered, s) {
			continue
		}
		if file := c.firstEditedFile(now, scenario); file != "" {
			return "changed with " + file + ", and no entry covers it"
		}
		if now.SameIn(scenario, old) {
			continue
		}
		if named {
			return "changed in " + scenario + ", which no entry's scenario-type covers"
		}
		return "changed, and no entry names it"
	}
	return ""
}

// firstEditedFile returns the first edited recipe among the items of a scenario,
// or "" if there is none.
func (c *Comparison) firstEditedFile(now config.Config, scenario string) string {
	for i := range now.Items {
		item := &now.Items[i]
		if file := c.editedFile(item.SRTRecipe); file != "" && item.Scenario == scenario {
			return file
		}
	}
	return ""
}

// An Addition is what one row of the head adds to the base.
type Addition struct {
	New    []int // the concurrencies that neither the base nor an earlier row has
	InBase int   // how many of its concurrencies the base has
}

// Appended compares the rows that one batch has in the two revisions, and
// returns an addition for each row of the head. It fails unless the head only
// adds points, and each of those extends a series of the base. Errors about the
// whole batch name firstKey, and point at the entry.
func (c *Comparison) Appended(entry diag.Pos, firstKey string, oldRows, rows []matrix.Row) ([]Addition, diag.List) {
	if len(oldRows) == 0 {
		message := english.Quote(firstKey) + " has no rows to append to in the base revision"
		return nil, diag.List{notAppendOnly(entry, message)}
	}
	if errs := c.checkNoneLost(oldRows, rows); len(errs) > 0 {
		return nil, errs
	}
	additions := c.additions(oldRows, rows)
	var added []matrix.Row
	for i, addition := range additions {
		if len(addition.New) > 0 {
			added = append(added, rows[i])
		}
	}
	if len(added) == 0 {
		message := "the change adds no point to " + english.Quote(firstKey)
		const hint = "add one, or remove append-only to run the old points again"
		return nil, diag.List{diag.NewError(entry, diag.NotAppendOnly, message, hint)}
	}
	if errs := checkSeries(oldRows, added); len(errs) > 0 {
		return nil, errs
	}
	return additions, nil
}

func (c *Comparison) additions(oldRows, rows []matrix.Row) []Addition {
	additions := make([]Addition, len(rows))
	old := c.shareable(oldRows)
	seen := map[Point]bool{}
	for i := range rows {
		for _, p := range PointsOf(&rows[i]) {
			if old[p] {
				additions[i].InBase++
			} else if !seen[p] {
				seen[p] = true
				additions[i].New = append(additions[i].New, p.Conc)
			}
		}
	}
	return additions
}

// checkNoneLost reports the first point of each config that the head lacks.
func (c *Comparison) checkNoneLost(oldRows, rows []matrix.Row) diag.List {
	var errs diag.List
	kept := c.shareable(rows)
	reported := map[string]bool{}
	for _, row := range oldRows {
		for _, p := range PointsOf(&row) {
			if kept[p] || reported[row.Config] {
				continue
			}
			reported[row.Config] = true
			message := fmt.Sprintf("%s lost or changed a point: concurrency %d of the item at line %d of the base",
				english.Quote(row.Config), p.Conc, row.Pos.Line)
			if file := c.editedFile(row.SRTRecipe); file != "" {
				message += ", whose recipe changed in " + file
			}
			now, _ := c.head.Config(row.Config)
			errs = append(errs, notAppendOnly(now.Pos, message))
		}
	}
	return errs
}

// A series is the points that must share an image for one to be appended.
type series struct {
	model, modelPrefix, precision, framework, runner string

	disagg, offloads bool
	scenario         matrix.Scenario
	hardware         string // of every worker

	// These are set for fixed rows only.
	isl, osl     int
	specDecoding string
}

func seriesOf(row *matrix.Row) series {
	s := series{
		model:       row.Model,
		modelPrefix: row.ModelPrefix,
		precision:   row.Precision,
		framework:   row.Framework,
		runner:      row.Runner,
		disagg:      row.Disagg,
		offloads:    row.KVOffloadBackend != matrix.Component{},
		scenario:    row.Kind.Scenario(),
	}
	for _, w := range row.Workers() {
		if w.Hardware != "" {
			s.hardware += w.Name + strconv.Quote(w.Hardware)
		}
	}
	if s.scenario == matrix.FixedSeqLen {
		s.isl = row.SeqLen.ISL
		s.osl = row.SeqLen.OSL
		s.specDecoding = row.SpecDecoding
	}
	return s
}

// checkSeries reports each added row that does not extend a series of the base
// with that series' one image.
func checkSeries(oldRows, added []matrix.Row) diag.List {
	images := map[series][]string{}
	for _, row := range oldRows {
		s := seriesOf(&row)
		if !slices.Contains(images[s], row.Image) {
			images[s] = append(images[s], row.Image)
		}
	}
	var errs diag.List
	for _, row := range added {
		old := images[seriesOf(&row)]
		if len(old) == 0 {
			const message = "this item starts a series that has no points in the base revision"
			errs = append(errs, notAppendOnly(row.Pos, message))
		} else if !slices.Equal(old, []string{row.Image}) {
			message := "this item extends a series whose old points do not all use " + english.Quote(row.Image)
			errs = append(errs, notAppendOnly(row.Pos, message))
		}
	}
	return errs
}
