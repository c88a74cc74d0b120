package verify

import (
	"cmp"
	"math"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/matrix"
)

// These fields say what kind of result an object is, and how it went.
const (
	benchmarkPrefixField = "infmax_model_prefix"
	scenarioField        = "scenario_type"
	throughputField      = "tput_per_gpu"
	requestsField        = "num_requests_successful"
	outcomeField         = "benchmark_outcome"
	outcomeStatusField   = outcomeField + ".status"
	backendNameField     = backendField + ".name"
	taskField            = "task"
	scoreField           = "score"
	sourceField          = "source"
)

// wantedFields maps every name that an [object] keeps to itself. Keeping that string
// spares making a new one for each key that is read.
var wantedFields = func() map[string]string {
	wanted := map[string]string{}
	for _, f := range fields {
		wanted[f.name] = f.name
	}
	for _, name := range []string{
		concField, suiteField, fingerprintField, benchmarkPrefixField, scenarioField, throughputField,
		requestsField, outcomeField, outcomeStatusField, backendNameField, taskField, scoreField, sourceField,
	} {
		wanted[name] = name
	}
	return wanted
}()

// A scope is what a result and a point must share, whatever else they have.
type scope struct {
	kind  Kind
	conc  string
	suite string // Empty for a benchmark and for the standard eval.
}

// A description is all that a job or a result says of a point. Its text is in lower case.
type description struct {
	scope
	fingerprint string
	values      values
}

// A heading is the part of a record that its copies and retries share.
type heading struct {
	description
	task string // Of an eval.
}

// A record is one object of a result file: a benchmark, or one task of an eval.
// A run may have very many, so it is kept small.
type record struct {
	*heading
	digest   digest
	folder   string  // The folder of an eval's source, which is never empty.
	measured float64 // The throughput of a benchmark, or the score of an eval.
	requests int32
	failure  failure
}

// A failure says why a record is not good.
type failure uint8

const (
	noFailure failure = iota
	markedFailed
	noThroughput
	noRequests
	noScore
)

// whyFailed returns the reason that a record is not good, for people.
func (r *record) whyFailed() string {
	switch r.failure {
	case markedFailed:
		return "the result's " + outcomeStatusField + " is failed"
	case noThroughput:
		return "the result's " + throughputField + " is not a number above 0"
	case noRequests:
		return "the result's " + requestsField + " is not a number above 0"
	}
	return "the score of task " + english.Quote(r.task) + " is not a number"
}

// kind returns the kind of result that o is, or false if it is other JSON.
func (o object) kind() (Kind, bool) {
	switch {
	case o.has(taskField) && o.has(prefixField):
		return Eval, true
	case !o.has(benchmarkPrefixField):
		return "", false
	case o.lower(scenarioField) == string(matrix.AgenticCoding):
		return AgenticBenchmark, true
	}
	return FixedBenchmark, o.has(throughputField)
}

func (o object) lower(name string) string {
	return strings.ToLower(o[name].String())
}

func (o object) heading(kind Kind) heading {
	var h heading
	h.kind = kind
	h.conc = o.lower(concField)
	h.fingerprint = o.lower(fingerprintField)
	if kind == Eval {
		h.task = o[taskField].String()
		h.suite = cmp.Or(o.lower(suiteField), o.lower(taskField))
	}
	h.values = newValues(func(f field) (string, bool) {
		name := f.name
		switch {
		case name == prefixField && kind != Eval:
			name = benchmarkPrefixField
		case name == backendField && o[name].kind == jsontext.KindBeginObject:
			name = backendNameField
		}
		value, ok := o[name]
		return value.String(), ok
	})
	return h
}

func (o object) record(h *heading, sum digest) *record {
	r := &record{heading: h, digest: sum, failure: o.failure(h.kind)}
	if h.kind == Eval {
		r.measured = o[scoreField].number
		r.folder = path.Dir(strings.ReplaceAll(o[sourceField].text, `\`, "/"))
		return r
	}
	r.measured = o[throughputField].number
	r.requests = int32(max(0, min(o[requestsField].number, math.MaxInt32)))
	return r
}

func (o object) failure(kind Kind) failure {
	switch {
	case kind == Eval && o[scoreField].kind != jsontext.KindNumber:
		return noScore
	case kind != Eval && o.lower(outcomeStatusField) == "failed":
		return markedFailed
	case kind == FixedBenchmark && o[throughputField].number <= 0:
		return noThroughput
	case kind == AgenticBenchmark && o[requestsField].number <= 0:
		return noRequests
	}
	return noFailure
}
