// Package planjson finds the jobs in the JSON that a planner printed, which it
// reads as a stream. That JSON has one of three forms:
//
//   - A sweep is an array of rows.
//   - A plan is an object that holds its benchmarks in groups under [SingleNodeKey]
//     and [MultiNodeKey], its evals under the [EvalKeys], and [MetadataKey].
//   - Buckets are an object with an array of jobs for each bucket. A shard is one
//     of those arrays in a file of its own.
package planjson

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// The keys of a plan, apart from the [EvalKeys].
const (
	SingleNodeKey = "single_node"
	MultiNodeKey  = "multi_node"
	MetadataKey   = "changelog_metadata"
)

// EvalKeys gives the key under which a plan holds each bucket of evals.
var EvalKeys = map[jobsplit.Bucket]string{
	jobsplit.SingleEvals:       "evals",
	jobsplit.AgenticEvals:      "agentic_evals",
	jobsplit.MultiEvals:        "multinode_evals",
	jobsplit.MultiAgenticEvals: "multinode_agentic_evals",
}

// A Form is one of the forms that stored jobs have.
type Form int

// The forms. The zero Form is none of them.
const (
	Sweep Form = iota + 1
	Plan
	Buckets
)

// A Collector takes the JSON of each job that a [Scanner] finds.
// A [jobsplit.Reader] is one, and describes the methods.
type Collector interface {
	ReadJob(data []byte, bucket jobsplit.Bucket) error
	ReadBenchmark(data []byte) error
	ReadSweepRow(data []byte) error
}

// A Scanner finds the jobs of one stored sweep or plan. Its errors are a [diag.List],
// or else come from the decoder, for [jsonread.Read] to explain.
type Scanner struct {
	Collector Collector

	// These fields say what has been found so far.
	Form     Form
	Metadata []byte // a plan's changelog_metadata as it was stored, if it has any

	unknown []unknownScenario // in the order that they were met
}

// An unknownScenario counts the rows of a scenario that sweepplan does not know.
type unknownScenario struct {
	name  matrix.Scenario
	first diag.Pos
	rows  int
}

const formHint = "give what a planner printed: a plan, a sweep, its buckets or a folder of shards"

// Scan reads a document of any form.
func (s *Scanner) Scan(d *jsonread.Decoder) error {
	start := d.Pos()
	switch d.PeekKind() {
	case '[':
		s.Form = Sweep
		return s.scanJobs(d, s.Collector.ReadSweepRow)
	case '{':
		return s.scanPlanOrBuckets(d)
	}
	if err := d.SkipValue(); err != nil {
		return err
	}
	return invalid(start, "this is not a plan", formHint)
}

// ScanShard reads the array of one bucket.
func (s *Scanner) ScanShard(d *jsonread.Decoder, bucket jobsplit.Bucket) error {
	s.Form = Buckets
	return s.scanBucket(d, bucket)
}

func (s *Scanner) scanPlanOrBuckets(d *jsonread.Decoder) error {
	start := d.Pos()
	var hasSingleNode, hasMultiNode, hasEvals, hasBuckets bool
	var strayJobs error
	err := scanObject(d, func(key string) error {
		bucket, isEvalKey := bucketOfEvalKey(key)
		switch {
		case key == SingleNodeKey:
			hasSingleNode = true
			return s.scanGroups(d)
		case key == MultiNodeKey:
			hasMultiNode = true
			return s.scanGroups(d)
		case isEvalKey:
			hasEvals = true
			return s.scanBucket(d, bucket)
		case jobsplit.Bucket(key).IsValid():
			hasBuckets = true
			return s.scanBucket(d, jobsplit.Bucket(key))
		case key == MetadataKey:
			text, err := d.ReadValue()
			s.Metadata = bytes.Clone(text)
			return err
		}
		pos := d.Pos()
		holdsJobs, err := s.scanUnknown(d)
		if holdsJobs && strayJobs == nil {
			message := fmt.Sprintf("the key %s holds jobs, but it is not known what they are", english.Quote(key))
			strayJobs = invalid(pos, message, "move them to a key that says whether they are benchmarks or evals")
		}
		return err
	})
	hasPlanKeys := hasSingleNode || hasMultiNode || hasEvals
	switch {
	case err != nil:
		return err
	case !hasPlanKeys && !hasBuckets:
		return invalid(start, "this is not a plan", formHint)
	case hasPlanKeys && hasBuckets:
		return invalid(start, "this object mixes the keys of a plan with buckets", formHint)
	case hasBuckets:
		s.Form = Buckets
	case !hasSingleNode || !hasMultiNode:
		return invalid(start, "this plan lacks "+SingleNodeKey+" or "+MultiNodeKey, formHint)
	default:
		s.Form = Plan
	}
	return strayJobs
}

func bucketOfEvalKey(key string) (jobsplit.Bucket, bool) {
	for bucket, evalKey := range EvalKeys {
		if key == evalKey {
			return bucket, true
		}
	}
	return "", false
}

func (s *Scanner) scanGroups(d *jsonread.Decoder) error {
	return scanObject(d, func(string) error { return s.scanJobs(d, s.Collector.ReadBenchmark) })
}

func (s *Scanner) scanBucket(d *jsonread.Decoder, bucket jobsplit.Bucket) error {
	return s.scanJobs(d, func(data []byte) error { return s.Collector.ReadJob(data, bucket) })
}

// scanJobs reads an array, and passes each row to collect. A row that collect
// refuses is an error, unless it is of an unknown scenario.
func (s *Scanner) scanJobs(d *jsonread.Decoder, collect func(data []byte) error) error {
	return d.Array(func() error {
		pos := d.Pos()
		text, err := d.ReadValue()
		if err != nil {
			return err
		}
		if text.Kind() != '{' {
			return invalid(pos, "a job must be an object", formHint)
		}
		err = collect(text)
		if err == nil {
			return nil
		}
		var row struct {
			Scenario string `json:"scenario-type"`
		}
		if json.Unmarshal(text, &row) == nil && isUnknownScenario(row.Scenario) {
			return s.leaveOut(row.Scenario, pos)
		}
		return placed(pos, err)
	})
}

// placed gives an error about one job that job's position.
func placed(pos diag.Pos, err error) error {
	if list, ok := errors.AsType[diag.List](err); ok {
		list = slices.Clone(list)
		list[0].Pos = pos
		return list
	}
	return diag.List{diag.NewError(pos, diag.InvalidValue, err.Error(), formHint).WithCause(err)}
}

// scanUnknown passes over a value under an unknown key, and counts the rows of
// unknown scenarios in it. It reports whether the value holds any other job.
func (s *Scanner) scanUnknown(d *jsonread.Decoder) (holdsJobs bool, err error) {
	scanInner := func() error {
		found, err := s.scanUnknown(d)
		holdsJobs = holdsJobs || found
		return err
	}
	if d.PeekKind() == '[' {
		err := d.Array(scanInner)
		return holdsJobs, err
	}
	if d.PeekKind() != '{' {
		return false, d.SkipValue()
	}
	pos := d.Pos()
	scenario := ""
	err = scanObject(d, func(key string) error {
		holdsJobs = holdsJobs || key == "runner"
		if key != "scenario-type" || d.PeekKind() != jsontext.KindString {
			return scanInner()
		}
		token, err := d.ReadToken()
		scenario = token.String()
		return err
	})
	if err == nil && isUnknownScenario(scenario) {
		return false, s.leaveOut(scenario, pos)
	}
	return holdsJobs, err
}

// scanObject is [jsonread.Decoder.Object] with a limit on the keys, all of which
// the decoder remembers in order to find one that is repeated.
func scanObject(d *jsonread.Decoder, member func(key string) error) error {
	start := d.Pos()
	keys := 0
	return d.Object(func(key string) error {
		keys++
		if keys > limit.Keys {
			return limit.TooManyKeys(start)
		}
		return member(key)
	})
}

func isUnknownScenario(name string) bool {
	return name != "" && !slices.Contains(matrix.Scenarios(), matrix.Scenario(name))
}

// leaveOut counts a row of an unknown scenario.
func (s *Scanner) leaveOut(scenario string, pos diag.Pos) error {
	name := matrix.Scenario(scenario)
	i := slices.IndexFunc(s.unknown, func(u unknownScenario) bool { return u.name == name })
	if i >= 0 {
		s.unknown[i].rows++
		return nil
	}
	if len(s.unknown) == limit.Errors {
		message := fmt.Sprintf("the JSON passes the limit of %d unknown scenarios", limit.Errors)
		return diag.List{diag.NewError(pos, diag.Limit, message, formHint)}
	}
	s.unknown = append(s.unknown, unknownScenario{name: name, first: pos, rows: 1})
	return nil
}

// Skipped accounts for the rows of unknown scenarios, which were left out. Each
// scenario gives a warning if skip names it, and an error otherwise.
func (s *Scanner) Skipped(skip []matrix.Scenario) (warnings diag.List, err error) {
	var errs diag.List
	for _, u := range s.unknown {
		rows := english.Count(u.rows, "row")
		name := english.Quote(string(u.name))
		if slices.Contains(skip, u.name) {
			message := fmt.Sprintf("left out %s of the skipped scenario %s", rows, name)
			warnings = append(warnings, diag.NewWarning(u.first, diag.SkippedScenario, message, ""))
			continue
		}
		message := fmt.Sprintf("the scenario-type %s of %s is unknown", name, rows)
		hint := "name it among the scenarios to skip"
		refusal := diag.NewError(u.first, diag.InvalidValue, message, hint)
		errs = append(errs, refusal.WithCause(matrix.ErrUnknownScenario))
	}
	return warnings, errs.Err()
}

func invalid(pos diag.Pos, message, hint string) error {
	return diag.List{diag.NewError(pos, diag.InvalidValue, message, hint)}
}
