package pointdiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/config"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/matrix"
)

// Configs of the example projects.
const (
	heron        = "heron-fp8-mi355x-sglang"
	wren         = "wren-fp4-mi355x-vllm"
	multiNode    = "heron-fp4-gb200-dynamo-trt"
	bothKinds    = "heron-fp4-b200-vllm-agentic"
	multiAgentic = "heron-fp4-gb200-dynamo-vllm-agentic"
)

const (
	amd    = testutil.AMD
	nvidia = testutil.NVIDIA

	wrenItem   = "{ tp: 1, conc-start: 64, conc-end: 64 }"
	toWrenItem = "\n      search-space:\n      - " + wrenItem
)

func catalog(t *testing.T, files testutil.Files) *config.Catalog {
	t.Helper()
	project, err := sweepplan.Open(files.FS())
	testutil.NoError(t, err)
	return (*config.Catalog)(project.Catalog())
}

func compare(t *testing.T, head, base testutil.Files) *pointdiff.Comparison {
	t.Helper()
	return pointdiff.Compare(catalog(t, head), catalog(t, base))
}

// wrenWith returns the sample in which wren has these items in place of its own.
func wrenWith(t *testing.T, items ...string) testutil.Files {
	return testutil.Sample(t).Replace(amd, wrenItem, strings.Join(items, "\n      - "))
}

func TestConfigs(t *testing.T) {
	type fields = []pointdiff.Field
	from1 := func(name, now string) pointdiff.Field { return pointdiff.Field{Name: name, Old: "1", New: now} }
	type setup struct {
		TP     int
		Conc   []int
		Fields fields
	}
	type setups struct{ Added, Removed, Changed []setup }
	brief := func(all []pointdiff.Setup) []setup {
		var briefs []setup
		for _, s := range all {
			briefs = append(briefs, setup{TP: s.Row.TP, Conc: s.Conc, Fields: s.Fields})
		}
		return briefs
	}
	tests := []struct {
		name       string
		base, head testutil.Files
		want       []setups
	}{
		{
			name: "the same points are written otherwise",
			base: wrenWith(t, "{ tp: 1, conc-start: 4, conc-end: 8 }"),
			head: wrenWith(t, "{ tp: 1, conc-list: [8] }", "{ tp: 1, ep: 1, conc-list: [4, 4] }"),
		},
		{
			name: "a concurrency takes the place of another",
			base: wrenWith(t, "{ tp: 1, conc-list: [4, 8] }"),
			head: wrenWith(t, "{ tp: 1, conc-list: [4, 16, 16] }"),
			want: []setups{{Added: []setup{{TP: 1, Conc: []int{16}}}, Removed: []setup{{TP: 1, Conc: []int{8}}}}},
		},
		{
			name: "a setup changes at the concurrencies that it keeps",
			base: wrenWith(t, "{ tp: 1, conc-list: [4, 8] }"),
			head: wrenWith(t, "{ tp: 2, pp: 2, conc-list: [8, 16] }"),
			want: []setups{{
				Added:   []setup{{TP: 2, Conc: []int{16}}},
				Removed: []setup{{TP: 1, Conc: []int{4}}},
				Changed: []setup{{TP: 2, Conc: []int{8}, Fields: fields{from1("pp", "2"), from1("tp", "2")}}},
			}},
		},
		{
			name: "the most alike setups are paired",
			base: wrenWith(t, "{ tp: 2, conc-list: [4] }"),
			head: wrenWith(t, "{ tp: 4, ep: 2, conc-list: [4] }", "{ tp: 2, ep: 2, conc-list: [4] }"),
			want: []setups{{
				Added:   []setup{{TP: 4, Conc: []int{4}}},
				Changed: []setup{{TP: 2, Conc: []int{4}, Fields: fields{from1("ep", "2")}}},
			}},
		},
		{
			name: "changed setups come in the head's order",
			base: wrenWith(t, "{ tp: 1, conc-list: [4] }", "{ tp: 2, conc-list: [8] }"),
			head: wrenWith(t, "{ tp: 4, ep: 2, conc-list: [4] }", "{ tp: 8, conc-list: [8] }"),
			want: []setups{{Changed: []setup{
				{TP: 4, Conc: []int{4}, Fields: fields{from1("ep", "2"), from1("tp", "4")}},
				{TP: 8, Conc: []int{8}, Fields: fields{{Name: "tp", Old: "2", New: "8"}}},
			}}},
		},
		{
			name: "points of another length are not paired",
			base: wrenWith(t, wrenItem),
			head: testutil.Sample(t).Replace(amd, "osl: 1024"+toWrenItem, "osl: 8"+toWrenItem),
			want: []setups{{Added: []setup{{TP: 1, Conc: []int{64}}}, Removed: []setup{{TP: 1, Conc: []int{64}}}}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			configs, errs := compare(t, test.head, test.base).Configs([]string{heron, wren})
			testutil.NoError(t, errs.Err())
			var got []setups
			for _, c := range configs {
				got = append(got, setups{Added: brief(c.Added), Removed: brief(c.Removed), Changed: brief(c.Changed)})
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("Configs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTurningTheRecipeLayoutOnChangesMultiNodePoints(t *testing.T) {
	base := testutil.Sample(t)
	head := base.With(testutil.Settings, "layout: recipes\n")
	configs, errs := compare(t, head, base).Configs([]string{wren, multiAgentic})
	testutil.NoError(t, errs.Err())
	got := map[string][]pointdiff.Field{}
	for _, c := range configs {
		for _, setup := range c.Changed {
			got[c.Key] = append(got[c.Key], setup.Fields...)
		}
	}
	// The workers of the two items have 8 + 8 and 4 + 8 GPUs, on nodes of 4.
	want := map[string][]pointdiff.Field{multiAgentic: {{Name: "node-count", New: "4"}, {Name: "node-count", New: "3"}}}
	testutil.Same(t, "changed fields", got, want)
}

func TestAnEditedVariantChangesOnlyItsOwnPoints(t *testing.T) {
	base := testutil.Recipes(t)
	head := base.Replace(testutil.Bundle, "override_2p1d:\n", "override_2p1d:\n  name: wide\n")
	var got [][]int
	for _, row := range compare(t, head, base).OldRows(multiNode) {
		got = append(got, row.Conc)
	}
	if diff := cmp.Diff([][]int{{4, 64}, {256}}, got); diff != "" {
		t.Errorf("concurrencies of the old rows (-want +got):\n%s", diff)
	}
}

func TestConfigsThatCannotBeExpanded(t *testing.T) {
	sample := testutil.Sample(t)
	tooWide := sample.Replace(nvidia, "tp: 2, pp: 2", "tp: 8, pp: 2") // for its share of a node's DRAM
	tests := []struct {
		name       string
		base, head testutil.Files
		wantError  bool
	}{
		{name: "the change breaks it", base: sample, head: tooWide, wantError: true},
		{
			name:      "the runners break it",
			base:      sample,
			head:      sample.Replace(testutil.Runners, "node: 8", "node: 2"),
			wantError: true,
		},
		{
			name:      "the change edits it",
			base:      tooWide,
			head:      tooWide.Replace(nvidia, "[1, 8, 2]", "[1]"),
			wantError: true,
		},
		{name: "the change leaves it alone", base: tooWide, head: tooWide},
		{name: "the change repairs it", base: tooWide, head: sample},
		{
			name: "the change edits only the runners",
			base: tooWide,
			head: tooWide.Replace(testutil.Runners, "860_160", "860_161"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, errs := compare(t, test.head, test.base).Configs([]string{bothKinds})
			if errs.Has(diag.Error) != test.wantError {
				t.Errorf("errors = %v, want some: %t", errs, test.wantError)
			}
		})
	}
}

func TestEachConfigIsComparedWhateverCameBefore(t *testing.T) {
	const added = "wren-bf16-mi355x-vllm"
	sample := testutil.Sample(t)
	withoutAdded, _, _ := strings.Cut(sample[amd], "# Never reaches")
	base := sample.With(amd, withoutAdded)
	head := sample.
		Replace(testutil.Runners, "860_160", "860_161").     // This changes no row of multiAgentic.
		Replace(nvidia, "tp: 2, pp: 2", "tp: 8, pp: 2").     // This breaks bothKinds.
		Replace(amd, wrenItem, "{ tp: 1, conc-list: [64] }") // This changes no point of wren.
	keys := []string{multiAgentic, bothKinds, wren, added}

	type summary struct {
		Key            string
		InBase, InHead bool
		Added, Removed int
	}
	summarize := func(configs []pointdiff.Config) []summary {
		var all []summary
		for _, c := range configs {
			all = append(all, summary{
				Key:     c.Key,
				InBase:  c.InBase,
				InHead:  c.InHead,
				Added:   pointdiff.Count(c.Added),
				Removed: pointdiff.Count(c.Removed),
			})
		}
		return all
	}
	configs, errs := compare(t, head, base).Configs(keys)
	testutil.Same(t, "errors", testutil.Codes(errs), []diag.Code{diag.InvalidValue})
	testutil.Same(t, "configs", summarize(configs), []summary{{Key: added, InHead: true, Added: 4}})
}

// checkMessage compares the first error with the part that is wanted, which is
// empty for no error.
func checkMessage(t *testing.T, errs diag.List, want string) {
	t.Helper()
	if want == "" {
		testutil.NoError(t, errs.Err())
	} else if len(errs) != 1 || errs[0].Code != diag.NotAppendOnly || !strings.Contains(errs[0].Message, want) {
		t.Errorf("errors = %v, want one that says %q", errs, want)
	}
}

func TestCheckScope(t *testing.T) {
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	fixedOnly := pointdiff.Scope{bothKinds: {matrix.FixedSeqLen}}
	withoutLast, _, _ := strings.Cut(sample[amd], "# Never reaches")
	withoutAgentic := sample[nvidia][:strings.Index(sample[nvidia], "    agentic-coding:")] +
		sample[nvidia][strings.Index(sample[nvidia], multiAgentic):]
	tests := []struct {
		name       string
		base, head testutil.Files
		scope      pointdiff.Scope
		want       string
	}{
		{
			name:  "a covered scenario changes",
			base:  sample,
			head:  sample.Replace(nvidia, "conc-end: 64", "conc-end: 99"),
			scope: fixedOnly,
		},
		{name: "a comment changes", base: sample, head: sample.Replace(amd, "# One", "# Just one")},
		{name: "a config is deleted", base: sample, head: sample.With(amd, withoutLast), want: "was deleted"},
		{name: "a config is added", base: sample.With(amd, withoutLast), head: sample, want: "is not in the base"},
		{
			name: "an unnamed config changes",
			base: sample,
			head: sample.Replace(amd, "v1.4", "v1.5"),
			want: "no entry names it",
		},
		{
			name: "only its second scenario changes",
			base: sample,
			head: sample.Replace(nvidia, "[1, 8, 2]", "[1, 8]"),
			want: "no entry names it",
		},
		{
			name:  "another scenario changes",
			base:  sample,
			head:  sample.Replace(nvidia, "[1, 8, 2]", "[1, 8]"),
			scope: fixedOnly,
			want:  "changed in agentic-coding",
		},
		{
			name:  "a named config gains a scenario",
			base:  sample.With(nvidia, withoutAgentic),
			head:  sample,
			scope: pointdiff.Scope{bothKinds: matrix.Scenarios()},
			want:  "gained or lost agentic-coding",
		},
		{
			name: "the recipe of an unnamed config changes",
			base: recipes,
			head: recipes.With(testutil.Fixed, recipes[testutil.Fixed]+"further: 1\n"),
			want: "changed with " + testutil.Fixed,
		},
		{
			name: "only the variant of a later item changes",
			base: recipes,
			head: recipes.Replace(testutil.Bundle, "override_shared:\n", "override_shared:\n  further: 1\n"),
			want: "changed with " + testutil.Bundle,
		},
		{
			name:  "the recipe of a covered scenario changes",
			base:  recipes,
			head:  recipes.With(testutil.Fixed, recipes[testutil.Fixed]+"further: 1\n"),
			scope: pointdiff.Scope{heron: {matrix.FixedSeqLen}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			errs := compare(t, test.head, test.base).CheckScope(diag.Pos{}, test.scope)
			checkMessage(t, errs, test.want)
		})
	}
}

func appended(t *testing.T, base, head testutil.Files, key string) ([]pointdiff.Addition, diag.List) {
	t.Helper()
	oldRows, err := pointdiff.Rows(catalog(t, base), key)
	testutil.NoError(t, err)
	rows, err := pointdiff.Rows(catalog(t, head), key)
	testutil.NoError(t, err)
	return compare(t, head, base).Appended(diag.Pos{}, key, oldRows, rows)
}

func TestAppendedGivesEachNewPointOnce(t *testing.T) {
	base := testutil.Sample(t)
	head := base.Replace(nvidia, "[128, 8, 32]", "[128, 7, 8, 32, 7]").Replace(nvidia, "[512, 32]", "[7, 512, 9]")
	got, errs := appended(t, base, head, multiNode)
	testutil.NoError(t, errs.Err())
	want := []pointdiff.Addition{
		{InBase: 6},
		{New: []int{7}, InBase: 3},
		{New: []int{9}, InBase: 1},
		{InBase: 2},
		{InBase: 2},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("Appended (-want +got):\n%s", diff)
	}
}

func TestAppendedRefuses(t *testing.T) {
	sample := testutil.Sample(t)
	recipes := testutil.Recipes(t)
	const startsSeries = "starts a series"
	furtherItem := func(before, fields string) testutil.Files {
		return sample.Replace(nvidia, before, fmt.Sprintf("      - { conc-list: [3], %s }\n%s", fields, before))
	}
	const (
		agenticItem = "      - { tp: 4, kv-offloading: none"
		shortItem   = "      - conc-start: 6"
		worker      = "num-worker: 1, tp: 4, ep: 1, dp-attn: false"
	)
	withoutOffloading := sample.Replace(nvidia, "      - { tp: 2, pp: 2", "      # { tp: 2, pp: 2")
	tests := []struct {
		name       string
		base, head testutil.Files
		key        string
		want       string
	}{
		{name: "nothing is added", base: sample, head: sample, key: wren, want: "adds no point"},
		{
			name: "the base has no rows",
			base: sample.Replace(amd, "\n      - "+wrenItem, " []"),
			head: sample,
			key:  wren,
			want: "no rows to append to",
		},
		{
			name: "points are lost",
			base: sample,
			head: sample.Replace(amd, "256, 24, 96", "256, 5"),
			key:  heron,
			want: "concurrency 24 of the item at line 21",
		},
		{
			name: "a later point of a multi-node row is lost",
			base: sample,
			head: sample.Replace(nvidia, "[128, 8, 32]", "[128, 7, 32]"),
			key:  multiNode,
			want: "concurrency 8 of the item at line 23",
		},
		{
			name: "the recipe changes",
			base: recipes,
			head: recipes.With(testutil.Fixed, recipes[testutil.Fixed]+"further: 1\n"),
			key:  heron,
			want: "whose recipe changed in " + testutil.Fixed,
		},
		{
			name: "another tp is the same series",
			base: sample,
			head: wrenWith(t, wrenItem, "{ tp: 2, conc-list: [4] }"),
			key:  wren,
		},
		{
			name: "another spec-decoding is a new one",
			base: sample,
			head: wrenWith(t, wrenItem, "{ tp: 1, spec-decoding: mtp, conc-list: [4] }"),
			key:  wren,
			want: startsSeries,
		},
		{
			name: "but not for an agentic row",
			base: sample,
			head: furtherItem(agenticItem, "tp: 4, kv-offloading: none, spec-decoding: mtp"),
			key:  bothKinds,
		},
		{
			name: "offloading is a new one",
			base: withoutOffloading,
			head: sample.Replace(nvidia, "conc-end: 12", "conc-end: 4"),
			key:  bothKinds,
			want: startsSeries,
		},
		{
			name: "so is the hardware of the workers",
			base: sample,
			head: furtherItem(shortItem, "prefill: { hardware: a, "+worker+" }, decode: { hardware: b, "+worker+" }"),
			key:  multiNode,
			want: startsSeries,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, errs := appended(t, test.base, test.head, test.key)
			checkMessage(t, errs, test.want)
		})
	}
}

func TestAppendedRefusesASeriesOfTwoImages(t *testing.T) {
	sample := catalog(t, testutil.Sample(t))
	rows, err := pointdiff.Rows(sample, wren)
	testutil.NoError(t, err)
	otherImage := rows[0]
	otherImage.Image = "other:1"
	oldRows := []matrix.Row{rows[0], otherImage}
	grown := append(oldRows, rows[0].WithConc(4))
	_, errs := pointdiff.Compare(sample, sample).Appended(diag.Pos{}, wren, oldRows, grown)
	checkMessage(t, errs, "do not all use")
}
