package sweepplan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/matrix"
)

func notAppendOnly(pos diag.Pos, message string) diag.Diagnostic {
	return diag.NewError(pos, diag.NotAppendOnly, message, "an append-only change may only add points to the configs that it names; undo this, or remove append-only")
}

// checkAppendScope refuses every change to a config that the entries do not cover.
func (c *comparison) checkAppendScope(entries []PlannedEntry) (errs diag.List) {
	p, base, at := c.head, c.base, entries[0].Entry.Pos
	if base == nil {
		return diag.List{diag.NewError(at, diag.NotAppendOnly, "an append-only entry needs the base revision", "set Options.Base")}
	}
	if len(base.errs) > 0 {
		return diag.List{inBase(base.errs)}
	}
	named, covered := scopeOf(entries)
	for _, key := range base.catalog.Keys() {
		if _, ok := p.catalog.Config(key); !ok {
			errs = append(errs, notAppendOnly(at, english.Quote(key)+" was deleted"))
		}
	}
	for _, key := range p.catalog.Keys() {
		config, _ := p.catalog.Config(key)
		old, existed := base.catalog.Config(key)
		for _, s := range matrix.Scenarios() {
			var fault string
			switch {
			case !existed:
				fault = "is not in the base revision"
			case named[key] && config.Has(s) != old.Has(s):
				fault = "gained or lost " + string(s)
			case covered[claim{config: key, scenario: s}]:
				continue
			case c.editedRecipeIn(config, s) != "":
				fault = "changed with " + c.editedRecipeIn(config, s) + ", and no entry covers it"
			case config.SameIn(s, old):
				continue
			case named[key]:
				fault = "changed in " + string(s) + ", which no entry's scenario-type covers"
			default:
				fault = "changed, and no entry names it"
			}
			errs = append(errs, notAppendOnly(config.Pos, english.Quote(key)+" "+fault))
			break
		}
	}
	return errs
}

// A series is one curve of the results dashboard. Its points share an image.
type series struct {
	model, modelPrefix, precision, framework, runner string
	disagg, offloads                                 bool
	scenario                                         matrix.Scenario
	hardware                                         string // of every worker
	isl, osl                                         int
	specDecoding                                     string
}

func seriesOf(r *matrix.Row) series {
	s := series{
		model: r.Model, modelPrefix: r.ModelPrefix, precision: r.Precision, framework: r.Framework, runner: r.Runner,
		disagg: r.Disagg, offloads: r.KVOffloadBackend != matrix.Component{}, scenario: r.Kind.Scenario(),
	}
	for _, w := range r.Workers() {
		if w.Hardware != "" {
			s.hardware += w.Name + strconv.Quote(w.Hardware)
		}
	}
	if s.scenario == matrix.FixedSeqLen {
		s.isl, s.osl, s.specDecoding = r.SeqLen.ISL, r.SeqLen.OSL, r.SpecDecoding
	}
	return s
}

// appended returns the points of a batch's rows that the base lacks, each once.
func (c *comparison) appended(e *PlannedEntry, batch matrix.Selection, rows []matrix.Row) (added []matrix.Row, errs diag.List) {
	fail := func(d ...diag.Diagnostic) ([]matrix.Row, diag.List) { return nil, d }
	oldRows, err := c.base.catalog.Expand(batch)
	if err != nil {
		return fail(inBase(diag.From(err)))
	}
	if len(oldRows) == 0 {
		return fail(notAppendOnly(e.Entry.Pos, english.Quote(batch.Keys[0])+" has no rows to append to in the base revision"))
	}
	if lost := c.lostPoints(oldRows, c.shared(rows)); len(lost) > 0 {
		return fail(lost...)
	}
	old, seen := c.shared(oldRows), map[point]bool{}
	for _, row := range rows {
		recipe := row.Fingerprint()
		row.Conc = slices.DeleteFunc(row.Conc, func(conc int) bool {
			pt := point{recipe, conc}
			if old[pt] {
				e.Omitted = omit(e.Omitted, Omission{Config: row.Config, Cause: InBase, Points: 1})
			}
			repeated := seen[pt]
			seen[pt] = true
			return old[pt] || repeated
		})
		if len(row.Conc) > 0 {
			added = append(added, row)
		}
	}
	if len(added) == 0 {
		return fail(diag.NewError(e.Entry.Pos, diag.NotAppendOnly, "the change adds no point to "+english.Quote(batch.Keys[0]), "add one, or remove append-only to run the old points again"))
	}
	return added, strayPoints(oldRows, added)
}

// lostPoints reports the first lost point of each config.
func (c *comparison) lostPoints(oldRows []matrix.Row, now map[point]bool) (errs diag.List) {
	reported := map[string]bool{}
	for _, row := range oldRows {
		recipe := row.Fingerprint()
		for _, conc := range row.Conc {
			if !now[point{recipe, conc}] && !reported[row.Config] {
				reported[row.Config] = true
				config, _ := c.head.catalog.Config(row.Config)
				message := fmt.Sprintf("%s lost or changed a point: concurrency %d of the item at line %d of the base", english.Quote(row.Config), conc, row.Pos.Line)
				if file := c.editedRecipe(&row); file != "" {
					message += ", whose recipe changed in " + file
				}
				errs = append(errs, notAppendOnly(config.Pos, message))
			}
		}
	}
	return errs
}

// strayPoints reports new points that would not extend one old curve.
func strayPoints(oldRows, added []matrix.Row) (errs diag.List) {
	images := map[series][]string{}
	for i := range oldRows {
		if s := seriesOf(&oldRows[i]); !slices.Contains(images[s], oldRows[i].Image) {
			images[s] = append(images[s], oldRows[i].Image)
		}
	}
	for i, row := range added {
		switch old := images[seriesOf(&added[i])]; {
		case len(old) == 0:
			errs = append(errs, notAppendOnly(row.Pos, "this item starts a series that has no points in the base revision"))
		case len(old) > 1 || old[0] != row.Image:
			errs = append(errs, notAppendOnly(row.Pos, "this item extends a series whose old points do not all use "+english.Quote(row.Image)))
		}
	}
	return errs
}
