package recipe

import (
	"cmp"
	"math"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// NodeCount returns the nodes that a job of this variant asks its scheduler
// for, or 0 if the recipe leaves that to the item.
func (v Variant) NodeCount() (int, diag.List) {
	schema, _ := v.schema().Count()
	switch bundle := v.file.blocks != nil; {
	case bundle && (v.zipped || !v.IsSet() || schema != 2):
		return 0, nil
	case schema != 2:
		t := tally{variant: v}
		t.fail(v.schema(), diag.InvalidValue, "a multi-node recipe must say schema: 2", "convert it to that schema, or give the item worker and num-nodes")
		return 0, t.errs
	}
	t := tally{variant: v}
	t.addRoles()
	t.addDedicated(t.addServices())
	if t.errs != nil {
		return 0, t.errs
	}
	return int(min(t.nodes, math.MaxInt32)), nil
}

type tally struct {
	variant Variant
	nodes   int64
	errs    diag.List
}

func (t *tally) fail(at Node, code diag.Code, message, hint string) {
	pos := cmp.Or(at.Pos(), t.variant.Pos(), diag.Pos{File: t.variant.file.Name, Line: 1, Column: 1})
	t.errs = append(t.errs, diag.NewError(pos, code, message, hint))
}

func (t *tally) add(nodes Node) {
	n, ok := nodes.Count()
	if !ok {
		t.fail(nodes, diag.InvalidValue, "nodes must be a whole number", "write how many nodes it takes")
	}
	t.nodes += int64(n)
}

func (t *tally) addRoles() {
	roles, any := t.variant.Get("roles"), false
	for name, role := range roles.Pairs() {
		any = true
		switch nodes := role.Get("nodes"); {
		case !nodes.IsSet():
			t.fail(role, diag.MissingField, "role "+english.Quote(name)+" lacks nodes", "add their number, or nodes: colocate")
		case nodes.Text() != "colocate":
			t.add(nodes)
		}
	}
	if !any {
		t.fail(roles, diag.MissingField, "the recipe has no roles, so its nodes cannot be counted", "add roles, each with nodes")
	} else if t.nodes == 0 && t.errs == nil {
		t.fail(roles, diag.InvalidValue, "no role has a node of its own", "give one of them a number of nodes")
	}
}

// addServices reports whether service discovery has a dedicated node.
func (t *tally) addServices() (dedicated bool) {
	found := false
	for _, service := range t.variant.Get("services").List() {
		if service.Get("enabled").Is(false) {
			continue
		}
		if nodes := service.Get("nodes"); nodes.IsSet() {
			t.add(nodes)
		}
		if kind := service.Get("type").Text(); kind == "etcd" || kind == "nats" {
			if found && dedicated != isDedicated(service) {
				t.fail(service, diag.InvalidValue, "the etcd and nats services disagree on a dedicated node", "give them the same placement")
			}
			found, dedicated = true, isDedicated(service)
		}
	}
	return dedicated || !found && t.variant.Get("infra", "etcd_nats_dedicated_node").Is(true)
}

func isDedicated(n Node) bool { return n.Get("placement", "node").Text() == "dedicated" }

func (t *tally) addDedicated(discovery bool) {
	frontend, benchmark := t.variant.Get("frontend"), t.variant.Get("benchmark")
	var nodes int64
	for _, dedicated := range []bool{
		discovery,
		isDedicated(frontend) || frontend.Get("dedicated_node").Is(true),
		isDedicated(benchmark) || benchmark.Get("client_dedicated_node").Is(true),
	} {
		if dedicated {
			nodes++
		}
	}
	if !benchmark.Get("colocate_with_frontend").Is(false) {
		nodes = min(nodes, 1)
	}
	t.nodes += nodes
}
