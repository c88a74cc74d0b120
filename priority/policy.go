// Package priority scores jobs for a queue, and gives each a token.
//
// A policy is a YAML file. Only version and base-score are required:
//
//	version: 1
//	base-score: 1.0
//	adjustments:
//	  event: { push: 2.0 }
//	  multi-node: 1.25
//	  agentic: 1.0
//	  eval-only: -0.5
//	  precision: { fp4: 0.75 }
//	  spec-decoding: { mtp: 0.75 }
//	  framework-prefix: { vllm: 0.5 }
//	  model-prefix: { heron: 1.5 }
//	labels:
//	  skip-queue: { name: urgent }
//	  checklist-complete: { names: [checked], adjustment: 0.25 }
//	  patchwork: { names: [patched], score: 0, waived-by: [patch-approved] }
//
// A job's score is base-score plus each adjustment that fits it. Tables match
// by exact value, except framework-prefix: of that, the first key counts that
// equals the framework or is followed in it by "-". A patchwork label that is
// not waived replaces the whole score.
package priority

import (
	"math/big"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A Policy is a parsed policy file. It is safe for use by several goroutines.
type Policy struct {
	base                                             *big.Rat // each number may be nil, for zero
	multiNode, agentic, evalOnly                     *big.Rat
	event, precision, specDecoding, framework, model table

	skipQueue                   string
	checklist                   []string
	checklistAdjustment         *big.Rat
	patchwork, patchworkWaivers []string
	patchworkScore              *big.Rat
}

// A table is adjustments by name, in file order.
type table []adjustment

type adjustment struct {
	name  string
	value *big.Rat
}

// Parse reads a policy. Its error holds a [diag.List] of every problem.
func Parse(name string, data []byte) (*Policy, error) {
	file := yamldoc.Open(name, data)
	root := file.Root().Named("the policy")
	if !root.IsSet() {
		root.Report(root.Pos(), diag.MissingField, "the policy is empty", "add version: 1 and a base-score")
	}
	f := root.Fields("version", "base-score", "adjustments", "labels")
	f.Require("version", "base-score")
	if version := f.Get("version"); version.Int(0) != 1 && version.IsSet() {
		version.Invalid("only version 1 of the policy format is known", "write version: 1")
	}
	adjust := f.Get("adjustments").Fields("event", "multi-node", "agentic", "eval-only", "precision", "spec-decoding", "framework-prefix", "model-prefix")
	labels := f.Get("labels").Fields("skip-queue", "checklist-complete", "patchwork")
	skip := labels.Get("skip-queue").Fields("name")
	skip.Require("name")
	checklist := labels.Get("checklist-complete").Fields("names", "adjustment")
	checklist.Require("names", "adjustment")
	patchwork := labels.Get("patchwork").Fields("names", "score", "waived-by")
	patchwork.Require("names", "score")

	p := &Policy{
		base:                f.Get("base-score").Decimal(),
		multiNode:           adjust.Get("multi-node").Decimal(),
		agentic:             adjust.Get("agentic").Decimal(),
		evalOnly:            adjust.Get("eval-only").Decimal(),
		event:               decodeTable(adjust.Get("event")),
		precision:           decodeTable(adjust.Get("precision")),
		specDecoding:        decodeTable(adjust.Get("spec-decoding")),
		framework:           decodeTable(adjust.Get("framework-prefix")),
		model:               decodeTable(adjust.Get("model-prefix")),
		skipQueue:           skip.Get("name").Name(),
		checklist:           decodeNames(checklist.Get("names")),
		checklistAdjustment: checklist.Get("adjustment").Decimal(),
		patchwork:           decodeNames(patchwork.Get("names")),
		patchworkWaivers:    decodeNames(patchwork.Get("waived-by")),
		patchworkScore:      patchwork.Get("score").Decimal(),
	}
	if err := file.Errors().Err(); err != nil {
		return nil, err
	}
	return p, nil
}

func decodeNames(v yamldoc.Value) []string { return yamldoc.Each(v.List(), yamldoc.Value.Name) }

func decodeTable(v yamldoc.Value) (t table) {
	for _, p := range v.Pairs() {
		t = append(t, adjustment{p.Key, p.Decimal()})
	}
	return t
}
