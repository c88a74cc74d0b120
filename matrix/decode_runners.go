package matrix

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

type hardware struct{ dramMiB, gpusPerNode int }

func (d *decoder) runners(root yamldoc.Value) (map[string][]string, map[string]hardware) {
	if !root.IsSet() {
		root.Report(root.Pos(), diag.MissingField, "the file defines no runner", "add labels, each with a list of nodes")
	}
	labelMap, records := root, map[string]hardware{}

	// In the April layout the file is the label map itself, so it holds only lists.
	if slices.ContainsFunc(root.Pairs(), func(p yamldoc.Pair) bool { return p.IsMapping() }) {
		f := d.fields(root.Named("the runners file"), "labels", "hardware")
		f.Require("labels")
		labelMap = f.Get("labels")
		for _, p := range f.Get("hardware").Pairs() {
			record := p.Fields("available-cpu-dram-mib", "gpus-per-node")
			record.Require("available-cpu-dram-mib", "gpus-per-node")
			records[p.Key] = hardware{count(record.Get("available-cpu-dram-mib")), count(record.Get("gpus-per-node"))}
		}
	}

	labels := map[string][]string{}
	for _, p := range labelMap.Pairs() {
		labels[p.Key] = yamldoc.Each(p.NonEmptyList(), yamldoc.Value.Name)
	}
	return labels, records
}
