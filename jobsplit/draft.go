package jobsplit

import (
	"cmp"
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// A draft is the jobs of a run while they can still be dropped or cut. Each step
// that takes a point away records why.
type draft struct {
	batches []Batch
	lines   []line
	points  [][]PointResult // by batch
}

// A line is one row as a sweep prints it: a benchmark, an eval, both or neither.
type line struct {
	batch       int // the index in the draft's batches
	row         *matrix.Row
	conc        []int
	benchmarked bool
	eval        eval

	// extra marks the second line of a row that a suite evaluates, which holds
	// its standard eval.
	extra bool
}

// An eval is the eval of a line. The zero value is none.
type eval struct {
	reason evalselect.Reason
	suite  evalselect.Suite
	conc   int // the one concurrency of a multi-node eval, or zero for all of the line's
}

func (l *line) evaluated() bool { return l.eval.reason != "" }

// evalConcs returns the concurrencies that the line is evaluated at.
func (l *line) evalConcs() []int {
	if l.eval.conc > 0 {
		return []int{l.eval.conc}
	}
	return l.conc
}

// newDraft selects the evals of each batch, and drops those that collide.
func newDraft(batches []Batch, policy evalselect.Policy) (*draft, error) {
	rows := 0
	for _, batch := range batches {
		if err := batch.validate(); err != nil {
			return nil, err
		}
		rows += len(batch.Rows)
	}
	d := &draft{
		batches: batches,
		lines:   make([]line, 0, rows),
		points:  make([][]PointResult, len(batches)),
	}
	for i := range batches {
		d.points[i] = make([]PointResult, 0, len(batches[i].Rows))
		d.addBatch(i, policy)
	}
	d.dropLowPrefillEP()
	if policy.OnePerKey {
		d.dropCollisions()
	}
	return d, nil
}

// addBatch adds a line for each row of a batch, and then its extras.
func (d *draft) addBatch(index int, policy evalselect.Policy) {
	rows := d.batches[index].Rows
	mode := d.batches[index].Mode
	var decisions []evalselect.Decision
	switch mode {
	case Default, EvalsOnly:
		decisions = evalselect.Select(rows, policy)
	case AllEvals:
		decisions = evalselect.SelectAll(rows, policy)
	}

	extras := map[int]line{} // by the index of their row
	for i := range rows {
		row := &rows[i]
		plain := line{batch: index, row: row, conc: row.Conc, benchmarked: mode.Benchmarks()}
		agentic := row.Kind.Scenario() == matrix.AgenticCoding
		if mode == NoEvals || mode == Default && agentic && !policy.AgenticByDefault {
			d.lines = append(d.lines, plain)
			continue
		}
		standard := d.applyDecision(plain, decisions[i], policy.Standard)
		suite, hasSuite := policy.Suites[row.ModelPrefix]
		switch {
		case !agentic || !hasSuite:
			d.lines = append(d.lines, standard)
		case mode == AllEvals:
			d.lines = append(d.lines, plain.evaluatedBy(suite), standard)
		default:
			d.lines = append(d.lines, plain.evaluatedBy(suite))
			if standard.evaluated() {
				standard.benchmarked = false
				standard.extra = true
				extras[i] = standard
			}
		}
	}
	d.lines = append(d.lines, orderExtras(extras, decisions)...)
}

// applyDecision returns the line with its eval if it was chosen, and records the
// points that were not.
func (d *draft) applyDecision(l line, decision evalselect.Decision, suite evalselect.Suite) line {
	passedOver := PointResult{Eval: true, Suite: suite, Reason: decision.Reason}
	if !decision.Reason.Chosen() {
		// A fallback does not take the eval of a row that is below the floor anyway.
		if decision.By >= 0 && decision.Reason != evalselect.BelowFloor {
			passedOver.By = &d.batches[l.batch].Rows[decision.By]
		}
		d.record(&l, passedOver, l.conc...)
		return l
	}
	l.conc = decision.Conc
	l.eval = eval{reason: decision.Reason, suite: suite, conc: decision.EvalConc}
	passedOver.Reason = evalselect.Outranked
	for _, conc := range l.conc {
		if l.eval.conc > 0 && conc != l.eval.conc {
			d.record(&l, passedOver, conc)
		}
	}
	return l
}

// evaluatedBy returns the line with the eval of one of the policy's suites.
func (l line) evaluatedBy(suite evalselect.Suite) line {
	l.eval = eval{reason: evalselect.InSuite, suite: suite}
	if l.row.Kind.IsMultiNode() {
		l.eval.conc = slices.Max(l.conc)
	}
	return l
}

// orderExtras lists the extras as the Python planner does: single-node ones,
// multi-node ones and then fallbacks, each by the first row of its group.
func orderExtras(extras map[int]line, decisions []evalselect.Decision) []line {
	var ordered []line
	listed := map[int]bool{}
	for i, decision := range decisions {
		winner := i
		if decision.By >= 0 {
			winner = decision.By
		}
		extra, ok := extras[winner]
		if ok && !listed[winner] {
			listed[winner] = true
			ordered = append(ordered, extra)
		}
	}
	rank := func(l line) int {
		switch {
		case l.eval.reason == evalselect.Fallback:
			return 3
		case l.row.Kind.IsMultiNode():
			return 2
		}
		return 1
	}
	slices.SortStableFunc(ordered, func(a, b line) int { return cmp.Compare(rank(a), rank(b)) })
	return ordered
}

// dropLowPrefillEP applies each batch's MinPrefillEP.
func (d *draft) dropLowPrefillEP() {
	for i := range d.lines {
		l := &d.lines[i]
		tooLow := l.row.Kind.IsMultiNode() && max(1, l.row.Prefill.EP) < d.batches[l.batch].MinPrefillEP
		if tooLow && l.evaluated() {
			d.record(l, PointResult{Eval: true, Suite: l.eval.suite, Reason: LowPrefillEP}, l.evalConcs()...)
			l.eval = eval{}
		}
	}
}

// record notes the same result for some points of a line.
func (d *draft) record(l *line, result PointResult, concs ...int) {
	result.Row = l.row
	for _, conc := range concs {
		result.Conc = conc
		d.points[l.batch] = append(d.points[l.batch], result)
	}
}

// completeRecord records the points that are left to run, and returns the results
// of each batch. Nothing may be taken from the draft afterwards.
func (d *draft) completeRecord() [][]PointResult {
	for i := range d.lines {
		l := &d.lines[i]
		if l.benchmarked {
			d.record(l, PointResult{Reason: Benchmarked}, l.conc...)
		}
		if l.evaluated() {
			d.record(l, PointResult{Eval: true, Suite: l.eval.suite, Reason: l.eval.reason}, l.evalConcs()...)
		}
	}
	for i, batch := range d.batches {
		if batch.Mode == AllEvals {
			followMerges(d.points[i])
		}
	}
	return d.points
}

// outcomes completes the record, and makes jobs of the lines.
func (d *draft) outcomes() []Outcome {
	// Jobs are large, so they are counted first and never moved.
	counts := make([]int, len(d.batches))
	for _, l := range d.lines {
		if l.benchmarked {
			counts[l.batch]++
		}
		if l.evaluated() {
			counts[l.batch]++
		}
	}
	outcomes := make([]Outcome, len(d.batches))
	for i, points := range d.completeRecord() {
		outcomes[i] = Outcome{Jobs: make(Jobs, 0, counts[i]), Points: points}
	}
	for i := range d.lines {
		l := &d.lines[i]
		mode := d.batches[l.batch].Mode
		outcome := &outcomes[l.batch]
		if l.benchmarked {
			outcome.Jobs = append(outcome.Jobs, l.job(mode, routeOf(l.row.Kind).benchmarks))
		}
		if l.evaluated() {
			outcome.Jobs = append(outcome.Jobs, l.job(mode, routeOf(l.row.Kind).evals))
		}
	}
	return outcomes
}

// An evalPoint identifies one eval of a row at one concurrency.
type evalPoint struct {
	row   *matrix.Row
	suite evalselect.Suite
	conc  int
}

// followMerges gives each merged point the result that it has in the row that it
// was merged into.
func followMerges(points []PointResult) {
	results := map[evalPoint]*PointResult{}
	for i, p := range points {
		if p.Row.Kind.IsMultiNode() {
			results[evalPoint{row: p.Row, suite: p.Suite, conc: p.Conc}] = &points[i]
		}
	}
	for i, p := range points {
		if p.Reason == evalselect.Merged {
			result := results[evalPoint{row: p.By, suite: p.Suite, conc: p.Conc}]
			points[i].Merged = true
			points[i].Reason = result.Reason
			points[i].By = cmp.Or(result.By, p.By)
		}
	}
}

// job returns the line's job for one bucket.
func (l *line) job(mode Mode, bucket Bucket) Job {
	job := Job{
		Row:        l.row.WithConc(l.conc...),
		Bucket:     bucket,
		Mode:       mode,
		EvalReason: l.eval.reason,
		EvalConc:   l.eval.conc,
		Suite:      l.eval.suite,
		EvalOnly:   !l.benchmarked,
	}
	if job.EvalOnly {
		job.Row.RequirePower = false // an eval alone measures no power
	}
	// A row keeps its name when others merge into it.
	if l.row.Kind == matrix.MultiNodeAgentic && l.row.NameConc == 0 && l.conc[0] != l.row.Conc[0] {
		job.Row.NameConc = l.row.Conc[0]
	}
	return job
}
