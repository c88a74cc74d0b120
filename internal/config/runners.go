package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/schema"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// clusterPrefix starts the label of a cluster.
const clusterPrefix = "cluster:"

// Runners is what the runners file says.
type Runners struct {
	Labels   map[string][]string // the nodes of each label
	Hardware map[string]Hardware // by label

	// Section is the key of the file under which a missing record is to be added.
	Section string

	familySizes map[string]int // zero where the records of a family disagree
}

// Hardware describes one node of a label.
type Hardware struct {
	DRAMMiB     int // zero if a cluster does not state it
	GPUsPerNode int
}

// NodeSize returns the GPUs of a node of some runner or hardware: by its own
// record, or else the size that all records of its family agree on, or else 0.
func (r Runners) NodeSize(name string) int {
	return cmp.Or(r.Hardware[name].GPUsPerNode, r.Hardware[clusterPrefix+name].GPUsPerNode, r.familySizes[family(name)])
}

// family returns a name less "cluster:", up to the first "-".
func family(name string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, clusterPrefix), "-")
	return first
}

func familySizes(records map[string]Hardware) map[string]int {
	sizes := map[string]int{}
	for label, record := range records {
		size, seen := sizes[family(label)]
		switch {
		case !seen:
			sizes[family(label)] = record.GPUsPerNode
		case size != record.GPUsPerNode:
			sizes[family(label)] = 0
		}
	}
	return sizes
}

func decodeRunners(root yamldoc.Value) (r Runners, hasClusters bool) {
	if !root.IsSet() {
		const hint = "add labels, each with a list of nodes"
		root.Report(root.Pos(), diag.MissingField, "the file defines no runner", hint)
	}
	// In the April layout the file is the label map itself, so it holds no mapping.
	if !slices.ContainsFunc(root.Pairs(), func(p yamldoc.Pair) bool { return p.IsMapping() }) {
		return Runners{Labels: decodeLabels(root)}, false
	}
	f := newMapping(runnersFields).open(root.Named("the runners file"))
	records := map[string]Hardware{}
	for _, p := range f.Get("hardware").Pairs() {
		records[p.Key] = decodeHardware(p.Fields(hardwareFields.Names()...), hardwareFields)
	}
	for _, p := range f.Get("clusters").Pairs() {
		label := clusterPrefix + p.Key
		if _, found := records[label]; found {
			message := english.Quote(p.Key) + " has a record under hardware too"
			p.Report(p.KeyPos(), diag.DuplicateKey, message, "remove that one")
		}
		// A cluster's other fields are the launcher's, so it may have any.
		var names []string
		for _, field := range p.Pairs() {
			names = append(names, field.Key)
		}
		records[label] = decodeHardware(p.Fields(names...), clusterFields)
	}
	r = Runners{Labels: decodeLabels(f.Get("labels")), Hardware: records, familySizes: familySizes(records)}
	return r, f.Get("clusters").IsSet()
}

func decodeLabels(v yamldoc.Value) map[string][]string {
	labels := map[string][]string{}
	for _, p := range v.Pairs() {
		labels[p.Key] = yamldoc.Each(p.NonEmptyList(), yamldoc.Value.Name)
	}
	return labels
}

func decodeHardware(f yamldoc.Fields, table schema.Fields) Hardware {
	f.Require(table.Required()...)
	return Hardware{DRAMMiB: count(f.Get("available-cpu-dram-mib")), GPUsPerNode: count(f.Get("gpus-per-node"))}
}
