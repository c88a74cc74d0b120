package config

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A config is sized if one of its single-node items or workers has gpus-per-worker.
// This file has the rules that follow from that.

// allowsSizing reports whether gpus-per-worker makes a config sized.
func (s Schema) allowsSizing() bool {
	return s.Recipes && !slices.Contains(s.ExtraFields, "gpus-per-worker")
}

// detectSizing looks ahead for gpus-per-worker, since that decides which fields the
// config and its items have. It reports nothing.
func (d *configDecoder) detectSizing(config yamldoc.Value) {
	if !d.schema.allowsSizing() {
		return
	}
	if field := d.firstGPUsPerWorker(config); field.IsSet() {
		d.config.Sized = true
		d.sizedAt = field.KeyPos()
		d.vocabulary = d.sizedVocabulary()
	}
}

func (d *configDecoder) firstGPUsPerWorker(config yamldoc.Value) yamldoc.Value {
	blocks := elements(config.Lookup("seq-len-configs"))
	for _, scenario := range scenarios {
		blocks = append(blocks, elements(config.Lookup("scenarios").Lookup(scenario))...)
	}
	for _, block := range blocks {
		for _, item := range elements(block.Lookup("search-space")) {
			places := []yamldoc.Value{item}
			if d.hasWorkers(item) {
				places = []yamldoc.Value{item.Lookup("prefill"), item.Lookup("decode"), item.Lookup("worker")}
			}
			for _, place := range places {
				if field := place.Lookup("gpus-per-worker"); field.IsSet() {
					return field
				}
			}
		}
	}
	return yamldoc.Value{}
}

// elements returns the items of a list. For any other value it reports no error, as Value.List would.
func elements(v yamldoc.Value) []yamldoc.Value {
	if !v.IsList() {
		return nil
	}
	return v.List()
}

// decodeGPUsPerWorker reads that field of a single-node item or a worker.
func (d *configDecoder) decodeGPUsPerWorker(f yamldoc.Fields) int {
	if !d.config.Sized {
		return 0
	}
	field := f.Get("gpus-per-worker")
	if !field.IsSet() {
		f.Missing("gpus-per-worker, which its config has at "+d.sizedAt.String(),
			"add it to every single-node item and worker of the config, or to none")
	}
	return count(field)
}

// decodeCPUPower reads that field of an item whose Power is known.
func (d *configDecoder) decodeCPUPower(f yamldoc.Fields, m mapping, item *Item) bool {
	field := m.builtIn(f, "cpu-power")
	cpuPower := field.Bool()
	if cpuPower && d.config.MultiNode && !item.Power && !f.Get("power").Bad() {
		field.Invalid("cpu-power on a multi-node item needs power: true", "add that, or remove cpu-power")
	}
	return cpuPower
}

// refuseIfSized reports a field that gpus-per-worker replaces.
func (d *configDecoder) refuseIfSized(field yamldoc.Value, name, reason string) {
	if d.config.Sized {
		refuse(field, "a config with gpus-per-worker cannot have "+name, "remove it; "+reason)
	}
}

// requireUnlessSized reports that f lacks what only a sized config can do without.
func (d *configDecoder) requireUnlessSized(f yamldoc.Fields, what, hint string) {
	if d.config.Sized {
		return
	}
	if d.schema.Recipes && !d.schema.allowsSizing() {
		hint += "; or, so that gpus-per-worker sizes configs, remove it from extra-fields in " + project.Settings
	}
	f.Missing(what, hint)
}
