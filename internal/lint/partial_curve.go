package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/matrix"
)

// A family is the fields that all curves of one config share.
type family struct {
	modelPrefix, hardware, framework, precision string
}

func familyOf(c config.Config) family {
	return family{modelPrefix: c.ModelPrefix, hardware: hardwareOf(c), framework: c.Framework, precision: c.Precision}
}

// A curve is one line of the results dashboard, which shows it from its newest
// run alone.
type curve struct {
	family
	scenario matrix.Scenario

	// These are set for fixed rows only.
	isl, osl     int
	specDecoding string
	disagg       bool
}

func curveOf(row *matrix.Row) curve {
	c := curve{
		family: family{
			modelPrefix: row.ModelPrefix,
			hardware:    row.Hardware(),
			framework:   row.Framework,
			precision:   row.Precision,
		},
		scenario: row.Kind.Scenario(),
	}
	if c.scenario == matrix.FixedSeqLen {
		c.isl = row.SeqLen.ISL
		c.osl = row.SeqLen.OSL
		c.specDecoding = row.SpecDecoding
		c.disagg = row.Disagg
	}
	return c
}

// curveName returns a name for people, such as "wren fp8 b200 vllm 8k1k mtp".
func curveName(row *matrix.Row) string {
	words := []string{row.ModelPrefix, row.Precision, row.Hardware(), row.Framework}
	if row.Kind.Scenario() != matrix.FixedSeqLen {
		return strings.Join(append(words, string(row.Kind.Scenario())), " ")
	}
	words = append(words, row.SeqLen.String())
	if speculates(row) {
		words = append(words, row.SpecDecoding)
	}
	if row.Disagg {
		words = append(words, "disagg")
	}
	return strings.Join(words, " ")
}

// A curveRun is what a plan does to one curve.
type curveRun struct {
	entry       diag.Pos // the first that benchmarks the curve
	benchmarked map[string]bool
	kept, lost  []*matrix.Row
}

// partialCurve finds the curves that the plan benchmarks for only some of their
// configs, which takes the points of the others off the dashboard.
func partialCurve(in *Input) diag.List {
	if slices.ContainsFunc(in.Entries, func(e Entry) bool { return e.AppendOnly }) {
		return nil
	}
	runs, byCurve := benchmarkedCurves(in.Entries)
	for _, key := range configsNear(in, byCurve) {
		addLostRows(in, key, byCurve)
	}
	var findings diag.List
	for _, run := range runs {
		if len(run.lost) > 0 {
			findings = append(findings, run.finding())
		}
	}
	return findings
}

func benchmarkedCurves(entries []Entry) (runs []*curveRun, byCurve map[curve]*curveRun) {
	byCurve = map[curve]*curveRun{}
	for _, e := range entries {
		for i := range e.Jobs {
			if e.Jobs[i].Bucket.IsEval() {
				continue
			}
			row := &e.Jobs[i].Row
			run := byCurve[curveOf(row)]
			if run == nil {
				run = &curveRun{entry: e.Pos, benchmarked: map[string]bool{}}
				byCurve[curveOf(row)] = run
				runs = append(runs, run)
			}
			run.benchmarked[row.Config] = true
			run.kept = append(run.kept, row)
		}
	}
	return runs, byCurve
}

// configsNear returns the configs of the head that may have points on the curves.
// It leaves out those of an incomplete entry, which may lack their jobs only
// until an error is fixed.
func configsNear(in *Input, byCurve map[curve]*curveRun) []string {
	families := map[family]bool{}
	for c := range byCurve {
		families[c.family] = true
	}
	undecided := map[string]bool{}
	for _, e := range in.Entries {
		if e.Incomplete {
			for _, key := range e.Configs {
				undecided[key] = true
			}
		}
	}
	return slices.DeleteFunc(in.head.valid.Keys(), func(key string) bool {
		c, _ := in.head.valid.Config(key)
		return !families[familyOf(c)] || undecided[key]
	})
}

// addLostRows adds a config's rows to the runs that leave it out, if it has
// points on their curve in the base too.
func addLostRows(in *Input, key string, byCurve map[curve]*curveRun) {
	isLeftOut := func(row *matrix.Row) bool {
		run := byCurve[curveOf(row)]
		return run != nil && !run.benchmarked[key]
	}
	// Items are cheaper than rows, and most configs have none that is left out.
	if !slices.ContainsFunc(itemsOf(in.head.valid, key), func(it Item) bool { return isLeftOut(&it.Row) }) {
		return
	}
	// A config that cannot be expanded has no points.
	rows, _ := pointdiff.Rows(in.head.valid, key)
	oldRows, _ := pointdiff.Rows(in.base.valid, key)
	inBase := map[curve]bool{}
	for i := range oldRows {
		inBase[curveOf(&oldRows[i])] = true
	}
	for i := range rows {
		row := &rows[i]
		if isLeftOut(row) && inBase[curveOf(row)] {
			run := byCurve[curveOf(row)]
			run.lost = append(run.lost, row)
		}
	}
}

func (run *curveRun) finding() diag.Diagnostic {
	var leftOut []string
	for _, row := range run.lost {
		leftOut = append(leftOut, row.Config)
	}
	message := fmt.Sprintf("the dashboard's curve %s will keep %s and lose %s, as the plan leaves out %s",
		english.Quote(curveName(run.kept[0])), english.Count(countPoints(run.kept), "point"),
		english.Number(countPoints(run.lost)), quoteAll(inorder.Distinct(leftOut)))
	const hint = "name the configs that are left out too, delete them, or use append-only"

	// A config with speculative decoding often replaces one without on purpose.
	if slices.ContainsFunc(run.kept, speculates) && !slices.ContainsFunc(run.lost, speculates) {
		return note(run.entry, message, hint)
	}
	return warning(run.entry, message, hint)
}

// countPoints counts each point once, however many rows have it.
func countPoints(rows []*matrix.Row) int {
	var points []pointdiff.Point
	for _, row := range rows {
		points = append(points, pointdiff.PointsOf(row)...)
	}
	return len(inorder.Distinct(points))
}
