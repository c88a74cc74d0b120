package matrix

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
)

// Filtered counts the points of one config that one filter removed.
type Filtered struct {
	Config string
	Filter string // named as the command's flag is, such as "max-tp"
	Points int
}

// Expand returns the rows that sel chooses: config by config, fixed blocks
// before agentic ones, item by item. The rows share no memory with the catalog
// or each other.
//
// An item that offloads to DRAM is an error here, not in [Parse], if it does
// not fit its runner's hardware record.
func (c *Catalog) Expand(sel Selection) ([]Row, error) {
	rows, _, err := c.Trace(sel)
	return rows, err
}

// Trace is [Catalog.Expand] that also says what the filters removed from the
// configs of sel.Keys.
func (c *Catalog) Trace(sel Selection) ([]Row, []Filtered, error) {
	if c.err != nil {
		return nil, nil, c.err
	}
	keys, errs := c.keys, diag.List(nil)
	if sel.Keys != nil {
		keys, errs = keymatch.Resolve(sel.Keys, c.keys)
	}
	if errs = append(errs, c.validate(sel)...); len(errs) > 0 {
		return nil, nil, errs.Err()
	}
	e := expansion{catalog: c, sel: &sel}
	for _, key := range keys {
		config := c.configs[key]
		runners := e.runners(config.Runner)
		for _, b := range config.blocks {
			for i := range b.items {
				if err := e.choose(&b, &b.items[i], runners); err != nil {
					return nil, nil, err
				}
			}
		}
	}
	if len(e.errs) > 0 {
		return nil, nil, e.errs.Err()
	}
	rows := make([]Row, 0, e.rows)
	for _, ch := range e.chosen {
		rows = ch.appendRows(rows)
	}
	return rows, e.filtered, nil
}

// An expansion counts its rows before it makes any, so that too many are
// refused cheaply.
type expansion struct {
	catalog            *Catalog
	sel                *Selection
	chosen             []choice
	filtered           []Filtered
	errs               diag.List
	rows, points, size int64
}

// A choice is an item that passed the filters.
type choice struct {
	item       *item
	ep, dramGB int
	concs      []int
	runners    []string
}

func (e *expansion) runners(label string) []string {
	if e.sel.NodeFilter == "" {
		return []string{label}
	}
	candidates := slices.Clone(e.catalog.labels[label])
	if e.sel.MatchLabel {
		candidates = keymatch.Distinct(append([]string{label}, candidates...))
	}
	return slices.DeleteFunc(candidates, func(name string) bool { return !strings.Contains(name, e.sel.NodeFilter) })
}

func (e *expansion) choose(b *block, it *item, runners []string) error {
	row := &it.row
	dropped := func(filter string, points int) { e.drop(row.Config, filter, points) }
	filter := e.sel.excludes(row)
	if filter == "" && len(runners) == 0 {
		filter = "runner-node-filter"
	}
	if filter != "" {
		dropped(filter, len(it.concs(e.sel.Step)))
		return nil
	}
	ch := choice{item: it, ep: row.EP, concs: it.bounded(e.sel, dropped), runners: runners}
	if len(ch.concs) == 0 {
		return nil
	}
	if row.Kind == SingleNode && e.sel.MaxEP > 0 {
		ch.ep = min(ch.ep, e.sel.MaxEP)
	}
	if row.offloads() {
		var errs diag.List
		ch.dramGB, errs = e.catalog.dramShare(row, b.dramUtilization)
		e.errs = append(e.errs, errs...)
	}
	e.chosen = append(e.chosen, ch)
	return e.count(ch)
}

func (e *expansion) drop(config, filter string, points int) {
	if points <= 0 {
		return
	}
	for i := len(e.filtered) - 1; i >= 0 && e.filtered[i].Config == config; i-- {
		if e.filtered[i].Filter == filter {
			e.filtered[i].Points += points
			return
		}
	}
	e.filtered = append(e.filtered, Filtered{config, filter, points})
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
		return problem.TooLarge(row.Pos)
	}
	return nil
}

func byLength(a, b string) int { return len(a) - len(b) }

func (ch choice) appendRows(rows []Row) []Row {
	add := func(runner string, conc ...int) {
		row := ch.item.row.WithConc(conc...)
		row.Runner, row.EP, row.CPUDRAMGB = runner, ch.ep, ch.dramGB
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
