package config

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A configDecoder decodes one config.
type configDecoder struct {
	*decoder
	*vocabulary
	config Config // as far as it is known

	folder  *recipeFolder
	sizedAt diag.Pos // of the first gpus-per-worker of a sized config
}

func (parent *decoder) decodeConfig(p yamldoc.Pair) Config {
	d := &configDecoder{
		decoder:    parent,
		vocabulary: parent.plainVocabulary(),
		config:     Config{Key: p.Key, Pos: p.KeyPos(), source: p.Value},
	}
	d.detectSizing(p.Value)

	hasField := func(name string) bool { return p.Lookup(name).IsSet() }
	if p.IsMapping() && !p.HasErrors() && !slices.ContainsFunc(d.ownFields.names, hasField) {
		p.Report(p.KeyPos(), diag.MissingField, english.Quote(p.Key)+" has none of the fields of a config",
			"indent it under its config, or check that this is a master file")
	}
	f := d.openWithExtras(d.ownFields, p.Value)
	d.config.Shared = Shared{
		Image:         f.Get("image").Name(),
		Model:         f.Get("model").Name(),
		ModelPrefix:   f.Get("model-prefix").Name(),
		Precision:     f.Get("precision").Name(),
		Framework:     f.Get("framework").Name(),
		Runner:        f.Get("runner").Name(),
		Disagg:        f.Get("disagg").Bool(),
		Router:        decodeComponent(f.Get("router"), routerMapping),
		KVP2PTransfer: f.Get("kv-p2p-transfer").Name(),
		Extra:         d.ownFields.extraFields(f, nil),
	}

	// What an item may hold depends on multinode, and a wrong multinode shows only
	// in the items. So the blocks are opened first, and their items decoded last.
	blocks := d.openBlocks(f)
	var items []yamldoc.Value
	for _, b := range blocks {
		items = append(items, b.searchSpace...)
	}
	d.config.MultiNode = d.isMultiNode(f, items)
	d.folder = d.decodeRecipeFolder(f)
	d.config.Items = make([]Item, 0, len(items))
	for _, b := range blocks {
		d.addBlock(b)
	}

	checkSetOnce(f, items, "router")
	checkSetOnce(f, items, "kv-p2p-transfer")
	d.checkDisagg(f, items)
	if d.config.Has(AgenticCoding) && !strings.HasPrefix(d.config.Runner, clusterPrefix) && f.Get("runner").IsSet() {
		f.Get("runner").Invalid(`a config with agentic blocks needs a runner that starts with "cluster:"`,
			"name the cluster's label, such as "+english.Quote(clusterPrefix+d.config.Runner))
	}
	if strings.Contains(p.Key, "*") || p.Key == "" {
		p.Report(p.KeyPos(), diag.InvalidValue,
			`a config key cannot be empty or hold "*", which changelog entries use as a wildcard`, "rename the config")
	}
	return d.config
}

// isMultiNode returns the config's multinode. If that is unusable, or every item
// contradicts it, the items decide how they are read.
func (d *configDecoder) isMultiNode(config yamldoc.Fields, items []yamldoc.Value) bool {
	field := config.Get("multinode")
	stated := field.Bool()
	var multiNodeItems, singleNodeItems int
	for _, item := range items {
		switch {
		case d.looksMultiNode(item):
			multiNodeItems++
		case d.looksSingleNode(item):
			singleNodeItems++
		}
	}
	switch {
	case !field.IsSet() || field.Bad():
		return len(items) == 0 || multiNodeItems > 0
	case len(items) == 0:
		return stated
	case stated && singleNodeItems == len(items):
		field.Invalid("multinode is true, but the items have tp instead of prefill and decode",
			"set it to false, or give each item prefill and decode workers")
		return false
	case !stated && multiNodeItems == len(items):
		field.Invalid("multinode is false, but the items have prefill and decode workers", "set it to true")
		return true
	}
	return stated
}

func (d *configDecoder) looksMultiNode(item yamldoc.Value) bool {
	return d.hasWorkers(item) && !item.Lookup("tp").IsSet()
}

func (d *configDecoder) looksSingleNode(item yamldoc.Value) bool {
	return item.Lookup("tp").IsSet() && !d.hasWorkers(item)
}

func (d *configDecoder) hasWorkers(item yamldoc.Value) bool {
	isAggregated := d.schema.Recipes && item.Lookup("worker").IsSet()
	return isAggregated || item.Lookup("prefill").IsSet() || item.Lookup("decode").IsSet()
}

// checkSetOnce reports a field that stands both on the config and on one of its items.
func checkSetOnce(config yamldoc.Fields, items []yamldoc.Value, name string) {
	for _, item := range items {
		if own := item.Lookup(name); own.IsSet() && !own.Bad() {
			refuse(config.Get(name), name+" is set on the config and again on the item at "+own.KeyPos().String(),
				"set it on the config or on the items, not both")
			return
		}
	}
}

func (d *configDecoder) checkDisagg(config yamldoc.Fields, items []yamldoc.Value) {
	disagg := config.Get("disagg")
	transfer := config.Get("kv-p2p-transfer")
	if !d.config.MultiNode {
		const hint = "remove it, or make the config multi-node"
		if d.config.Disagg {
			refuse(disagg, "disagg can be true only if multinode is", hint)
		}
		refuse(transfer, "kv-p2p-transfer is only for multi-node configs", hint)
		return
	}
	isAprilLayout := config.Get("seq-len-configs").IsSet()
	if !d.config.Disagg || transfer.IsSet() || isAprilLayout {
		return
	}
	for _, item := range items {
		if !item.Lookup("kv-p2p-transfer").IsSet() && !item.HasErrors() {
			message := "disagg: true needs kv-p2p-transfer, and the item at " + item.Pos().String() + " has none"
			disagg.Report(disagg.KeyPos(), diag.MissingField, message, "set it on the config, or on every item")
			return
		}
	}
}

var (
	routerMapping  = newMapping(routerFields)
	backendMapping = newMapping(backendFields)
)

func decodeComponent(v yamldoc.Value, m mapping) Component {
	f := m.open(v)
	c := Component{Name: f.Get("name").Name(), Version: f.Get("version").Name()}
	if strings.HasPrefix(c.Version, "image:") {
		f.Get("version").Invalid(`a version cannot start with "image:"`, "give the component's own release or commit")
	}
	return c
}
