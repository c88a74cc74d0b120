package lint

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// A habit is something that a project's keys may say of their configs.
type habit struct {
	field string
	value func(matrix.Config) string
	keeps func(words []string, value string) bool
}

func habits() []habit {
	return []habit{
		{"model-prefix", func(c matrix.Config) string { return c.ModelPrefix }, startsWithPrefix},
		{"precision", func(c matrix.Config) string { return c.Precision }, slices.Contains[[]string]},
		{"runner", func(c matrix.Config) string { return launcher.Hardware(c.Runner) }, slices.Contains[[]string]},
	}
}

// startsWithPrefix allows the prefix a minor version that the key lacks.
func startsWithPrefix(words []string, prefix string) bool {
	minor, ok := strings.CutPrefix(prefix, words[0]+".")
	return prefix == words[0] || ok && minor != "" && strings.Trim(minor, "0123456789") == ""
}

func (h habit) keptBy(c matrix.Config) bool { return h.keeps(strings.Split(c.Key, "-"), h.value(c)) }

func (h habit) isUsual(catalog *matrix.Catalog) bool {
	keys, keepers := catalog.Keys(), 0
	for _, key := range keys {
		if c, _ := catalog.Config(key); h.keptBy(c) {
			keepers++
		}
	}
	return 2*keepers > len(keys)
}

func keyMismatch(in Input) (findings diag.List) {
	labels := list.Set(in.Catalog.Labels())
	for _, h := range habits() {
		isUsual := sync.OnceValue(func() bool { return h.isUsual(in.Catalog) })
		for _, c := range in.Configs {
			if !h.keptBy(c.Config) && (h.field != "runner" || labels[c.Runner]) && isUsual() {
				findings = append(findings, warning(c.FieldPos(h.field),
					fmt.Sprintf("%s says %s, and the key %s does not, as most keys here do", h.field, english.Quote(h.value(c.Config)), english.Quote(c.Key)),
					"correct the field or the key; results are filed by the field"))
			}
		}
	}
	for _, c := range in.Configs {
		if slices.Contains(strings.Split(c.Key, "-"), "mtp") && len(c.Items) > 0 && !slices.ContainsFunc(c.Items, func(it matrix.Item) bool { return speculates(&it.Row) }) {
			findings = append(findings, warning(c.Items[0].Row.Pos, "the key "+english.Quote(c.Key)+" says mtp, and none of its items has spec-decoding",
				"add spec-decoding: mtp to the items, or rename the config"))
		}
	}
	return findings
}
