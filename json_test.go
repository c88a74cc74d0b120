package sweepplan_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// readBack returns what the JSON of v reads as, which must give the same JSON again.
func readBack[T any](t testutil.T, v T) T {
	t.Helper()
	var read T
	text := testutil.JSON(t, v)
	testutil.NoError(t, json.Unmarshal([]byte(text), &read))
	if diff := cmp.Diff(text, testutil.JSON(t, read)); diff != "" {
		t.Fatalf("%T, written again (-want +got):\n%s", v, diff)
	}
	return read
}

// A storedJob is what must not change when a job is stored and read.
type storedJob struct {
	Bucket            jobsplit.Bucket
	JSON              string
	Setup             string
	RecipeFingerprint string
	GPUs              int
}

// checkSameJobs compares two lists of jobs in any order.
func checkSameJobs(t testutil.T, want, got jobsplit.Jobs) {
	t.Helper()
	describe := func(jobs jobsplit.Jobs) []storedJob {
		var all []storedJob
		for _, j := range jobs {
			all = append(all, storedJob{
				Bucket: j.Bucket, JSON: testutil.JSON(t, j), Setup: j.Row.Fingerprint(),
				RecipeFingerprint: j.RecipeFingerprint(), GPUs: j.Row.GPUs(),
			})
		}
		slices.SortFunc(all, func(a, b storedJob) int {
			return strings.Compare(string(a.Bucket)+a.JSON, string(b.Bucket)+b.JSON)
		})
		return all
	}
	if diff := cmp.Diff(describe(want), describe(got)); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func flattened(buckets jobsplit.Buckets) jobsplit.Jobs {
	var jobs jobsplit.Jobs
	for _, in := range buckets {
		jobs = append(jobs, in...)
	}
	return jobs
}

// projectsOfEveryLayout have awkward extra fields, some with a later layout's names.
func projectsOfEveryLayout(t *testing.T) []*sweepplan.Project {
	const extras = "extra-fields: [note, power, eval-suite, node-count]\nseq-lens: {long: [8192, 8192]}\n"
	const note = `note: {a: [1.0, "<é>", null, 123456789012345678901234567890]}`
	const laterNames = "\n  power: high\n  eval-suite: mine\n  node-count: many\n  "
	plain := testutil.Sample(t).With(testutil.Settings, extras).
		Replace(testutil.AMD, "osl: 1024", "osl: 8192").
		Replace(testutil.NVIDIA, "  disagg: true", "  disagg: true"+laterNames+note).
		Replace(testutil.NVIDIA, "additional-settings: []", "additional-settings: null, "+note)
	recipes := testutil.Recipes(t)
	recipes = recipes.With(testutil.Settings, extras+recipes[testutil.Settings]).
		Replace(testutil.NVIDIA, "worker: { tp", "worker: { "+note+", tp")
	return []*sweepplan.Project{
		open(t, testutil.Sample(t)),
		open(t, plain),
		open(t, recipes),
		open(t, testutil.Sized(t)),
	}
}

func drawSweep(t *rapid.T, projects []*sweepplan.Project) *sweepplan.Sweep {
	project := projects[rapid.IntRange(0, len(projects)-1).Draw(t, "project")]
	key := rapid.SampledFrom(project.Catalog().Keys()).Draw(t, "key")
	modes := []jobsplit.Mode{
		jobsplit.Default,
		jobsplit.Default,
		jobsplit.NoEvals,
		jobsplit.EvalsOnly,
		jobsplit.AllEvals,
	}
	mode := rapid.SampledFrom(modes).Draw(t, "mode")
	options := sweepplan.SweepOptions{TrimConc: rapid.Bool().Draw(t, "trim")}
	sweep, err := project.SweepWith(matrix.Selection{Keys: []string{key}}, mode, options)
	testutil.NoError(t, err)
	return sweep
}

func TestASweepReadsBack(t *testing.T) {
	projects := projectsOfEveryLayout(t)
	testutil.Property(t, func(t *rapid.T) {
		sweep := drawSweep(t, projects)
		checkSameJobs(t, sweep.Jobs, readBack(t, sweep).Jobs)
		checkSameJobs(t, sweep.Jobs, readBack(t, sweep.Jobs))
		buckets := sweep.Jobs.Buckets().WithCanary()
		checkSameJobs(t, flattened(buckets), flattened(readBack(t, buckets)))
	})
}

func TestAnySubsetOfASweepReadsBackOrIsAnError(t *testing.T) {
	projects := projectsOfEveryLayout(t)
	testutil.Property(t, func(t *rapid.T) {
		sweep := drawSweep(t, projects)
		var jobs jobsplit.Jobs
		for _, job := range sweep.Jobs {
			if rapid.Bool().Draw(t, "kept") {
				jobs = append(jobs, job)
			}
		}
		if rapid.Bool().Draw(t, "reversed") {
			slices.Reverse(jobs)
		}
		checkSameJobs(t, jobs, flattened(readBack(t, jobs.Buckets())))

		subset := sweepplan.Sweep{Mode: sweep.Mode, Jobs: jobs}
		if _, err := subset.MarshalJSON(); err == nil {
			checkSameJobs(t, jobs, readBack(t, subset).Jobs)
		} else if sweep.Mode != jobsplit.Default {
			t.Fatal(err)
		}

		var read jobsplit.Jobs
		text, err := json.Marshal(jobs)
		if err == nil {
			err = json.Unmarshal(text, &read)
		}
		if err == nil {
			checkSameJobs(t, jobs, read)
		} else if sweep.Mode != jobsplit.Default {
			t.Fatal(err)
		}
	})
}

func TestWhatTheArrayOfASweepCanHold(t *testing.T) {
	sweep, err := open(t, testutil.Sample(t)).Sweep(matrix.Selection{}, jobsplit.Default)
	testutil.NoError(t, err)
	eval := sweep.Jobs.Evals()[0]
	benchmark := eval
	benchmark.Bucket = jobsplit.Single
	mislabelled := benchmark
	mislabelled.EvalOnly = true
	tests := []struct {
		name      string
		jobs      jobsplit.Jobs
		wantPaths []string
		wantErr   string
	}{
		{
			name:      "evals may stand apart from their benchmarks",
			jobs:      jobsplit.Jobs{eval, sweep.Jobs[0], benchmark, benchmark, eval},
			wantPaths: []string{"1", "0", "1", "2", "2"},
		},
		{name: "only the evals", jobs: sweep.Jobs.Evals(), wantErr: "job 1 is an eval without its benchmark"},
		{name: "only the benchmarks", jobs: sweep.Jobs.Benchmarks(), wantErr: "with run-eval but without its eval"},
		{name: "two evals of one benchmark", jobs: jobsplit.Jobs{benchmark, eval, eval}, wantErr: "job 3 is an eval"},
		{name: "a benchmark with eval-only", jobs: jobsplit.Jobs{mislabelled}, wantErr: "a benchmark with eval-only"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			subset := sweepplan.Sweep{Mode: jobsplit.Default, Jobs: test.jobs}
			_, err := subset.MarshalJSON()
			if (err != nil) != (test.wantErr != "") || !strings.Contains(fmt.Sprint(err), test.wantErr) {
				t.Errorf("got %v, want %q", err, test.wantErr)
			}
			paths, _ := subset.JobPaths()
			if diff := cmp.Diff(test.wantPaths, paths); diff != "" {
				t.Errorf("paths (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPlanReadsBack(t *testing.T) {
	for i, project := range projectsOfEveryLayout(t) {
		for _, options := range []sweepplan.Options{{}, {AllEvals: true}, {TrimConc: true}} {
			name := fmt.Sprintf("project %d, all evals %t, trimmed %t", i, options.AllEvals, options.TrimConc)
			t.Run(name, func(t *testing.T) {
				entry := changelog.Entry{ConfigKeys: []string{"*"}, Description: []string{"<é>"}}
				plan, err := project.Plan([]changelog.Entry{entry}, options)
				testutil.NoError(t, err)
				plan.BaseRef = "main"
				plan.HeadRef = "topic"
				read := readBack(t, plan)
				checkSameJobs(t, plan.Jobs, read.Jobs)
				checkSameJobs(t, plan.Jobs, readBack(t, plan.Jobs))
				if read.BaseRef != "main" || read.Entries[0].Entry.Description[0] != "<é>" || !read.Jobs[0].Planned {
					t.Errorf("read %q, %v and Planned %t", read.BaseRef, read.Entries, read.Jobs[0].Planned)
				}
				checkJobPaths(t, plan)
			})
		}
	}
}

// checkJobPaths follows each job's path through the plan's JSON.
func checkJobPaths(t *testing.T, plan *sweepplan.Plan) {
	t.Helper()
	var whole any
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan)), &whole))
	for i, path := range plan.JobPaths() {
		got := whole
		for step := range strings.SplitSeq(path, "/") {
			if index, err := strconv.Atoi(step); err == nil {
				got = got.([]any)[index]
			} else {
				got = got.(map[string]any)[step]
			}
		}
		var want any
		testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan.Jobs[i])), &want))
		if testutil.JSON(t, got) != testutil.JSON(t, want) {
			t.Errorf("%s holds %v, want %v", path, got, want)
		}
	}
}

func TestMetadataJSON(t *testing.T) {
	const head = `{"base_ref":"","entries":[{"all-evals":false,"append-only":false,"config-keys":["a"],` +
		`"description":["<\u00e9>"],"evals-only":false,`
	tests := []struct {
		name  string
		files testutil.Files
		entry changelog.Entry
		want  string
	}{
		{name: "flags that came later are left out", files: testutil.Sample(t), want: `"pr-link":""}`},
		{
			name:  "the recipe layout spells out no-evals",
			files: testutil.Recipes(t),
			want:  `"no-evals":false,"pr-link":""}`,
		},
		{
			name:  "no-evals that is true stays",
			files: testutil.Recipes(t),
			entry: changelog.Entry{NoEvals: true},
			want:  `"no-evals":true,"pr-link":""}`,
		},
		{
			name:  "a retired entry says so",
			files: testutil.Sample(t),
			entry: changelog.Entry{Retired: true},
			want:  `"pr-link":"","retired":true}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			entries := []changelog.Entry{{ConfigKeys: []string{"*"}, Description: []string{"a"}}}
			plan, err := open(t, test.files).Plan(entries, sweepplan.Options{})
			testutil.NoError(t, err)
			test.entry.ConfigKeys = []string{"a"}
			test.entry.Description = []string{"<é>"}
			plan.Entries[0].Entry = test.entry
			got, err := plan.MetadataJSON()
			testutil.NoError(t, err)
			if diff := cmp.Diff(head+test.want+`],"head_ref":""}`, string(got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestJobsThatAPlanCannotHold(t *testing.T) {
	row := testutil.Row(matrix.SingleNode, 2, 4)
	tests := []struct {
		name string
		job  jobsplit.Job
		want string
	}{{
		name: "one without a bucket",
		job:  jobsplit.Job{Row: row, Mode: jobsplit.NoEvals},
		want: `job 1: a plan cannot say that this job belongs in ""`,
	}, {
		name: "a benchmark that is marked eval-only",
		job:  jobsplit.Job{Row: row, Mode: jobsplit.NoEvals, Bucket: jobsplit.Single, EvalOnly: true},
		want: `job 1: a plan cannot say that this job belongs in "single-node-config"`,
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := sweepplan.Plan{Jobs: jobsplit.Jobs{test.job}}.MarshalJSON()
			testutil.Same(t, "the error", fmt.Sprint(err), test.want)
		})
	}
}

func TestDiffsAndExplanationsReadBack(t *testing.T) {
	files := testutil.Sample(t)
	explanations, err := open(t, files).Explain([]string{"*"}, sweepplan.Options{})
	testutil.NoError(t, err)
	readBack(t, explanations)
	diff, err := between(files.Replace(testutil.AMD, "v1.", "v2."), files).Diff()
	testutil.NoError(t, err)
	readBack(t, diff)
}

func TestJSONOfAnotherShapeIsAnError(t *testing.T) {
	row := testutil.JSON(t, testutil.Row(matrix.SingleNode, 2, 4))
	tests := []struct {
		name, text string
		readsAs    string // the one type that reads it, if any
	}{
		{name: "a plan", text: `{"single_node":{},"multi_node":{}}`, readsAs: "Plan"},
		{name: "a sweep", text: "[" + row + "]", readsAs: "Sweep"},
		{name: "buckets", text: `{"eval-config":[]}`, readsAs: "Buckets"},
		{name: "a row", text: row, readsAs: "Row"},
		{name: "a diff", text: `{"configs":[],"append-only":false}`, readsAs: "Diff"},
		{name: "an explanation", text: `{"config":"a","entries":[],"items":[]}`, readsAs: "Explanation"},
		{name: "null", text: "null"},
		{name: "an empty object", text: "{}"},
		{name: "numbers", text: "[1]"},
		{name: "empty rows", text: "[{}]"},
		{name: "jobs under an unknown key", text: `{"single_node":{},"multi_node":{},"video":[` + row + "]}"},
		{name: "a row of an unknown scenario", text: `[{"scenario-type":"video"}]`},
		{name: "metadata of another shape", text: `{"single_node":{},"multi_node":{},"changelog_metadata":[]}`},
		{name: "an unknown bucket", text: `{"eval-config":[],"video-config":[]}`},
		{name: "a null bucket", text: `{"eval-config":null}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			types := map[string]any{
				"Plan": new(sweepplan.Plan), "Sweep": new(sweepplan.Sweep), "Buckets": new(jobsplit.Buckets),
				"Row": new(matrix.Row), "Diff": new(sweepplan.Diff), "Explanation": new(sweepplan.Explanation),
			}
			for name, into := range types {
				if err := json.Unmarshal([]byte(test.text), into); (err == nil) != (name == test.readsAs) {
					t.Errorf("reading it as a %s gives %v", name, err)
				}
			}
		})
	}
}
