package recipe

import (
	"cmp"
	"math"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// NodeCount returns the nodes that a job of this variant asks its scheduler for,
// or 0 if the recipe leaves that to the item, as a variant of a zip block does.
func (v Variant) NodeCount() (int, diag.List) {
	if v.zipped {
		return 0, nil
	}
	return v.NodeCountWithZip()
}

// NodeCountWithZip is [Variant.NodeCount] for a sized config, which also takes the
// nodes from a variant of a zip block.
func (v Variant) NodeCountWithZip() (int, diag.List) {
	const supportedSchema = 2
	schema, _ := v.schema().Count()
	if v.file.IsBundle() && (!v.IsSet() || schema != supportedSchema) {
		return 0, nil
	}
	c := nodeCounter{variant: v}
	if schema != supportedSchema {
		c.fail(v.schema(), diag.InvalidValue, "a multi-node recipe must say schema: 2",
			"convert it to that schema; or, in a config without gpus-per-worker, give the item worker and num-nodes")
		return 0, c.errs
	}
	c.addRoles()
	c.addServices()
	c.addDedicatedNodes()
	if c.errs != nil {
		return 0, c.errs
	}
	return int(min(c.nodes, math.MaxInt32)), nil
}

// A nodeCounter adds up the nodes of a variant, and collects what prevents that.
type nodeCounter struct {
	variant Variant
	nodes   int64
	errs    diag.List
}

func (c *nodeCounter) fail(at Node, code diag.Code, message, hint string) {
	startOfFile := diag.Pos{File: c.variant.file.Name, Line: 1, Column: 1}
	pos := cmp.Or(at.Pos(), c.variant.Pos(), startOfFile)
	c.errs = append(c.errs, diag.NewError(pos, code, message, hint))
}

func (c *nodeCounter) add(nodes Node) {
	n, ok := nodes.Count()
	if !ok {
		c.fail(nodes, diag.InvalidValue, "nodes must be a whole number", "write how many nodes it takes")
	}
	c.nodes += int64(n)
}

func (c *nodeCounter) addRoles() {
	roles := c.variant.Get("roles")
	hasRole := false
	for name, role := range roles.Pairs() {
		hasRole = true
		switch nodes := role.Get("nodes"); {
		case !nodes.IsSet():
			c.fail(role, diag.MissingField, "role "+english.Quote(name)+" lacks nodes",
				"add their number, or nodes: colocate")
		case nodes.Text() != "colocate":
			c.add(nodes)
		}
	}
	switch {
	case !hasRole:
		c.fail(roles, diag.MissingField, "the recipe has no roles, so its nodes cannot be counted",
			"add roles, each with nodes")
	case c.nodes == 0 && c.errs == nil:
		c.fail(roles, diag.InvalidValue, "no role has a node of its own", "give one of them a number of nodes")
	}
}

func (c *nodeCounter) enabledServices() []Node {
	var enabled []Node
	for _, service := range c.variant.Get("services").List() {
		if !service.Get("enabled").Is(false) {
			enabled = append(enabled, service)
		}
	}
	return enabled
}

func (c *nodeCounter) addServices() {
	for _, service := range c.enabledServices() {
		if nodes := service.Get("nodes"); nodes.IsSet() {
			c.add(nodes)
		}
	}
}

// discoveryIsDedicated reports whether service discovery has a node of its own.
// The etcd and nats services decide that if there are any, and must agree.
func (c *nodeCounter) discoveryIsDedicated() bool {
	var discovery []Node
	for _, service := range c.enabledServices() {
		if kind := service.Get("type").Text(); kind == "etcd" || kind == "nats" {
			discovery = append(discovery, service)
		}
	}
	if len(discovery) == 0 {
		return c.variant.Get("infra", "etcd_nats_dedicated_node").Is(true)
	}
	dedicated := isPlacedDedicated(discovery[0])
	for _, service := range discovery {
		if isPlacedDedicated(service) != dedicated {
			c.fail(service, diag.InvalidValue, "the etcd and nats services disagree on a dedicated node",
				"give them the same placement")
		}
	}
	return dedicated
}

func isPlacedDedicated(n Node) bool { return n.Get("placement", "node").Text() == "dedicated" }

func (c *nodeCounter) addDedicatedNodes() {
	frontend := c.variant.Get("frontend")
	benchmark := c.variant.Get("benchmark")
	var nodes int64
	if c.discoveryIsDedicated() {
		nodes++
	}
	if isPlacedDedicated(frontend) || frontend.Get("dedicated_node").Is(true) {
		nodes++
	}
	if isPlacedDedicated(benchmark) || benchmark.Get("client_dedicated_node").Is(true) {
		nodes++
	}
	if !benchmark.Get("colocate_with_frontend").Is(false) {
		nodes = min(nodes, 1)
	}
	c.nodes += nodes
}
