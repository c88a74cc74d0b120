package sweepplan_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// again holds that a value reads back, and is then written as the same bytes.
func again[T any](t testutil.T, v T) T {
	t.Helper()
	var read T
	text := testutil.JSON(t, v)
	testutil.NoError(t, json.Unmarshal([]byte(text), &read))
	testutil.Equal(t, fmt.Sprintf("%T, written again", v), testutil.JSON(t, read), text)
	return read
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	const extras = "extra-fields: [note, power, eval-suite, node-count]\nseq-lens: {long: [8192, 8192]}\n"
	const note = `note: {a: [1.0, "<é>", null, 123456789012345678901234567890]}`
	august := testutil.Sample(t).With(testutil.Settings, extras).
		Replace(testutil.AMD, "osl: 1024", "osl: 8192").
		Replace(testutil.NVIDIA, "  disagg: true", "  disagg: true\n  power: high\n  eval-suite: mine\n  node-count: 3\n  "+note).
		Replace(testutil.NVIDIA, "additional-settings: []", "additional-settings: null, "+note)
	recipes := testutil.Recipes(t)
	recipes = recipes.With(testutil.Settings, extras+recipes[testutil.Settings]).Replace(testutil.NVIDIA, "worker: { tp", "worker: { "+note+", tp")
	testutil.Property(t, func(t *rapid.T) {
		files := rapid.OneOf(rapid.SampledFrom([]testutil.Files{august, recipes}), rapid.Map(testutil.Projects(), func(p testutil.Project) testutil.Files { return p.Files(testutil.Block) })).Draw(t, "files")
		project := open(t, files)
		keys := rapid.SliceOfN(rapid.SampledFrom(project.Catalog().Keys()), 1, 2).Draw(t, "keys")
		mode, trim := jobsplit.Mode(rapid.IntRange(1, 4).Draw(t, "mode")), rapid.Bool().Draw(t, "trim")

		sweep, err := project.SweepWith(matrix.Selection{Keys: keys}, mode, sweepplan.SweepOptions{TrimConc: trim})
		testutil.NoError(t, err)
		read := again(t, sweep)
		testutil.Equal(t, "mode", int(read.Mode), 0)
		testutil.Equal(t, "buckets of the sweep", testutil.JSON(t, read.Jobs.Buckets()), testutil.JSON(t, sweep.Jobs.Buckets()))
		again(t, sweep.Jobs.Buckets().WithCanary())
		for i, job := range sweep.Jobs {
			row := again(t, job.Row)
			testutil.Equal(t, "row", []any{row.Fingerprint(), row.ExpName(), row.Kind, row.Conc, row.GPUs()}, []any{job.Row.Fingerprint(), job.Row.ExpName(), job.Row.Kind, job.Row.Conc, job.Row.GPUs()})
			testutil.Equal(t, "the row of a job", testutil.JSON(t, read.Jobs[i].Row), testutil.JSON(t, job.Row))
		}

		plan, err := project.Plan([]changelog.Entry{{ConfigKeys: keys, Description: []string{"<é>"}}}, sweepplan.Options{TrimConc: trim, AllEvals: mode == jobsplit.AllEvals})
		testutil.NoError(t, err)
		plan.BaseRef = "main"
		stored := again(t, plan)
		testutil.Equal(t, "plan", []any{len(stored.Jobs), stored.BaseRef, stored.Entries[0].Entry.ConfigKeys}, []any{len(plan.Jobs), "main", keys})
		testutil.Equal(t, "benchmarks", fingerprints(stored.Jobs), fingerprints(plan.Jobs))

		explanations, err := project.Explain(keys, sweepplan.Options{})
		testutil.NoError(t, err)
		again(t, explanations)
		diff, err := between(files.Replace(testutil.AMD, "v1.", "v2."), files).Diff()
		testutil.NoError(t, err)
		again(t, diff)
	})
}

func fingerprints(jobs jobsplit.Jobs) (all []string) {
	for _, job := range jobs.Benchmarks() {
		if all = append(all, job.RecipeFingerprint()); job.Row.SRTRecipe == "" {
			all = append(all, job.Row.Fingerprint())
		}
	}
	slices.Sort(all)
	return all
}

// An older planner's job: its fields are in another order, and some are missing or unknown.
const foreignJob = `{"runner":"h100","image":"i","model":"m","model-prefix":"p","precision":"fp8","framework":"trt","isl":1024,"osl":1024,
	"tp":8,"conc":4,"max-model-len":2248,"exp-name":"old-name","router":null,"future":{"a":1.0},"run-eval":true,"priority":"1.000","recipe-fingerprint":"abc"}`

func TestAJobThatWasReadKeepsWhatItHad(t *testing.T) {
	var plan sweepplan.Plan
	testutil.NoError(t, json.Unmarshal([]byte(`{"single_node":{"1k1k":[`+foreignJob+`],"8k1k":[]},"multi_node":{},"version":2,"changelog_metadata":{"base_ref":"a","by":"b"}}`), &plan))
	job := plan.Jobs[0]
	testutil.Equal(t, "job", []any{int(job.Mode), job.Bucket, job.EvalReason, job.RecipeFingerprint(), job.Row.TP, string(job.Row.Extra["future"])},
		[]any{0, jobsplit.Single, evalselect.Unstated, "abc", 8, `{"a":1.0}`})
	fields := func(text string) (m map[string]json.RawMessage) {
		testutil.NoError(t, json.Unmarshal([]byte(text), &m))
		return m
	}
	want := fields(foreignJob)
	testutil.Equal(t, "fields", fields(testutil.JSON(t, job)), want)

	job.Row.Conc, job.Row.Extra, plan.HeadRef = []int{16}, nil, "c"
	want["conc"] = json.RawMessage("16")
	delete(want, "future")
	testutil.Equal(t, "fields after an edit", fields(testutil.JSON(t, job)), want)
	testutil.Equal(t, "the row has the stored fingerprint after an edit of its recipe", job.Row.Fingerprint() == "abc", false)
	testutil.Contains(t, testutil.JSON(t, plan), `"changelog_metadata":{"base_ref":"a","by":"b","head_ref":"c"}`, `"version":2`)
}

func TestJSONOfAnotherShapeIsAnError(t *testing.T) {
	const plan = `{"single_node":{},"multi_node":{}}`
	shapes := map[string]string{"plan": plan, "sweep": "[" + foreignJob + "]", "buckets": `{"eval-config":[]}`, "row": foreignJob,
		"diff": `{"configs":[],"append-only":false}`, "explanation": `{"config":"a","entries":[],"items":[]}`,
		"null": "null", "empty": "{}", "numbers": "[1]", "blank rows": "[{}]", "text": `"x"`,
		"jobs under an unknown key": strings.Replace(plan, "{}}", `{},"video":[`+foreignJob+"]}", 1),
		"an unknown bucket":         `{"eval-config":[],"video-config":[]}`,
		"a null bucket":             `{"eval-config":null}`,
		"text for a number":         strings.Replace(foreignJob, `"tp":8`, `"tp":"8"`, 1),
		"a negative count":          strings.Replace(foreignJob, `"tp":8`, `"tp":-8`, 1),
		"an unknown scenario":       strings.Replace(foreignJob, `"tp":8`, `"tp":8,"scenario-type":"video"`, 1),
		"text for a mark":           "[" + strings.Replace(foreignJob, `true`, `"true"`, 1) + "]",
	}
	for own, into := range map[string]any{"plan": new(sweepplan.Plan), "sweep": new(sweepplan.Sweep), "buckets": new(jobsplit.Buckets),
		"row": new(matrix.Row), "diff": new(sweepplan.Diff), "explanation": new(sweepplan.Explanation)} {
		for shape, text := range shapes {
			testutil.Equal(t, shape+" reads as "+own, json.Unmarshal([]byte(text), into) == nil, shape == own)
		}
	}
}
