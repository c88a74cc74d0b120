package sweepplan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

func moved(files testutil.Files, from, to string) testutil.Files {
	out := testutil.Files{}
	for name, text := range files {
		out[strings.Replace(name, from, to, 1)] = text
	}
	return out
}

func TestFilesAreFound(t *testing.T) {
	sample := testutil.Sample(t)
	for name, files := range map[string]testutil.Files{
		"in the April place":           moved(sample, "configs/", ".github/configs/"),
		"configs wins over .github":    sample.With(".github/configs/old-master.yaml", "broken: ["),
		"beside an editor's leftovers": sample.With("configs/.#amd-master.yaml", "broken: ["),
		"by overlapping settings":      moved(sample, "configs/", "bench/").With(testutil.Settings, "masters: [./bench/amd-master.yaml, bench/*-master.yaml]\nrunners: bench\\runners.yaml"),
		"with empty settings":          sample.With(testutil.Settings, "# nothing yet\n"),
	} {
		testutil.Equal(t, name, open(t, files).Catalog().Keys(), open(t, sample).Catalog().Keys())
	}
}

func TestOpenRefusals(t *testing.T) {
	sample := testutil.Sample(t)
	for want, files := range map[string]testutil.Files{
		"configs/*-master.yaml: no such file": {},
		"configs/runners.yaml: no such file":  moved(sample, "runners", "fleet"),
		"more/*.yaml: no such file":           sample.With(testutil.Settings, "masters: [configs/*-master.yaml, more/*.yaml]"),

		`.sweepplan.yaml:1:1: unknown field "master"`:        sample.With(testutil.Settings, "master: [a]"),
		`:1:10: "../r.yaml" is outside the project`:          sample.With(testutil.Settings, "runners: ../r.yaml"),
		":1:13: repository must be owner/name":               sample.With(testutil.Settings, "repository: https://github.com/a/b"),
		":1:17: a sequence length is two numbers":            sample.With(testutil.Settings, "seq-lens: {big: [1]}\nevals: {seq-lens: [big]}"),
		":1:18: sequence length 8k1k collides":               sample.With(testutil.Settings, "seq-lens: {8k1k: [1, 1]}"),
		`:1:20: an item of seq-lens cannot be "2k2k"`:        sample.With(testutil.Settings, "evals: {seq-lens: [2k2k]}"),
		`:1:19: "tp" cannot be an extra field`:               sample.With(testutil.Settings, "extra-fields: [a, tp]"),
		`:1:10: an item of ignore cannot be "unknown-field"`: sample.With(testutil.Settings, "ignore: [unknown-field]"),
	} {
		project, err := sweepplan.Open(files.FS())
		testutil.Contains(t, fmt.Sprint(err), want)
		testutil.Equal(t, fmt.Sprint("project and errors in ", err), []any{project == nil, len(testutil.Diagnostics(t, err))}, "[true 1]")
	}
	for want, s := range map[string]sweepplan.Settings{
		"no sequence length is named": {EvalSeqLens: []string{"2k2k"}},
		"not the code of a warning":   {Ignore: []diag.Code{diag.Syntax}},
		"cannot be an extra field":    {Schema: matrix.Schema{ExtraFields: []string{"conc"}}},
	} {
		_, err := sweepplan.OpenWith(sample.FS(), s)
		testutil.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAForkNeedsOnlySettings(t *testing.T) {
	const settings = `
changelog: log.yaml
repository: fork/bench
seq-lens: { 1k8k: [1024, 8192] }
evals: { seq-lens: [1k8k], min-conc: 48 }
spec-decoding: [dspark]
extra-fields: [hicache-ratio]
ignore: [unknown-runner]
`
	base := testutil.Sample(t)
	head := moved(base.Adding(entry(single)), testutil.Changelog, "log.yaml").With(testutil.Settings, settings).
		Replace(testutil.AMD, "osl: 1024", "osl: 8192").
		Replace(testutil.AMD, "runner: mi355x", "runner: mi400").
		Replace(testutil.AMD, "tp: 8,", "tp: 8, spec-decoding: dspark, hicache-ratio: 2.0,")
	change := sweepplan.Change{Base: moved(base, testutil.Changelog, "log.yaml").FS(), Head: head.FS()}

	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Contains(t, testutil.JSON(t, plan), `"1k8k":[`, `"hicache-ratio":2.0`)
	testutil.Equal(t, "evals", testutil.Table(plan.Jobs.Evals()), "eval-config                    "+single+" heron_1k8k tp8 [48] highest\n")
	testutil.Equal(t, "findings", codes(change.Check(sweepplan.CheckOptions{})), "warning:pr-link")

	fromFile, err := sweepplan.ReadSettings(head.FS())
	testutil.NoError(t, err)
	change.Head, change.Settings = head.With(testutil.Settings, "").FS(), fromFile
	same, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "with the settings as a Go value", testutil.JSON(t, same), testutil.JSON(t, plan))

	project, err := sweepplan.OpenWith(head.FS(), sweepplan.Settings{MinEvalConc: 2})
	testutil.NoError(t, err)
	testutil.Equal(t, "one field overridden", project.EvalPolicy(), evalselect.Policy{MinConc: 2, SeqLens: []string{"1k8k"}})
}
