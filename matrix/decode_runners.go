package matrix

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

type hardware struct{ dramMiB, gpusPerNode int }

// runners is what the runners file says.
type runners struct {
	labels      map[string][]string
	hardware    map[string]hardware // by label
	hasClusters bool
}

func decodeRunners(root yamldoc.Value) runners {
	if !root.IsSet() {
		root.Report(root.Pos(), diag.MissingField, "the file defines no runner", "add labels, each with a list of nodes")
	}
	labelMap, r := root, runners{labels: map[string][]string{}, hardware: map[string]hardware{}}

	// In the April layout the file is the label map itself, so it holds only lists.
	if slices.ContainsFunc(root.Pairs(), func(p yamldoc.Pair) bool { return p.IsMapping() }) {
		f := root.Named("the runners file").Fields("labels", "hardware", "clusters")
		f.Require("labels")
		labelMap, r.hasClusters = f.Get("labels"), f.Get("clusters").IsSet()
		for _, p := range f.Get("hardware").Pairs() {
			record := p.Fields("available-cpu-dram-mib", "gpus-per-node")
			record.Require("available-cpu-dram-mib")
			r.hardware[p.Key] = decodeHardware(record)
		}
		for _, p := range f.Get("clusters").Pairs() {
			if _, twice := r.hardware[clusterPrefix+p.Key]; twice {
				p.Report(p.KeyPos(), diag.DuplicateKey, english.Quote(p.Key)+" has a record under hardware too", "remove that one")
			}
			// A cluster's other fields are the launcher's.
			names := list.Map(p.Pairs(), func(field yamldoc.Pair) string { return field.Key })
			r.hardware[clusterPrefix+p.Key] = decodeHardware(p.Fields(names...))
		}
	}
	for _, p := range labelMap.Pairs() {
		r.labels[p.Key] = yamldoc.Each(p.NonEmptyList(), yamldoc.Value.Name)
	}
	return r
}

func decodeHardware(f yamldoc.Fields) hardware {
	f.Require("gpus-per-node")
	return hardware{count(f.Get("available-cpu-dram-mib")), count(f.Get("gpus-per-node"))}
}
