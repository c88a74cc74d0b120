package sweepplan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Binder asks a project's launcher what only the launcher knows about rows:
// their keys in the results database, which of them need an eval of their own,
// and which it cannot run.
type Binder interface {
	// Bind returns one answer for each row, in order. The rows are all that may
	// become jobs, each once, as the benchmarks of a NoEvals sweep.
	//
	// A plan, sweep, check or explanation calls Bind at most once, and never with
	// no rows.
	Bind(rows jobsplit.Jobs) ([]Answer, error)
}

// An Answer is what a launcher says about one row. The zero value changes nothing.
// The jobs of the row carry it as their [matrix.Binding].
type Answer struct {
	// Fingerprint is the row's recipe-fingerprint, in 64 hex digits. A plan prints
	// it on the row's benchmarks, and a sweep on all its jobs.
	Fingerprint string

	// EvalGroup keeps rows that differ in it from competing for an eval.
	EvalGroup string

	// NodeCount replaces that of a multi-node row.
	NodeCount int

	// Fields are printed in every job of the row. None may have a name that
	// sweepplan gives to any row or job, or that this row already has.
	Fields map[string]json.RawMessage

	// Error says why the launcher cannot run the row. It becomes an error with the
	// code [diag.Bind], at the row's item.
	Error string
}

// A Fingerprinter is a simpler kind of [Binder], which only works out keys in the
// results database. It is asked later, when a plan's benchmarks are known.
type Fingerprinter interface {
	// Fingerprints is called once for a plan, and returns 64 hex digits for each
	// of its benchmarks. These marshal as those of a NoEvals sweep do.
	Fingerprints(benchmarks jobsplit.Jobs) ([]string, error)
}

// ErrLauncher is the cause of every error for a [Binder] or [Fingerprinter] that
// fails, or whose answers cannot be used. It is not the cause of an [Answer.Error],
// which is about a config.
var ErrLauncher = errors.New("the launcher gave no usable answers")

// A questioner puts rows to a Binder, and checks its answers.
type questioner struct {
	binder Binder
	code   diag.Code // of the errors for unusable answers
	hint   string
}

// ask returns a usable answer for each row, or errors whose cause is ErrLauncher.
func (q questioner) ask(rows []matrix.Row) ([]Answer, error) {
	jobs, err := jobsplit.Split(rows, jobsplit.NoEvals, evalselect.Policy{})
	if err != nil {
		return nil, err
	}
	var errs diag.List
	answers, err := q.binder.Bind(jobs)
	for _, d := range diag.From(err) {
		if d.Code != diag.Limit {
			d = q.errorAt(d.Pos, d.Message)
		}
		errs = append(errs, d.WithCause(errors.Join(ErrLauncher, err)))
	}
	// A binder that fails on some rows may still answer for the others.
	if err == nil || len(answers) == len(rows) {
		errs = append(errs, q.check(rows, answers)...)
	}
	if err != nil || len(errs) > 0 {
		return nil, limit.Cap(errs)
	}
	return answers, nil
}

// check returns an error for whatever keeps the answers from being used.
func (q questioner) check(rows []matrix.Row, answers []Answer) diag.List {
	if len(answers) != len(rows) {
		gave := english.Count(len(answers), "answer")
		return diag.List{q.errorAt(diag.Pos{}, "the launcher gave "+gave+" for "+english.Count(len(rows), "row"))}
	}
	var errs diag.List
	for i, answer := range answers {
		for _, fault := range answer.faults(&rows[i]) {
			errs = append(errs, q.errorAt(rows[i].Pos, "the launcher's answer for this item "+fault))
		}
	}
	return errs
}

func (q questioner) errorAt(pos diag.Pos, message string) diag.Diagnostic {
	return diag.NewError(pos, q.code, message, q.hint).WithCause(ErrLauncher)
}

// faults says what keeps an answer from being used for a row.
func (a Answer) faults(row *matrix.Row) []string {
	var faults []string
	if a.Fingerprint != "" && !isFingerprint(a.Fingerprint) {
		quoted := english.Quote(a.Fingerprint)
		faults = append(faults, "has the recipe-fingerprint "+quoted+", which is not 64 hex digits")
	}
	if a.NodeCount < 0 || a.NodeCount > math.MaxInt32 {
		faults = append(faults, fmt.Sprintf("has the node-count %d, which is not a count of nodes", a.NodeCount))
	}
	if a.NodeCount != 0 && !row.Kind.IsMultiNode() {
		faults = append(faults, "has a node-count, which only a multi-node row can have")
	}
	for _, name := range slices.Sorted(maps.Keys(a.Fields)) {
		if row.ReservesField(name) {
			faults = append(faults, "sets "+english.Quote(name)+", which is a field of sweepplan's or of the config")
		} else if !json.Valid(a.Fields[name]) {
			faults = append(faults, "sets "+english.Quote(name)+" to something that is not JSON")
		}
	}
	return faults
}

func isFingerprint(text string) bool {
	sum, err := hex.DecodeString(text)
	return err == nil && len(sum) == sha256.Size
}

// refusals are the errors that a launcher answered with.
type refusals struct {
	errs    diag.List
	configs map[string]bool
}

// bind asks the binder, if there is one, about the rows. It gives each its Binding.
func bind(binder Binder, rows []*matrix.Row) (refusals, error) {
	if binder == nil || len(rows) == 0 {
		return refusals{}, nil
	}
	distinct, indexes := distinctRows(rows)
	q := questioner{binder: binder, code: diag.Bind, hint: "a Binder must give one valid Answer for each row"}
	answers, err := q.ask(distinct)
	if err != nil {
		return refusals{}, err
	}
	refused := refusals{configs: map[string]bool{}}
	for i, row := range rows {
		answer := answers[indexes[i]]
		row.Binding = matrix.Binding{
			Fingerprint: answer.Fingerprint,
			EvalGroup:   answer.EvalGroup,
			NodeCount:   answer.NodeCount,
			Fields:      answer.Fields,
		}
		if answer.Error != "" {
			refused.errs = append(refused.errs, refusal(row, answer.Error))
			refused.configs[row.Config] = true
		}
	}
	return refused, nil
}

func refusal(row *matrix.Row, reason string) diag.Diagnostic {
	oneLine := strings.Join(strings.Fields(reason), " ")
	message := "the launcher refuses this item of " + english.Quote(row.Config) + ": " + oneLine
	return diag.NewError(row.Pos, diag.Bind, message, "correct the item or its recipe")
}

// distinctRows returns the first of the rows that have the same JSON, and for each
// of the given rows the index of that first one.
func distinctRows(rows []*matrix.Row) (distinct []matrix.Row, indexes []int) {
	type identity struct{ setup, concs string }
	indexOf := make(map[identity]int, len(rows))
	distinct = make([]matrix.Row, 0, len(rows))
	for _, row := range rows {
		id := identity{setup: row.Fingerprint(), concs: english.Ints(row.Conc)}
		index, seen := indexOf[id]
		if !seen {
			index = len(distinct)
			indexOf[id] = index
			distinct = append(distinct, *row)
		}
		indexes = append(indexes, index)
	}
	return distinct, indexes
}

// bindOrFail is bind for a call that cannot go on without some configs.
func bindOrFail(binder Binder, rows []*matrix.Row) error {
	refused, err := bind(binder, rows)
	if err != nil {
		return err
	}
	return limit.Cap(refused.errs).Err()
}

// bindPlanners binds the rows of the planners at once. If one of them has met
// errors, it returns those and does not ask the binder.
func bindPlanners(binder Binder, planners ...*planner) error {
	var errs diag.List
	var rows []*matrix.Row
	for _, pl := range planners {
		errs = append(errs, pl.errs...)
		rows = append(rows, pl.rows()...)
	}
	if len(errs) > 0 {
		return limit.Cap(errs)
	}
	return bindOrFail(binder, rows)
}

func pointersTo(rows []matrix.Row) []*matrix.Row {
	pointers := make([]*matrix.Row, len(rows))
	for i := range rows {
		pointers[i] = &rows[i]
	}
	return pointers
}

// warnIfUnbound returns the warning for batches that were split with no Binder, if
// a launcher's eval groups could have given them more evals.
func warnIfUnbound(batches []jobsplit.Batch) diag.List {
	for _, b := range batches {
		if b.Mode != jobsplit.Default && b.Mode != jobsplit.EvalsOnly {
			continue
		}
		for i := range b.Rows {
			row := &b.Rows[i]
			if row.Kind.Scenario() == matrix.AgenticCoding && row.SRTRecipe != "" && row.Sized() {
				const message = "agentic evals were selected without asking the launcher, which may evaluate more rows"
				return diag.List{diag.NewWarning(diag.Pos{}, diag.Unbound, message, "set a Binder in the options")}
			}
		}
	}
	return nil
}

// A fingerprintBinder is a Fingerprinter as a Binder.
type fingerprintBinder struct{ Fingerprinter }

func (f fingerprintBinder) Bind(rows jobsplit.Jobs) ([]Answer, error) {
	fingerprints, err := f.Fingerprints(rows)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(fingerprints))
	for i, fingerprint := range fingerprints {
		if fingerprint == "" {
			return nil, errors.New("the launcher gave an empty fingerprint")
		}
		answers[i].Fingerprint = fingerprint
	}
	return answers, nil
}

// addFingerprints asks the fingerprinter, if there is one, about a plan's benchmarks.
func addFingerprints(fingerprinter Fingerprinter, outcomes []jobsplit.Outcome) error {
	if fingerprinter == nil {
		return nil
	}
	var benchmarks []*matrix.Row
	var rows []matrix.Row
	for _, outcome := range outcomes {
		for i, job := range outcome.Jobs {
			if !job.Bucket.IsEval() {
				benchmarks = append(benchmarks, &outcome.Jobs[i].Row)
				rows = append(rows, job.Row)
			}
		}
	}
	q := questioner{
		binder: fingerprintBinder{fingerprinter},
		code:   diag.InvalidValue,
		hint:   "a Fingerprinter must give 64 hex digits for each benchmark",
	}
	answers, err := q.ask(rows)
	for i, answer := range answers {
		benchmarks[i].Binding.Fingerprint = answer.Fingerprint
	}
	return err
}

func warnOfMissingFingerprints(jobs jobsplit.Jobs) diag.List {
	missing := 0
	for i := range jobs {
		job := &jobs[i]
		if !job.Bucket.IsEval() && job.Row.SRTRecipe != "" && job.Row.Binding.Fingerprint == "" {
			missing++
		}
	}
	if missing == 0 {
		return nil
	}
	message := "there is no recipe-fingerprint on " + english.Count(missing, "benchmark") +
		" with srt-recipe, as only the launcher can work it out"
	const hint = "if the results go to the database, have Options.Binder or Options.Fingerprinter give one"
	return diag.List{diag.NewWarning(diag.Pos{}, diag.NoFingerprint, message, hint)}
}
