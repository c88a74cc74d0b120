package verify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/matrix"
)

// These are the names, as results spell them, of the fields that the code refers to.
const (
	runnerField      = "hw"
	prefixField      = "model_prefix"
	imageField       = "image"
	backendField     = "kv_offload_backend"
	concField        = "conc"
	suiteField       = "eval_suite"
	fingerprintField = "recipe_fingerprint"
)

// A field is one in which a result is compared with a row.
type field struct {
	name string

	// of returns the row's value as a result would state it, or nil if the field
	// does not apply to that row.
	of func(*matrix.Row) any
}

// fields is the one table of what is compared.
var fields = slices.Concat(
	[]field{
		{runnerField, func(r *matrix.Row) any { return r.Runner }},
		{prefixField, func(r *matrix.Row) any { return r.ModelPrefix }},
		{"framework", func(r *matrix.Row) any { return r.Framework }},
		{"precision", func(r *matrix.Row) any { return r.Precision }},
		{"spec_decoding", func(r *matrix.Row) any { return cmp.Or(r.SpecDecoding, "none") }},
		{imageField, func(r *matrix.Row) any { return r.Image }},
		{"disagg", disaggOf},
		{"is_multinode", func(r *matrix.Row) any { return r.Kind.IsMultiNode() }},
		{"isl", func(r *matrix.Row) any { return seqLenOf(r).ISL }},
		{"osl", func(r *matrix.Row) any { return seqLenOf(r).OSL }},
		{"kv_offloading", offloadingOf},
		{backendField, backendOf},
	},
	parallelismFields("", singleNodeParallelism),
	workerFields("prefill_", func(r *matrix.Row) *matrix.Worker { return &r.Prefill }),
	workerFields("decode_", func(r *matrix.Row) *matrix.Worker { return &r.Decode }),
)

// labelFields are those that the dashboard files a result by. They must agree
// even where the fingerprints do.
var labelFields = setOf(prefixField, "framework", "precision", "spec_decoding", "isl", "osl")

func isAgentic(r *matrix.Row) bool {
	return r.Kind.Scenario() == matrix.AgenticCoding
}

func disaggOf(r *matrix.Row) any {
	if r.Kind.IsMultiNode() && (r.Prefill.NumWorker == 0 || r.Decode.NumWorker == 0) {
		return nil // Launchers disagree on whether a lone worker is disaggregated.
	}
	return r.Disagg && r.Kind != matrix.SingleNodeAgentic // Such a row's JSON has no disagg.
}

func seqLenOf(r *matrix.Row) matrix.SeqLen {
	if isAgentic(r) {
		return matrix.SeqLen{}
	}
	return r.SeqLen
}

func offloadingOf(r *matrix.Row) any {
	switch {
	case !isAgentic(r):
		return nil
	case r.KVOffloadBackend == matrix.Component{}:
		return "none"
	}
	return "dram"
}

func backendOf(r *matrix.Row) any {
	if !isAgentic(r) {
		return nil
	}
	return r.KVOffloadBackend.Name
}

func singleNodeParallelism(r *matrix.Row) *matrix.Parallelism {
	if r.Kind.IsMultiNode() {
		return nil
	}
	return &r.Parallelism
}

// workerFields returns the fields of one worker of a multi-node row. Of a worker
// with no replicas, only that count applies.
func workerFields(prefix string, worker func(*matrix.Row) *matrix.Worker) []field {
	parallelism := func(r *matrix.Row) *matrix.Parallelism {
		if !r.Kind.IsMultiNode() || worker(r).NumWorker == 0 {
			return nil
		}
		return &worker(r).Parallelism
	}
	replicas := func(r *matrix.Row) any {
		if !r.Kind.IsMultiNode() {
			return nil
		}
		return worker(r).NumWorker
	}
	return append(parallelismFields(prefix, parallelism), field{name: prefix + "num_workers", of: replicas})
}

// parallelismFields returns the fields of a parallelism, which a row may lack.
func parallelismFields(prefix string, parallelism func(*matrix.Row) *matrix.Parallelism) []field {
	part := func(name string, value func(*matrix.Parallelism) any) field {
		of := func(r *matrix.Row) any {
			if p := parallelism(r); p != nil {
				return value(p)
			}
			return nil
		}
		return field{name: prefix + name, of: of}
	}
	return []field{
		part("tp", func(p *matrix.Parallelism) any { return p.TP }),
		part("pp", func(p *matrix.Parallelism) any { return max(1, p.PP) }),
		part("dcp_size", func(p *matrix.Parallelism) any { return max(1, p.DCPSize) }),
		part("pcp_size", func(p *matrix.Parallelism) any { return max(1, p.PCPSize) }),
		part("ep", func(p *matrix.Parallelism) any { return max(1, p.EP) }),
		part("dp_attention", func(p *matrix.Parallelism) any { return p.DPAttn }),
	}
}

// A fieldSet has one bit for each index of the table of fields.
type fieldSet uint64

func setOf(names ...string) fieldSet {
	var set fieldSet
	for i, f := range fields {
		if slices.Contains(names, f.name) {
			set |= 1 << i
		}
	}
	return set
}

func (s fieldSet) has(index int) bool {
	return s&(1<<index) != 0
}

// Values are what a row or a result has in the table's fields. They are kept as
// one string, which takes little memory and can be a map key.
type values struct {
	present fieldSet
	text    string // The lower-case text of each field, each followed by the terminator.
}

const terminator = "\x00"

// newValues asks for the text of each field, and whether it is present.
func newValues(textOf func(field) (string, bool)) values {
	var present fieldSet
	all := make([]byte, 0, 256)
	for i, f := range fields {
		if text, ok := textOf(f); ok {
			present |= 1 << i
			all = append(all, strings.ReplaceAll(strings.ToLower(text), terminator, "\ufffd")...)
		}
		all = append(all, terminator...)
	}
	return values{present: present, text: string(all)}
}

func valuesOfRow(row *matrix.Row) values {
	return newValues(func(f field) (string, bool) {
		switch value := f.of(row).(type) {
		case string:
			return value, true
		case int:
			return strconv.Itoa(value), true
		case bool:
			return strconv.FormatBool(value), true
		}
		return "", false
	})
}

// split returns the text of each field, by its index in the table.
func (v values) split() []string {
	return strings.Split(v.text, terminator)[:len(fields)]
}

// only returns the values without those of the fields that are not in the set.
func (v values) only(set fieldSet) values {
	if v.present&set == v.present {
		return v
	}
	kept := make([]byte, 0, 256)
	index := 0
	for text := range strings.SplitSeq(strings.TrimSuffix(v.text, terminator), terminator) {
		if set.has(index) {
			kept = append(kept, text...)
		}
		kept = append(kept, terminator...)
		index++
	}
	return values{present: v.present & set, text: string(kept)}
}
