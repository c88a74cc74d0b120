package matrix

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/spell"
)

// A Trace is the rows of a selection, and what its filters did.
type Trace struct {
	Rows    []Row
	Effects []Effect

	// Skipped are the keys of the chosen configs that have one of
	// [Schema.SkipScenarios], unless the selection names its scenarios.
	Skipped []string

	// Warnings are to be shown to whoever made the selection. They name the fields
	// of the rows' items that are ignored, the points that a bound made although no
	// config lists them, the bounds that some rows exceed, and the values of filters
	// that select nothing.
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
// or each other. [Catalog.Trace] also returns warnings about them.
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
	keys, err := c.selectedKeys(&sel)
	if err != nil {
		return Trace{}, err
	}
	e, err := c.choose(keys, &sel)
	if err != nil {
		return Trace{}, err
	}
	if len(e.errs) > 0 {
		return Trace{}, limit.Cap(e.errs).Err()
	}
	rows := make([]Row, 0, e.rows)
	for _, ch := range e.chosen {
		rows = ch.appendRows(rows)
	}
	warnings := slices.Concat(
		e.ignoredFields(),
		e.unlistedPoints(),
		e.exceededBounds(),
		e.unmatchedFilters(),
		e.idleRunners(keys),
	)
	if sel.ExpNames != nil {
		rows, err = e.keepExpNames(rows)
		if err != nil {
			return Trace{}, err
		}
	}
	return Trace{Rows: rows, Effects: e.effects, Skipped: e.skipped, Warnings: warnings}, nil
}

// selectedKeys returns the keys that the selection names, or why it cannot be expanded.
func (c *Catalog) selectedKeys(sel *Selection) ([]string, error) {
	files := c.files()
	switch {
	case files != nil && files.Err() != nil:
		return nil, files.Err()
	case !files.Loaded():
		return nil, errors.New("matrix: a Catalog must come from Parse or Load")
	case sel.Keys == nil:
		return files.Keys(), c.validate(sel).Err()
	}
	keys, errs := files.KeySet().Resolve(sel.Keys)
	return keys, append(errs, c.validate(sel)...).Err()
}

// An expansion is the items that pass a selection. It counts their rows before
// any are made, so that too many are refused cheaply.
type expansion struct {
	catalog *Catalog
	sel     *Selection

	chosen  []*choice
	effects []Effect
	skipped []string
	errs    diag.List // of chosen items that cannot be expanded

	rows, points, bytes int64
}

// A choice is an item that passed the filters.
type choice struct {
	item    *config.Item
	row     Row // with the config's own runner, and no concurrency
	concs   []int
	runners []string
	nodes   map[string]int // the node count on each runner, if the rows have one
}

// choose applies the selection to the configs. It fails only if there are too many rows.
func (c *Catalog) choose(keys []string, sel *Selection) (*expansion, error) {
	e := &expansion{catalog: c, sel: sel}
	for _, key := range keys {
		cfg, _ := c.files().Config(key)
		if err := e.addConfig(&cfg); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *expansion) addConfig(cfg *config.Config) error {
	runners := e.catalog.runnersFor(e.sel, cfg.Runner)
	configFilter := e.sel.excludesConfig(cfg)
	if len(cfg.Skipped) > 0 && len(runners) > 0 && e.sel.Scenarios == nil && configFilter == "" {
		e.skipped = append(e.skipped, cfg.Key)
	}
	for i := range cfg.Items {
		item := &cfg.Items[i]
		ch := &choice{item: item, row: rowOf(cfg, item), concs: concurrencies(item, e.sel.step()), runners: runners}
		filter := cmp.Or(configFilter, e.sel.excludesItem(&ch.row))
		if filter == "" && len(runners) == 0 {
			filter = "runner-node-filter"
		}
		if filter != "" {
			e.record(Effect{Config: cfg.Key, Filter: filter, Removed: len(ch.concs)})
			continue
		}
		e.applyBounds(ch)
		if len(ch.concs) == 0 {
			continue
		}
		e.addHardware(cfg, ch)
		e.chosen = append(e.chosen, ch)
		if err := e.count(ch); err != nil {
			return err
		}
	}
	return nil
}

// applyBounds applies the filters that change an item's concurrencies or its ep.
func (e *expansion) applyBounds(ch *choice) {
	for _, filter := range concFilters {
		before := ch.concs
		ch.concs = filter.apply(e.sel, ch.row.Kind, ch.item, before)
		e.record(Effect{
			Config:  ch.row.Config,
			Filter:  filter.name,
			Removed: len(without(before, ch.concs)),
			Added:   len(without(ch.concs, before)),
		})
	}
	if ch.row.Kind == SingleNode && e.sel.MaxEP > 0 && ch.row.EP > e.sel.MaxEP {
		ch.row.EP = e.sel.MaxEP
		e.record(Effect{Config: ch.row.Config, Filter: "max-ep", Removed: len(ch.concs), Added: len(ch.concs)})
	}
}

// addHardware works out the values that come from the runners file and the recipes.
func (e *expansion) addHardware(cfg *config.Config, ch *choice) {
	if ch.item.Offloads() && !cfg.Sized {
		gigabytes, errs := e.catalog.dramShare(cfg, &ch.row, ch.item.DRAMUtilization)
		ch.row.CPUDRAMGB = gigabytes
		e.errs = append(e.errs, errs...)
	}
	if ch.item.CountsNodes {
		ch.nodes = map[string]int{}
		for _, runner := range ch.runners {
			nodes, errs := e.catalog.nodeCount(cfg, &ch.row, runner)
			ch.nodes[runner] = nodes
			e.errs = append(e.errs, errs...)
		}
	}
}

// record adds an effect to the earlier one of its config and filter, if there is one.
func (e *expansion) record(effect Effect) {
	if effect.Removed == 0 {
		return // a filter adds a point only in place of another
	}
	for i := len(e.effects) - 1; i >= 0 && e.effects[i].Config == effect.Config; i-- {
		if earlier := &e.effects[i]; earlier.Filter == effect.Filter {
			earlier.Removed += effect.Removed
			earlier.Added += effect.Added
			return
		}
	}
	e.effects = append(e.effects, effect)
}

// count adds a choice to the totals, and fails if they pass a limit.
func (e *expansion) count(ch *choice) error {
	longestRunner := 0
	for _, runner := range ch.runners {
		longestRunner = max(longestRunner, len(runner))
	}
	e.rows += ch.rowCount()
	e.points += int64(len(ch.runners)) * int64(len(ch.concs))
	e.bytes += ch.rowCount() * int64(ch.row.size()+longestRunner)
	if e.points > limit.Points || e.bytes > limit.RowsSize {
		return limit.SweepTooLarge(ch.row.Pos)
	}
	return nil
}

func (ch *choice) rowCount() int64 {
	if ch.row.Kind == MultiNode {
		return int64(len(ch.runners))
	}
	return int64(len(ch.runners)) * int64(len(ch.concs))
}

func (ch *choice) appendRows(rows []Row) []Row {
	add := func(runner string, conc ...int) {
		row := ch.row.WithConc(conc...)
		row.Runner = runner
		row.NodeCount = ch.nodes[runner]
		rows = append(rows, row)
	}
	switch ch.row.Kind {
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

// keepExpNames returns the rows of the selection's ExpNames, each of which must name exactly one.
func (e *expansion) keepExpNames(rows []Row) ([]Row, error) {
	matches := map[string]int{}
	for _, name := range e.sel.ExpNames {
		matches[name] = 0
	}
	var kept []Row
	var names []string
	for _, row := range rows {
		name := row.ExpName()
		names = append(names, name)
		if _, wanted := matches[name]; wanted {
			matches[name]++
			kept = append(kept, row)
		} else {
			e.record(Effect{Config: row.Config, Filter: "exp-names", Removed: len(row.Conc)})
		}
	}
	names = inorder.Distinct(names)

	var errs diag.List
	for _, name := range e.sel.ExpNames {
		message := "exp-name " + english.Quote(name) + " matches " + english.Count(matches[name], "row")
		switch {
		case matches[name] == 0:
			errs = append(errs, invalidAt(diag.Pos{}, message, spell.Hint(name, names))...)
		case matches[name] > 1:
			hint := "each name must match exactly one; narrow the configs or concurrencies"
			errs = append(errs, invalidAt(diag.Pos{}, message, hint)...)
		}
	}
	return kept, errs.Err()
}
