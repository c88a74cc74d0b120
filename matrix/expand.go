package matrix

import (
	"errors"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Trace is the rows of a selection, and what its filters did.
type Trace struct {
	Rows    []Row
	Effects []Effect

	// Skipped are the keys of the chosen configs that have one of
	// [Schema.SkipScenarios], unless the selection names its scenarios.
	Skipped []string

	// Warnings name filter values that match nothing, and so may be typos.
	Warnings diag.List
}

// An Effect is what one filter did to one config. A filter that moves a point,
// to another concurrency or a lower ep, removes it and adds another.
type Effect struct {
	Config         string
	Filter         string // named as the command's flag is, such as "max-tp"
	Removed, Added int    // points
}

// Expand returns the rows that sel chooses: config by config, fixed blocks
// before agentic ones, item by item. The rows share no memory with the catalog
// or each other.
//
// An item is an error here, not in [Parse], if it offloads to DRAM and does not
// fit its runner's hardware record, or if its nodes cannot be counted.
func (c *Catalog) Expand(sel Selection) ([]Row, error) {
	trace, err := c.Trace(sel)
	return trace.Rows, err
}

// Trace is [Catalog.Expand] that also says what the filters did to the configs
// of sel.Keys.
func (c *Catalog) Trace(sel Selection) (Trace, error) {
	if c == nil || c.configs == nil {
		return Trace{}, errors.New("matrix: a Catalog must come from Parse or Load")
	}
	if c.err != nil {
		return Trace{}, c.err
	}
	keys, errs := c.keys, diag.List(nil)
	if sel.Keys != nil {
		keys, errs = keymatch.NewSet(c.keys, func(key string) bool { _, ok := c.configs[key]; return ok }).Resolve(sel.Keys)
	}
	if errs = append(errs, c.validate(sel)...); len(errs) > 0 {
		return Trace{}, errs.Err()
	}
	e := expansion{catalog: c, sel: &sel}
	var skipped []string
	for _, key := range keys {
		config := c.configs[key]
		runners := e.runners(config.Runner)
		if len(config.skipped) > 0 && len(runners) > 0 && sel.Scenarios == nil && sel.excludesConfig(&config.shared) == "" {
			skipped = append(skipped, key)
		}
		for _, b := range config.blocks {
			for i := range b.items {
				if err := e.choose(&b, &b.items[i], runners); err != nil {
					return Trace{}, err
				}
			}
		}
	}
	if len(e.errs) > 0 {
		return Trace{}, e.errs.Err()
	}
	rows := make([]Row, 0, e.rows)
	for _, ch := range e.chosen {
		rows = ch.appendRows(rows)
	}
	warnings := c.unmatched(sel, rows)
	if sel.ExpNames != nil {
		if rows = e.named(rows); len(e.errs) > 0 {
			return Trace{}, e.errs.Err()
		}
	}
	return Trace{Rows: rows, Effects: e.effects, Skipped: skipped, Warnings: warnings}, nil
}

// An expansion counts its rows before it makes any, so that too many are
// refused cheaply.
type expansion struct {
	catalog            *Catalog
	sel                *Selection
	chosen             []choice
	effects            []Effect
	errs               diag.List
	rows, points, size int64
}

// A choice is an item that passed the filters.
type choice struct {
	item       *item
	ep, dramGB int
	concs      []int
	runners    []string
	nodes      map[string]int // by runner, in the recipe layout
}

func (e *expansion) runners(label string) []string {
	if e.sel.NodeFilter == "" {
		return []string{label}
	}
	candidates := slices.Clone(e.catalog.labels[label])
	if e.sel.MatchLabel {
		candidates = inorder.Distinct(append([]string{label}, candidates...))
	}
	return slices.DeleteFunc(candidates, func(name string) bool { return !strings.Contains(name, e.sel.NodeFilter) })
}

func (e *expansion) choose(b *block, it *item, runners []string) error {
	row := &it.row
	record := func(filter string, removed, added int) { e.record(Effect{row.Config, filter, removed, added}) }
	filter := e.sel.excludes(row)
	if filter == "" && len(runners) == 0 {
		filter = "runner-node-filter"
	}
	if filter != "" {
		record(filter, len(it.concs(e.sel.Step)), 0)
		return nil
	}
	ch := choice{item: it, ep: row.EP, concs: it.bounded(e.sel, record), runners: runners}
	if len(ch.concs) == 0 {
		return nil
	}
	if row.Kind == SingleNode && e.sel.MaxEP > 0 && e.sel.MaxEP < ch.ep {
		ch.ep = e.sel.MaxEP
		record("max-ep", len(ch.concs), len(ch.concs))
	}
	if row.offloads() {
		var errs diag.List
		ch.dramGB, errs = e.catalog.dramShare(row, b.dramUtilization)
		e.errs = append(e.errs, errs...)
	}
	if row.Kind.IsMultiNode() && e.catalog.schema.Layout == RecipeLayout {
		ch.nodes = map[string]int{}
		for _, runner := range runners {
			var errs diag.List
			ch.nodes[runner], errs = e.catalog.nodeCount(row, runner)
			e.errs = append(e.errs, errs...)
		}
	}
	e.chosen = append(e.chosen, ch)
	return e.count(ch)
}

// named keeps the rows of the selection's ExpNames.
func (e *expansion) named(rows []Row) (kept []Row) {
	wanted, matches := list.Set(e.sel.ExpNames), map[string]int{}
	names := list.Map(rows, Row.ExpName)
	for i, row := range rows {
		if matches[names[i]]++; wanted[names[i]] {
			kept = append(kept, row)
		} else {
			e.record(Effect{row.Config, "exp-names", len(row.Conc), 0})
		}
	}
	for _, name := range e.sel.ExpNames {
		if n := matches[name]; n != 1 {
			hint := "each name must match exactly one; narrow the configs or concurrencies"
			if n == 0 {
				hint = spell.Hint(name, inorder.Distinct(names))
			}
			e.errs = append(e.errs, diag.NewError(diag.Pos{}, diag.InvalidValue, "exp-name "+english.Quote(name)+" matches "+english.Count(n, "row"), hint))
		}
	}
	return kept
}

func (e *expansion) record(effect Effect) {
	if effect.Removed+effect.Added == 0 {
		return
	}
	for i := len(e.effects) - 1; i >= 0 && e.effects[i].Config == effect.Config; i-- {
		if old := &e.effects[i]; old.Filter == effect.Filter {
			old.Removed, old.Added = old.Removed+effect.Removed, old.Added+effect.Added
			return
		}
	}
	e.effects = append(e.effects, effect)
}

func (e *expansion) count(ch choice) error {
	row := &ch.item.row
	points := int64(len(ch.runners)) * int64(len(ch.concs))
	rows := points
	if row.Kind == MultiNode {
		rows = int64(len(ch.runners))
	}
	e.rows += rows
	e.points += points
	e.size += rows * int64(row.size()+len(slices.MaxFunc(ch.runners, byLength)))
	if e.points > limit.Points || e.size > limit.RowsSize {
		return limit.SweepTooLarge(row.Pos)
	}
	return nil
}

func byLength(a, b string) int { return len(a) - len(b) }

func (ch choice) appendRows(rows []Row) []Row {
	add := func(runner string, conc ...int) {
		row := ch.item.row.WithConc(conc...)
		row.Runner, row.EP, row.CPUDRAMGB, row.NodeCount = runner, ch.ep, ch.dramGB, ch.nodes[runner]
		rows = append(rows, row)
	}
	switch ch.item.row.Kind {
	case MultiNode:
		for _, runner := range ch.runners {
			add(runner, ch.concs...)
		}
	case MultiNodeAgentic:
		for _, runner := range ch.runners {
			for _, conc := range ch.concs {
				add(runner, conc)
			}
		}
	default:
		for _, conc := range ch.concs {
			for _, runner := range ch.runners {
				add(runner, conc)
			}
		}
	}
	return rows
}
