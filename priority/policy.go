// Package priority scores jobs for a queue, and gives each a token.
//
// A policy is a YAML file. Only version and base-score are required:
//
//	version: 1
//	base-score: 1.0
//	adjustments:
//	  event: { push: 2.0 }
//	  multi-node: 1.25
//	  additional-node: -0.01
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
// A job's score is base-score plus each adjustment that fits it. The adjustment
// additional-node is added once for each node after the first. Tables match by
// exact value, except framework-prefix, where the first key counts that equals the
// framework or is followed in it by "-". A patchwork label that is not waived
// replaces the whole score.
//
// A policy that wants no label for them may write adjustments.checklist-complete
// and a top-level patchwork-score instead. Only [Run.Criteria] then gives them.
package priority

import (
	"math/big"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A Policy is a parsed policy file. It is safe for use by several goroutines.
type Policy struct {
	base *big.Rat

	// These numbers are nil where the file leaves them out.
	multiNode      *big.Rat
	additionalNode *big.Rat
	agentic        *big.Rat
	evalOnly       *big.Rat
	checklist      *big.Rat
	patchworkScore *big.Rat

	event        table
	precision    table
	specDecoding table
	framework    table
	model        table

	skipQueueLabel  string
	checklistLabels []string
	patchworkLabels []string
	waiverLabels    []string
}

// A table is adjustments by name, in the order of the file.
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
	top := root.Fields("version", "base-score", "patchwork-score", "adjustments", "labels")
	top.Require("version", "base-score")
	if version := top.Get("version"); version.IsSet() && version.Int(0) != 1 {
		version.Invalid("only version 1 of the policy format is known", "write version: 1")
	}
	adjustments := top.Get("adjustments").Fields(
		"event", "multi-node", "additional-node", "agentic", "eval-only", "checklist-complete",
		"precision", "spec-decoding", "framework-prefix", "model-prefix",
	)
	labels := top.Get("labels").Fields("skip-queue", "checklist-complete", "patchwork")
	skipQueue := labels.Get("skip-queue").Fields("name")
	skipQueue.Require("name")
	checklist := labels.Get("checklist-complete").Fields("names", "adjustment")
	checklist.Require("names", "adjustment")
	patchwork := labels.Get("patchwork").Fields("names", "score", "waived-by")
	patchwork.Require("names", "score")

	p := &Policy{
		base:            top.Get("base-score").Decimal(),
		multiNode:       adjustments.Get("multi-node").Decimal(),
		additionalNode:  adjustments.Get("additional-node").Decimal(),
		agentic:         adjustments.Get("agentic").Decimal(),
		evalOnly:        adjustments.Get("eval-only").Decimal(),
		checklist:       decodeEither(adjustments, "checklist-complete", checklist.Get("adjustment")),
		patchworkScore:  decodeEither(top, "patchwork-score", patchwork.Get("score")),
		event:           decodeTable(adjustments.Get("event")),
		precision:       decodeTable(adjustments.Get("precision")),
		specDecoding:    decodeTable(adjustments.Get("spec-decoding")),
		framework:       decodeTable(adjustments.Get("framework-prefix")),
		model:           decodeTable(adjustments.Get("model-prefix")),
		skipQueueLabel:  skipQueue.Get("name").Name(),
		checklistLabels: decodeNames(checklist.Get("names")),
		patchworkLabels: decodeNames(patchwork.Get("names")),
		waiverLabels:    decodeNames(patchwork.Get("waived-by")),
	}
	if err := file.Errors().Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// decodeEither reads a number that may be written as the named field or with its
// labels, but not in both places.
func decodeEither(fields yamldoc.Fields, name string, withLabels yamldoc.Value) *big.Rat {
	alone := fields.Get(name)
	if !withLabels.IsSet() {
		return alone.Decimal()
	}
	if alone.IsSet() {
		message := name + " is also given under labels, at " + withLabels.KeyPos().String()
		alone.Report(alone.KeyPos(), diag.DuplicateKey, message, "remove one of the two")
	}
	return withLabels.Decimal()
}

func decodeNames(v yamldoc.Value) []string {
	return yamldoc.Each(v.List(), yamldoc.Value.Name)
}

func decodeTable(v yamldoc.Value) table {
	var t table
	for _, pair := range v.Pairs() {
		t = append(t, adjustment{name: pair.Key, value: pair.Decimal()})
	}
	return t
}
