package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/matrix"
)

// A convention is something that a project's keys may say about their configs.
type convention struct {
	field  string
	value  func(c config.Config) string
	keptBy func(c config.Config) bool
}

var conventions = []convention{
	{
		field:  "model-prefix",
		value:  func(c config.Config) string { return c.ModelPrefix },
		keptBy: startsWithModelPrefix,
	},
	{
		field:  "precision",
		value:  func(c config.Config) string { return c.Precision },
		keptBy: func(c config.Config) bool { return hasWord(c.Key, c.Precision) },
	},
	{
		field:  "runner",
		value:  hardwareOf,
		keptBy: func(c config.Config) bool { return hasWord(c.Key, hardwareOf(c)) },
	},
}

// keyMismatch finds the configs whose key contradicts their fields.
func keyMismatch(in *Input) diag.List {
	var findings diag.List
	for _, convention := range conventions {
		findings = append(findings, convention.check(in)...)
	}
	for _, c := range in.Configs {
		anySpeculates := slices.ContainsFunc(c.Items, func(it Item) bool { return speculates(&it.Row) })
		if hasWord(c.Key, "mtp") && len(c.Items) > 0 && !anySpeculates {
			findings = append(findings, warning(c.Items[0].Pos,
				"the key "+english.Quote(c.Key)+" says mtp, and none of its items has spec-decoding",
				"add spec-decoding: mtp to the items, or rename the config"))
		}
	}
	return findings
}

// check finds the covered configs that break the convention, if more than half
// of the project's configs keep it.
func (v convention) check(in *Input) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		_, isLabel := in.head.valid.Runners().Labels[c.Runner]
		if v.keptBy(c.Config) || v.field == "runner" && !isLabel { // that is a finding of its own
			continue
		}
		message := fmt.Sprintf("%s says %s, and the key %s does not, as most keys here do",
			v.field, english.Quote(v.value(c.Config)), english.Quote(c.Key))
		const hint = "correct the field or the key; results are filed by the field"
		findings = append(findings, warning(c.FieldPos(v.field), message, hint))
	}
	if len(findings) == 0 || !v.isUsual(in.head.valid) {
		return nil
	}
	return findings
}

func (v convention) isUsual(catalog *config.Catalog) bool {
	keys := catalog.Keys()
	kept := 0
	for _, key := range keys {
		c, _ := catalog.Config(key)
		if v.keptBy(c) {
			kept++
		}
	}
	return 2*kept > len(keys)
}

// startsWithModelPrefix accepts the key "lark2-fp8-b200" for the prefixes
// "lark2" and "lark2.5", and "lark2-0.5b-fp8-b200" for "lark2-0.5b".
func startsWithModelPrefix(c config.Config) bool {
	firstWord, _, _ := strings.Cut(c.Key, "-")
	if c.ModelPrefix == firstWord || strings.HasPrefix(c.Key, c.ModelPrefix+"-"+c.Precision+"-") {
		return true
	}
	minor, ok := strings.CutPrefix(c.ModelPrefix, firstWord+".")
	return ok && minor != "" && strings.Trim(minor, "0123456789") == ""
}

func hasWord(key, word string) bool { return slices.Contains(strings.Split(key, "-"), word) }

func hardwareOf(c config.Config) string { return matrix.Row{Runner: c.Runner}.Hardware() }
