package verify

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/matrix"
)

// A field is one that a result and a row can be compared in.
type field struct {
	name string // in a result

	// of returns a row's value as a result has it, and false if it does not count
	// for that row.
	of func(*matrix.Row) (string, bool)
}

const fieldCount = 32

// values holds the lower-case text of each field.
type values [fieldCount]string

// A fieldSet has a bit for each field.
type fieldSet uint64

func (s fieldSet) has(i int) bool { return s&(1<<i) != 0 }

// Fields that a result spells in its own way.
const prefixField, backendField = "model_prefix", "kv_offload_backend"

// fields is the one table of what is compared.
var fields = sync.OnceValue(func() *[fieldCount]field {
	text := func(name string, of func(*matrix.Row) string) field {
		return field{name, func(r *matrix.Row) (string, bool) { return of(r), true }}
	}
	agentic := func(name string, of func(*matrix.Row) string) field {
		return field{name, func(r *matrix.Row) (string, bool) { return of(r), r.Kind.Scenario() == matrix.AgenticCoding }}
	}
	length := func(name string, of func(matrix.SeqLen) int) field {
		return text(name, func(r *matrix.Row) string {
			if r.Kind.Scenario() != matrix.FixedSeqLen {
				return "0"
			}
			return strconv.Itoa(of(r.SeqLen))
		})
	}
	all := []field{
		text("hw", func(r *matrix.Row) string { return r.Runner }),
		text(prefixField, func(r *matrix.Row) string { return r.ModelPrefix }),
		text("framework", func(r *matrix.Row) string { return r.Framework }),
		text("precision", func(r *matrix.Row) string { return r.Precision }),
		text("spec_decoding", func(r *matrix.Row) string { return cmp.Or(r.SpecDecoding, "none") }),
		text("image", func(r *matrix.Row) string { return r.Image }),
		text("disagg", func(r *matrix.Row) string { return strconv.FormatBool(r.Disagg && r.Kind != matrix.SingleNodeAgentic) }),
		text("is_multinode", func(r *matrix.Row) string { return strconv.FormatBool(r.Kind.IsMultiNode()) }),
		length("isl", func(l matrix.SeqLen) int { return l.ISL }),
		length("osl", func(l matrix.SeqLen) int { return l.OSL }),
		agentic("kv_offloading", func(r *matrix.Row) string {
			if r.KVOffloadBackend == (matrix.Component{}) {
				return "none"
			}
			return "dram"
		}),
		agentic(backendField, func(r *matrix.Row) string { return r.KVOffloadBackend.Name }),
	}
	all = append(all, parallelismFields("", func(r *matrix.Row) (*matrix.Parallelism, bool) { return &r.Parallelism, !r.Kind.IsMultiNode() })...)
	for _, w := range (&matrix.Row{Kind: matrix.MultiNode}).Workers() {
		all = append(all, workerFields(w.Name)...)
	}
	return (*[fieldCount]field)(all)
})

func workerFields(role string) []field {
	worker := func(r *matrix.Row) *matrix.Worker {
		for _, w := range r.Workers() {
			if w.Name == role {
				return w.Worker
			}
		}
		return nil
	}
	return append(parallelismFields(role+"_", func(r *matrix.Row) (*matrix.Parallelism, bool) {
		if w := worker(r); w != nil && w.NumWorker > 0 {
			return &w.Parallelism, true
		}
		return nil, false
	}), field{role + "_num_workers", func(r *matrix.Row) (string, bool) {
		if w := worker(r); w != nil {
			return strconv.Itoa(w.NumWorker), true
		}
		return "", false
	}})
}

func parallelismFields(prefix string, at func(*matrix.Row) (*matrix.Parallelism, bool)) []field {
	of := func(name string, text func(*matrix.Parallelism) string) field {
		return field{prefix + name, func(r *matrix.Row) (string, bool) {
			if p, counts := at(r); counts {
				return text(p), true
			}
			return "", false
		}}
	}
	return []field{
		of("tp", func(p *matrix.Parallelism) string { return strconv.Itoa(p.TP) }),
		of("pp", func(p *matrix.Parallelism) string { return strconv.Itoa(max(1, p.PP)) }),
		of("dcp_size", func(p *matrix.Parallelism) string { return strconv.Itoa(max(1, p.DCPSize)) }),
		of("pcp_size", func(p *matrix.Parallelism) string { return strconv.Itoa(max(1, p.PCPSize)) }),
		of("ep", func(p *matrix.Parallelism) string { return strconv.Itoa(max(1, p.EP)) }),
		of("dp_attention", func(p *matrix.Parallelism) string { return strconv.FormatBool(p.DPAttn) }),
	}
}

// fieldIndex gives the place of a field in the table, by name.
var fieldIndex = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for i, f := range fields() {
		index[f.name] = i
	}
	return index
})

// valuesOf also returns the fields that count for the row.
func valuesOf(row *matrix.Row) (v *values, counted fieldSet) {
	v = new(values)
	for i, f := range fields() {
		if text, counts := f.of(row); counts {
			v[i], counted = strings.ToLower(text), counted|1<<i
		}
	}
	return v, counted
}
