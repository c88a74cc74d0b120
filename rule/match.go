// Package rule picks out rows by their fields, and prices their jobs in GPU-hours.
//
// A [Match] says which rows a rule is about. The settings minutes, budget, forbid
// and watch are lists of rules that each have one:
//
//	minutes:
//	  - { where: { scenario-type: agentic-coding }, benchmark: 80 }
//	  - { benchmark: 10, eval: 15 }
//	forbid:
//	  - { where: { seq-len: 1k1k }, unless: { model-prefix: wren }, because: no longer charted }
//
// No rule changes which jobs a plan has.
package rule

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/matrix"
)

// A Field is a property of a row that a rule can ask about.
type Field string

// The fields. Each is compared as text.
const (
	Config       Field = "config"   // the key of the row's config
	Hardware     Field = "hardware" // see [matrix.Row.Hardware]
	Runner       Field = "runner"
	Image        Field = "image"
	ModelPrefix  Field = "model-prefix"
	Precision    Field = "precision"
	Framework    Field = "framework"
	MultiNode    Field = "multinode" // "true" or "false"
	SpecDecoding Field = "spec-decoding"
	Scenario     Field = "scenario-type"
	SeqLen       Field = "seq-len" // a name such as "8k1k"; no pattern fits an agentic row
)

// Fields returns every field.
func Fields() []Field {
	return []Field{
		Config, Hardware, Runner, Image, ModelPrefix, Precision, Framework, MultiNode, SpecDecoding, Scenario, SeqLen,
	}
}

// valueIn returns the field's value in a row, and whether the row has one.
func (f Field) valueIn(row *matrix.Row) (string, bool) {
	switch f {
	case Config:
		return row.Config, true
	case Hardware:
		return row.Hardware(), true
	case Runner:
		return row.Runner, true
	case Image:
		return row.Image, true
	case ModelPrefix:
		return row.ModelPrefix, true
	case Precision:
		return row.Precision, true
	case Framework:
		return row.Framework, true
	case MultiNode:
		return strconv.FormatBool(row.Kind.IsMultiNode()), true
	case SpecDecoding:
		return cmp.Or(row.SpecDecoding, "none"), true
	case Scenario:
		return string(row.Kind.Scenario()), true
	case SeqLen:
		return row.SeqLen.String(), row.Kind.Scenario() == matrix.FixedSeqLen
	}
	return "", false
}

// Patterns fit a row if, for each field, one of its patterns fits the row's
// value. In a pattern, * stands for any text, and nothing else is special.
type Patterns map[Field][]string

func (p Patterns) fit(row *matrix.Row) bool {
	for field, patterns := range p {
		value, ok := field.valueIn(row)
		fitsValue := func(pattern string) bool { return fits(pattern, value) }
		if !ok || !slices.ContainsFunc(patterns, fitsValue) {
			return false
		}
	}
	return true
}

// fits reports whether a pattern fits the whole of text. [path.Match] will not
// do, because its * stops at the slashes in an image's name.
func fits(pattern, text string) bool {
	prefix, pattern, hasStar := strings.Cut(pattern, "*")
	text, hasPrefix := strings.CutPrefix(text, prefix)
	if !hasStar || !hasPrefix {
		return hasPrefix && text == ""
	}
	for {
		piece, rest, hasStar := strings.Cut(pattern, "*")
		if !hasStar {
			return strings.HasSuffix(text, piece)
		}
		_, after, found := strings.Cut(text, piece)
		if !found {
			return false
		}
		pattern = rest
		text = after
	}
}

// A Match says which rows a rule is about. The zero Match is about every row.
type Match struct {
	Where  Patterns // if not empty, only the rows that it fits
	Unless Patterns // if not empty, none of the rows that it fits
}

// Matches reports whether the rule is about a row.
func (m Match) Matches(row matrix.Row) bool {
	if !m.Where.fit(&row) {
		return false
	}
	return len(m.Unless) == 0 || !m.Unless.fit(&row)
}

// String describes the rows for people, such as "hardware b200 or b300, unless
// model-prefix wren". It is empty for the zero Match.
func (m Match) String() string {
	var clauses []string
	if len(m.Where) > 0 {
		clauses = append(clauses, m.Where.describe())
	}
	if len(m.Unless) > 0 {
		clauses = append(clauses, "unless "+m.Unless.describe())
	}
	return strings.Join(clauses, ", ")
}

func (p Patterns) describe() string {
	var conditions []string
	for _, field := range Fields() {
		if patterns, ok := p[field]; ok {
			conditions = append(conditions, string(field)+" "+strings.Join(patterns, " or "))
		}
	}
	return strings.Join(conditions, " and ")
}
