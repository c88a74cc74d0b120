package sweepplan_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

const (
	suiteConfig  = "wren-fp4-b200-vllm-agentic"
	bundleConfig = "heron-fp4-gb200-dynamo-trt"
)

func between(base, head testutil.Files) sweepplan.Change {
	return sweepplan.Change{Base: base.FS(), Head: head.FS()}
}

// outline gives each job of a plan's JSON on a line, with just the fields that a plan settles.
func outline(t *testing.T, plan *sweepplan.Plan) string {
	var parts struct {
		Single map[string][]json.RawMessage `json:"single_node"`
		Multi  map[string][]json.RawMessage `json:"multi_node"`
	}
	var rest map[string]json.RawMessage
	text := []byte(testutil.JSON(t, plan))
	testutil.NoError(t, errors.Join(json.Unmarshal(text, &parts), json.Unmarshal(text, &rest)))
	lists := map[string][]json.RawMessage{}
	for name, jobs := range parts.Single {
		lists["single_node."+name] = jobs
	}
	for name, jobs := range parts.Multi {
		lists["multi_node."+name] = jobs
	}
	for name, value := range rest {
		if strings.HasSuffix(name, "evals") {
			var jobs []json.RawMessage
			testutil.NoError(t, json.Unmarshal(value, &jobs))
			lists[name] = jobs
		}
	}
	settled := regexp.MustCompile(`"(exp-name|conc|run-eval|eval-only|eval-conc|eval-all-concs|eval-suite|power|require-power|dwdp-size|recipe-fingerprint)":(\[.*?\]|[^,}]*)|"additional-settings":\[\]`)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		fmt.Fprintf(&b, "# %s\n", name)
		for _, job := range lists[name] {
			fmt.Fprintln(&b, strings.ReplaceAll(strings.Join(settled.FindAllString(string(job), -1), " "), `"`, ""))
		}
	}
	return b.String() + string(rest["changelog_metadata"]) + "\n"
}

func TestEveryJobHasItsPlaceInAPlansJSON(t *testing.T) {
	for name, sample := range map[string]testutil.Files{"august": testutil.Sample(t), "recipes": testutil.Recipes(t)} {
		plan, err := between(sample, sample.Adding(entry("*"))).Plan(sweepplan.Options{TrimConc: true})
		testutil.NoError(t, err)
		testutil.Golden(t, "plan/outline-"+name, outline(t, plan))
	}
}

func TestTheFingerprintIsThatOfTheRowWithoutDefaults(t *testing.T) {
	plan, err := open(t, testutil.Sample(t)).Plan([]changelog.Entry{{ConfigKeys: []string{multiAgentic}}}, sweepplan.Options{})
	testutil.NoError(t, err)
	var row map[string]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan.Jobs[0].Row)), &row))
	delete(row, "conc")
	delete(row, "exp-name")
	hashed := testutil.JSON(t, row)
	testutil.Equal(t, "the row has defaults", strings.Contains(hashed, "additional-settings"), false)
	testutil.Contains(t, testutil.JSON(t, plan.Jobs[0]), `"additional-settings":[]`, fmt.Sprintf(`"recipe-fingerprint":"%x"`, sha256.Sum256([]byte(hashed))))
}

type fingerprinter struct {
	input  []string
	answer func(n int) ([]string, error)
}

func (f *fingerprinter) Fingerprints(benchmarks jobsplit.Jobs) ([]string, error) {
	text, _ := benchmarks.MarshalJSON()
	f.input = append(f.input, string(text))
	return f.answer(len(benchmarks))
}

func numbered(n int) (answers []string, err error) {
	for i := range n {
		answers = append(answers, fmt.Sprintf("%064x", i))
	}
	return answers, nil
}

func TestFingerprinter(t *testing.T) {
	project := open(t, testutil.Recipes(t))
	entries := []changelog.Entry{{ConfigKeys: []string{"heron-fp8-*"}}, {ConfigKeys: []string{"*"}}}
	plan, err := project.Plan(entries, sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "without one", []any{codes(plan.Warnings), strings.Count(testutil.JSON(t, plan), "recipe-fingerprint")}, "[warning:no-fingerprint 0]")

	f := &fingerprinter{answer: numbered}
	plan, err = project.Plan(entries, sweepplan.Options{Fingerprinter: f})
	testutil.NoError(t, err)
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.NoEvals)
	testutil.NoError(t, err)
	text, _ := sweep.MarshalJSON()
	testutil.Equal(t, "input", f.input, []string{string(text)})
	testutil.Equal(t, "warnings", codes(plan.Warnings), "")
	for i, job := range plan.Jobs.Benchmarks() {
		testutil.Contains(t, testutil.JSON(t, job), fmt.Sprintf(`"recipe-fingerprint":"%064x"`, i))
	}

	for want, answer := range map[string]func(int) ([]string, error){
		"21 fingerprints for 22": func(n int) ([]string, error) { return numbered(n - 1) },
		`gave "abcd"`:            func(n int) ([]string, error) { return slices.Repeat([]string{"abcd"}, n), nil },
		"permission denied":      func(int) ([]string, error) { return nil, fs.ErrPermission },
	} {
		_, err := project.Plan(entries, sweepplan.Options{Fingerprinter: &fingerprinter{answer: answer}})
		testutil.Contains(t, fmt.Sprint(err), want, "Options.Fingerprinter")
	}
}

func TestEvalsOfDifferentEntriesCollide(t *testing.T) {
	sample := testutil.Recipes(t)
	twin := strings.Replace(strings.Replace(sample[testutil.AMD], "sglang:", "sglang-twin:", 1), "v1.4", "v1.5", 1)
	base := sample.With("configs/twin-master.yaml", twin)
	change := between(base, base.Adding(entry(single), entry(single+"-twin")))
	plan, err := change.Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "evals", []int{len(plan.Entries[0].Jobs.Evals()), len(plan.Entries[1].Jobs.Evals())}, "[2 0]")
	for _, o := range plan.Entries[1].Omitted {
		testutil.Equal(t, "cause, and the one that stayed", []any{o.Cause, o.Collision.KeptItem}, []any{sweepplan.Collided, plan.Jobs.Evals()[0].Row.Pos})
	}
	testutil.Equal(t, "omissions", len(plan.Entries[1].Omitted), 3)
	testutil.Contains(t, change.Check(sweepplan.CheckOptions{}).Error(), "has the same key in the results database")
}

func TestExplainingSuitesAndCollisions(t *testing.T) {
	explanations, err := open(t, testutil.Recipes(t)).Explain([]string{suiteConfig, bundleConfig}, sweepplan.Options{})
	testutil.NoError(t, err)
	item := explanations[0].Items[0]
	testutil.Equal(t, "points", item.Points, []sweepplan.ExplainedPoint{
		{Conc: 8, Benchmarked: true, Reason: jobsplit.Collided},
		{Conc: 24, Benchmarked: true, Evaluated: true, Reason: evalselect.Highest, Suite: "wren_tool_calls"},
	})
	testutil.Equal(t, "collisions", item.Collisions, []sweepplan.Collision{{Item: item.Pos, Conc: 8, Suite: "wren_tool_calls", KeptConfig: suiteConfig, KeptItem: explanations[0].Items[1].Pos}})
	testutil.Equal(t, "a row that requires power", explanations[1].Items[0].Points[2].Reason, evalselect.Highest)
}

func TestAnEditOfARecipe(t *testing.T) {
	const zip = "base: { a: 1, b: { c: '2' } }\noverride_x: { a: 2 }\nzip_override_y: { conc: [4, 8], d: [5] }\n"
	base := testutil.Recipes(t).With(testutil.Fixed, zip)
	whole := func(old, replacement string) testutil.Files { return base.Replace(testutil.Fixed, old, replacement) }
	variant := func(old, replacement string) testutil.Files { return base.Replace(testutil.Bundle, old, replacement) }
	for _, c := range []struct {
		name    string
		head    testutil.Files
		changed int
	}{
		{"a comment", base.With(testutil.Disagg, "# why\n"+base[testutil.Disagg]), 0},
		{"order and spelling", whole("{ a: 1, b: { c: '2' } }", `{ b: { c: "2" }, a: 0x1 }`), 0},
		{"text for a number", whole("'2'", "2"), 10},
		{"a plain file", base.With(testutil.Disagg, base[testutil.Disagg]+"name: x\n"), 3},
		{"the variant in use", variant("override_2p1d:\n", "override_2p1d:\n  name: x\n"), 3},
		{"the base under three variants", variant("base:\n", "base:\n  name: x\n"), 6},
		{"what a variant deletes", variant("{ node: dedicated }", "{ node: dedicated, x: 1 }"), 4},
		{"another column", variant("[1, 2]", "[9, 2]"), 0},
		{"its own column", variant("[1, 2]", "[1, 9]"), 1},
		{"a new variant", base.With(testutil.Fixed, zip+"override_z: { a: 3 }\n"), 0},
		{"a zip block that grows", whole("[4, 8]", "[4, 6, 8]"), 0},
		{"a zip block that shrinks", whole("[4, 8]", "[4]"), 10},
		{"a zip block's only element", whole("[5]", "[6]"), 10},
		{"a bundle's schema", base.With(testutil.Fixed, "schema: 2\n"+zip), 10},
		{"a lost variant", whole("override_x: { a: 2 }\n", ""), 10},
	} {
		t.Run(c.name, func(t *testing.T) {
			diff, err := between(base, c.head).Diff()
			testutil.NoError(t, err)
			changed, file := 0, ""
			for _, config := range diff.Configs {
				for _, r := range config.Changed {
					changed, file = changed+len(r.Conc), r.EditedFile
				}
			}
			testutil.Equal(t, "changed points", changed, c.changed)
			findings := between(base, c.head).Check(sweepplan.CheckOptions{})
			_, err = between(base, c.head.Replace(testutil.AMD, "[32, 128]", "[32, 128, 256]").Adding(entry(single, "append-only: true"))).Plan(sweepplan.Options{})
			if c.changed == 0 {
				testutil.Equal(t, "findings and error", []any{len(findings), err}, "[0 <nil>]")
				return
			}
			testutil.Contains(t, findings.Error(), "as "+file+" changed")
			testutil.Contains(t, fmt.Sprint(err), file)
		})
	}
}

func TestANodeSizeChangesThePointsThatAreCountedByIt(t *testing.T) {
	base := testutil.Recipes(t)
	diff, err := between(base, base.Replace(testutil.Runners, "gpus-per-node: 4", "gpus-per-node: 8")).Diff()
	testutil.NoError(t, err)
	var changed []any
	for _, config := range diff.Configs {
		for _, r := range config.Changed {
			changed = append(changed, config.Config, r.Conc, r.Fields)
		}
	}
	testutil.Equal(t, "changes", changed, []any{bundleConfig, []int{256}, []sweepplan.FieldDiff{{Name: "node-count", Old: "5", New: "4"}}})
}

func TestAProjectInASubfolder(t *testing.T) {
	sample := testutil.Recipes(t)
	head := sample.Adding(entry(single))
	want, err := between(sample, head).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	for name, change := range map[string]sweepplan.Change{
		"it stays there": between(sample.In("e2e"), head.In("e2e").With("docs/x.md", "")),
		"it moves in":    between(sample, head.In("e2e")),
		"it moves out":   between(sample.In("e2e"), head),
	} {
		plan, err := change.Plan(sweepplan.Options{})
		testutil.NoError(t, err)
		testutil.Equal(t, name, testutil.JSON(t, plan), testutil.JSON(t, want))
	}
	_, err = sweepplan.Open(sample.With(testutil.Disagg, "[").In("e2e").FS())
	testutil.Contains(t, fmt.Sprint(err), "e2e/"+testutil.Disagg+":1:1")
	_, err = sweepplan.Open(sample.In("a").With("b/"+testutil.Settings, "").FS())
	testutil.Equal(t, "with two, neither", errors.Is(err, fs.ErrNotExist), true)
}

func TestASkippedScenarioIsSaid(t *testing.T) {
	sample := testutil.Recipes(t)
	base := sample.With(testutil.Settings, "skip-scenarios: [video]").With("configs/video-master.yaml",
		"owl-fp4-gb200: {image: 'i:1', model: m, model-prefix: owl, precision: fp4, framework: vllm, runner: gb200, multinode: no, scenarios: {video: [{any: thing}]}}")
	omitted := []sweepplan.Omission{{Config: "owl-fp4-gb200", Cause: sweepplan.Skipped, Scenario: "video"}}
	sweep, err := open(t, base).Sweep(matrix.Selection{Keys: []string{"owl-*"}}, jobsplit.Default)
	testutil.NoError(t, err)
	testutil.Equal(t, "sweep", []any{len(sweep.Jobs), codes(sweep.Warnings), sweep.Omitted}, []any{0, "warning:skipped-scenario", omitted})
	sweep, err = open(t, base).Sweep(matrix.Selection{Precisions: []string{"fp8"}}, jobsplit.Default)
	testutil.NoError(t, err)
	testutil.Equal(t, "a sweep that does not cover it", codes(sweep.Warnings), "")

	plan, err := between(base, base.Adding(entry("owl-*", "scenario-type: [video]"))).Plan(sweepplan.Options{})
	testutil.NoError(t, err)
	testutil.Equal(t, "plan", []any{len(plan.Jobs), codes(plan.Warnings), plan.Entries[0].Omitted}, []any{0, "warning:skipped-scenario", omitted})
	edited := between(base, base.Replace("configs/video-master.yaml", "thing", "other"))
	testutil.Equal(t, "check of an edit", codes(edited.Check(sweepplan.CheckOptions{})), "warning:skipped-scenario")
}

func TestSuitesInTheSettings(t *testing.T) {
	sample := testutil.Recipes(t)
	suites := func(settings string) int {
		return len(open(t, sample.With(testutil.Settings, settings)).EvalPolicy().Suites)
	}
	testutil.Equal(t, "by default, replaced, and none", []int{suites(""), suites(sample[testutil.Settings]), suites("evals: {suites: {}}")}, "[2 1 0]")
	august := testutil.Sample(t).With(testutil.Settings, sample[testutil.Settings])
	_, err := sweepplan.Open(august.FS())
	testutil.Contains(t, fmt.Sprint(err), "suites need the recipe layout")
	stated := testutil.Project{{Key: "a", Fixed: []testutil.Item{{TP: 2, Conc: []int{4}}}}}.Files(testutil.Block).With(testutil.Settings, "layout: recipes")
	testutil.Equal(t, "with the layout stated", open(t, stated).EvalPolicy().OnePerKey, true)
}
