package jobsplit_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// jsonFields holds the JSON text of fields by name. One that is inside another is
// named like "prefill.tp".
type jsonFields map[string]string

func jsonFieldsOf(t testutil.T, text string) jsonFields {
	t.Helper()
	var members map[string]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(text), &members))
	fields := jsonFields{}
	for name, value := range members {
		if value[0] != '{' {
			fields[name] = string(value)
			continue
		}
		for inner, text := range jsonFieldsOf(t, string(value)) {
			fields[name+"."+inner] = text
		}
	}
	return fields
}

// changesTo returns the fields that differ in after. One that is gone is empty.
func (before jsonFields) changesTo(after jsonFields) jsonFields {
	changes := maps.Clone(after)
	for name, text := range before {
		changes[name] = after[name]
		if after[name] == text {
			delete(changes, name)
		}
	}
	return changes
}

func TestWhatAJobAddsToItsRow(t *testing.T) {
	type job = jobsplit.Job
	const no = "false"
	planned := func(j *job) {
		j.Planned = true
		j.Row.SRTRecipe = "a.yaml" // This spares the cases a fingerprint.
	}
	sized := func(j *job) {
		planned(j)
		j.Row.GPUsPerWorker = 2
		j.Row.Prefill.GPUsPerWorker = 2
	}
	bound := func(j *job) {
		fields := map[string]json.RawMessage{"queue": []byte("[1.50]")}
		j.Row.Binding = matrix.Binding{Fingerprint: "f", EvalGroup: "g", NodeCount: 1, Fields: fields}
	}
	evaluated := func(j *job) {
		j.Bucket = jobsplit.MultiEvals
		j.EvalReason = evalselect.All
		j.EvalOnly = true
	}
	nodes := func(j *job) { j.Row.NodeCount = 1 }
	settings := func(j *job) {
		j.Row.Prefill.NullSettings = true
		j.Row.Decode.AdditionalSettings = []string{"A=1"}
	}
	tests := []struct {
		name  string
		kind  matrix.Kind
		edits []func(*job)
		want  jsonFields
	}{
		{name: "a fixed row always has run-eval", kind: matrix.SingleNode, want: jsonFields{"run-eval": no}},
		{name: "an agentic row lacks it without evals", kind: matrix.SingleNodeAgentic, want: jsonFields{}},
		{
			name:  "an agentic row has it in Default mode",
			kind:  matrix.SingleNodeAgentic,
			edits: []func(*job){func(j *job) { j.Mode = jobsplit.Default }},
			want:  jsonFields{"run-eval": no},
		},
		{
			name: "an eval has its labels, and any job its priority fields",
			kind: matrix.MultiNodeAgentic,
			edits: []func(*job){evaluated, func(j *job) {
				j.EvalConc = 8
				j.Suite.Framework = "lm-eval"
				j.Queue = jobsplit.Queue{Priority: "1.000", Token: "t", SkipPR: 7}
			}},
			want: jsonFields{
				"run-eval": "true", "eval-only": "true", "eval-conc": "8",
				"eval-framework": `"lm-eval"`, "eval-suite": `""`,
				"priority": `"1.000"`, "queue-token": `"t"`, "skip-queue-pr": "7",
			},
		},
		{
			name:  "every job of a sweep has the binding",
			kind:  matrix.MultiNode,
			edits: []func(*job){evaluated, bound},
			want: jsonFields{
				"run-eval": "true", "eval-only": "true", "eval-all-concs": "true",
				"recipe-fingerprint": `"f"`, "node-count": "1", "queue": "[1.5]",
			},
		},
		{
			name:  "a plan's eval has no fingerprint, and a bound node count spells nothing out",
			kind:  matrix.MultiNodeAgentic,
			edits: []func(*job){evaluated, bound, planned, settings},
			want: jsonFields{
				"run-eval": "true", "eval-only": "true", "node-count": "1", "queue": "[1.5]",
				"prefill.additional-settings": "",
			},
		},
		{
			name:  "a single-node row takes no node count",
			kind:  matrix.SingleNode,
			edits: []func(*job){bound, planned},
			want:  jsonFields{"run-eval": no, "eval-only": no, "recipe-fingerprint": `"f"`, "queue": "[1.5]"},
		},
		{
			name:  "a plan spells out a multi-node row's defaults",
			kind:  matrix.MultiNode,
			edits: []func(*job){planned},
			want: jsonFields{
				"run-eval": no, "eval-only": no, "eval-all-concs": no,
				"prefill.additional-settings": "[]", "decode.additional-settings": "[]",
			},
		},
		{
			name:  "it spells out more beside a node count",
			kind:  matrix.MultiNode,
			edits: []func(*job){planned, nodes, settings},
			want: jsonFields{
				"run-eval": no, "eval-only": no, "eval-all-concs": no, "power": no, "require-power": no,
				"prefill.additional-settings": "", "prefill.dwdp-size": "1", "decode.dwdp-size": "1",
			},
		},
		{
			name:  "it leaves require-power off an agentic row that is not sized, and a flag that is true stays",
			kind:  matrix.MultiNodeAgentic,
			edits: []func(*job){planned, nodes, settings, func(j *job) { j.Row.Power = true }},
			want:  jsonFields{"prefill.additional-settings": "", "prefill.dwdp-size": "1", "decode.dwdp-size": "1"},
		},
		{
			name:  "a sized fixed row has cpu-power",
			kind:  matrix.SingleNode,
			edits: []func(*job){sized},
			want:  jsonFields{"run-eval": no, "eval-only": no, "cpu-power": no},
		},
		{
			name:  "a sized single-node agentic row has only require-power",
			kind:  matrix.SingleNodeAgentic,
			edits: []func(*job){sized},
			want:  jsonFields{"require-power": no},
		},
		{
			name:  "a sized multi-node agentic row has both",
			kind:  matrix.MultiNodeAgentic,
			edits: []func(*job){sized, settings},
			want:  jsonFields{"require-power": no, "cpu-power": no, "prefill.additional-settings": ""},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			j := job{Row: testutil.Row(test.kind, 2, 8), Mode: jobsplit.NoEvals}
			for _, edit := range test.edits {
				edit(&j)
			}
			got := jsonFieldsOf(t, testutil.JSON(t, j.Row)).changesTo(jsonFieldsOf(t, testutil.JSON(t, j)))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// This job is from another planner. Its fields are in another order, and some are
// missing, unknown or of another form.
const foreignJob = `{"runner":"h100","image":"i","model":"m","model-prefix":"p","precision":"fp8","framework":"trt",
	"isl":1024,"osl":1024,"conc":[4,8],"max-model-len":2248,"exp-name":"old","router":null,"future":1.0,
	"prefill":{"num-worker":1,"tp":4,"additional-settings":[]},"decode":{"num-worker":1,"tp":8,"rack":"a"},
	"run-eval":false,"eval-all-concs":false,"priority":2,"queue-token":"t","skip-queue-pr":null,
	"recipe-fingerprint":"abc","worker":false}`

func TestAJobThatWasReadKeepsTheFieldsThatTheCallerLeaves(t *testing.T) {
	tests := []struct {
		name string
		edit func(*jobsplit.Job)
		want jsonFields
	}{
		{name: "no edit changes nothing", edit: func(*jobsplit.Job) {}, want: jsonFields{}},
		{
			name: "an edited field is written anew, even one that was absent or null",
			edit: func(j *jobsplit.Job) {
				j.Row.Conc = []int{16}
				j.Row.Disagg = true
				j.Row.Router.Name = "r"
				j.Queue.Priority = "3.000"
				delete(j.Row.Extra, "future")
			},
			want: jsonFields{
				"conc": "[16]", "disagg": "true", "router": "",
				"router.name": `"r"`, "priority": `"3.000"`, "future": "",
			},
		},
		{
			name: "what remains loses its finished points and priority fields",
			edit: func(j *jobsplit.Job) { *j = j.Remaining(func(conc int) bool { return conc == 8 }) },
			want: jsonFields{"conc": "[8]", "priority": "", "queue-token": "", "skip-queue-pr": ""},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var job jobsplit.Job
			testutil.NoError(t, json.Unmarshal([]byte(foreignJob), &job))
			if job.RecipeFingerprint() != "abc" || job.Bucket != jobsplit.Multi || job.Queue.Token != "t" {
				t.Errorf("the job was read as %#v", job)
			}
			test.edit(&job)
			got := jsonFieldsOf(t, foreignJob).changesTo(jsonFieldsOf(t, testutil.JSON(t, job)))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheEvalFieldsOfAJobReadBack(t *testing.T) {
	want := jobsplit.Job{
		Row: testutil.Row(matrix.MultiNode, 2, 8), Bucket: jobsplit.MultiEvals, Mode: jobsplit.AllEvals,
		EvalReason: evalselect.All, EvalConc: 8, Suite: evalselect.Suite{Framework: "a", Name: "b"}, EvalOnly: true,
		Queue: jobsplit.Queue{Priority: "1.000", Token: "t", SkipPR: 7},
	}
	var got jobsplit.Job
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, want)), &got))
	facts := func(j jobsplit.Job) []any {
		return []any{j.Bucket, j.EvalReason, j.EvalConc, j.Suite, j.EvalOnly, j.Queue}
	}
	if diff := cmp.Diff(facts(want), facts(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// foreignJobWith returns foreignJob with further fields.
func foreignJobWith(fields string) []byte {
	return []byte(strings.Replace(foreignJob, "{", "{"+fields+",", 1))
}

func TestHalfALabelIsAnExtraFieldAndLabelsNoEval(t *testing.T) {
	for _, name := range []string{"eval-suite", "eval-framework"} {
		t.Run(name, func(t *testing.T) {
			var job jobsplit.Job
			testutil.NoError(t, json.Unmarshal(foreignJobWith(`"`+name+`":"mine"`), &job))
			testutil.Same(t, "suite", job.Suite, evalselect.Suite{})
			testutil.Same(t, "extra field", string(job.Row.Extra[name]), `"mine"`)
		})
	}
}

func TestAJobThatWasReadKeepsItsLastFields(t *testing.T) {
	job := jobsplit.Job{Row: testutil.Row(matrix.MultiNode, 2, 4), Mode: jobsplit.NoEvals}
	const last = `,"spec-decoding":"none"}`
	tests := []struct{ name, ending string }{
		{name: "the usual last field is absent", ending: `}`},
		{name: "a field of another kind of row follows it", ending: `,"spec-decoding":"none","tp":4}`},
		{name: "two such fields follow it", ending: `,"spec-decoding":"none","total-cpu-dram-gb":0,"tp":4}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			stored := strings.TrimSuffix(testutil.JSON(t, job), last) + test.ending
			var read jobsplit.Job
			testutil.NoError(t, json.Unmarshal([]byte(stored), &read))
			testutil.Same(t, "JSON", testutil.JSON(t, read), stored)
		})
	}
}

func TestAJobThatWasReadCannotBeGivenAnInvalidMode(t *testing.T) {
	var job jobsplit.Job
	testutil.NoError(t, json.Unmarshal([]byte(foreignJob), &job))
	job.Mode = 5
	_, err := job.MarshalJSON()
	testutil.Contains(t, fmt.Sprint(err), "invalid mode 5")
}

func TestTheSizeOfAJobMayReachTheLimit(t *testing.T) {
	room := limit.JobSize - len(foreignJobWith(`"note":""`))
	tests := []struct {
		name   string
		length int
		want   string // part of the error, or <nil>
	}{
		{name: "the limit may be reached", length: room, want: "<nil>"},
		{name: "one byte more is too much", length: room + 1, want: "limit of 4 MiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text := foreignJobWith(`"note":"` + strings.Repeat("x", test.length) + `"`)
			err := new(jobsplit.Reader).ReadBenchmark(text)
			testutil.Contains(t, fmt.Sprint(err), test.want)
		})
	}
}

func TestJSONThatIsNoJob(t *testing.T) {
	tests := []struct{ name, field, want string }{
		{name: "run-eval alone could be either job", field: `"run-eval":true`, want: "a benchmark or its eval"},
		{name: "text for a flag", field: `"run-eval":"true"`, want: `"run-eval" cannot be "true"`},
		{name: "a negative eval-conc", field: `"eval-conc":-1`, want: `"eval-conc" cannot be -1`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text := strings.Replace(foreignJob, `"run-eval":false`, test.field, 1)
			testutil.Contains(t, fmt.Sprint(json.Unmarshal([]byte(text), new(jobsplit.Job))), test.want)
		})
	}
}

func TestAnArraySaysWhatItsJobsAreOrIsAnError(t *testing.T) {
	const single, eval = jobsplit.Single, jobsplit.SingleEvals
	rows := []matrix.Row{testutil.Row(matrix.SingleNode, 2, 4), testutil.Row(matrix.SingleNode, 2, 64)}
	jobs, err := jobsplit.Split(rows, jobsplit.Default, evalselect.DefaultPolicy())
	testutil.NoError(t, err)
	plain := jobs[0]
	evaluated := jobs[1]
	twin := jobs[2]
	alone := twin
	alone.EvalOnly = true
	tests := []struct {
		name    string
		jobs    jobsplit.Jobs
		want    []jobsplit.Bucket
		failsIn string
	}{
		{name: "no jobs"},
		{name: "all jobs of a sweep", jobs: jobs, want: []jobsplit.Bucket{single, single, eval}},
		{
			name: "a sweep of one evaluated row",
			jobs: jobsplit.Jobs{evaluated, twin},
			want: []jobsplit.Bucket{single, eval},
		},
		{
			name: "benchmarks, of which one is not evaluated",
			jobs: jobs.Benchmarks(),
			want: []jobsplit.Bucket{single, single},
		},
		{name: "an eval that stands alone", jobs: jobsplit.Jobs{alone, plain}, want: []jobsplit.Bucket{eval, single}},
		{name: "a bucket of evals", jobs: jobsplit.Jobs{twin, alone}, failsIn: "reading"},
		{name: "benchmarks that are all evaluated", jobs: jobsplit.Jobs{evaluated}, failsIn: "reading"},
		{name: "an eval away from its benchmark", jobs: jobsplit.Jobs{evaluated, plain, twin}, failsIn: "writing"},
		{name: "a job with no mode", jobs: jobsplit.Jobs{{Row: plain.Row, Bucket: single}}, failsIn: "writing"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var read jobsplit.Jobs
			failsIn := ""
			text, err := json.Marshal(test.jobs)
			if err != nil {
				failsIn = "writing"
			} else if json.Unmarshal(text, &read) != nil {
				failsIn = "reading"
			}
			var got []jobsplit.Bucket
			for _, job := range read {
				got = append(got, job.Bucket)
			}
			if diff := cmp.Diff(test.want, got); diff != "" || failsIn != test.failsIn {
				t.Errorf("it fails in %q, want %q; buckets (-want +got):\n%s", failsIn, test.failsIn, diff)
			}
		})
	}
}

func TestAnErrorSaysWhichJobIsWrong(t *testing.T) {
	rows := []matrix.Row{testutil.Row(matrix.SingleNode, 2, 4), testutil.Row(matrix.SingleNode, 2, 64)}
	jobs := split(t, rows, jobsplit.Default, evalselect.DefaultPolicy())
	plain := jobs[0]
	twin := jobs[2]
	alone := twin
	alone.EvalOnly = true
	noMode := plain
	noMode.Mode = 0
	second := testutil.Array(testutil.JSON(t, plain), "{}")

	write := func(value json.Marshaler) error {
		_, err := value.MarshalJSON()
		return err
	}
	readJobs := func(text string) error { return new(jobsplit.Jobs).UnmarshalJSON([]byte(text)) }
	readBuckets := func(text string) error { return new(jobsplit.Buckets).UnmarshalJSON([]byte(text)) }
	tests := []struct {
		name string
		err  error
		want string // part of the error
	}{
		{name: "writing an invalid job", err: write(jobsplit.Jobs{plain, noMode}), want: "job 2: jobsplit: invalid"},
		{
			name: "writing one in a bucket",
			err:  write(jobsplit.Buckets{jobsplit.Single: {plain, noMode}}),
			want: "single-node-config: job 2: jobsplit: invalid",
		},
		{
			name: "writing an eval away from its benchmark",
			err:  write(jobsplit.Jobs{plain, twin}),
			want: "job 2: an array cannot say that this job belongs in eval-config",
		},
		{name: "reading an invalid job", err: readJobs(second), want: "job 2: cannot read the row"},
		{
			name: "reading one in a bucket",
			err:  readBuckets(`{"single-node-config":` + second + `}`),
			want: "single-node-config: job 2: cannot read the row",
		},
		{
			name: "reading a job that could be a benchmark or an eval",
			err:  readJobs(testutil.Array(testutil.JSON(t, alone), testutil.JSON(t, twin))),
			want: "job 2: run-eval without eval-only",
		},
		{name: "reading an unknown bucket", err: readBuckets(`{"video":[]}`), want: `"video" is no bucket`},
		{name: "reading no bucket", err: readBuckets(`{}`), want: "the JSON holds no bucket"},
		{
			name: "reading a job into an unknown bucket",
			err:  new(jobsplit.Reader).ReadJob([]byte(foreignJob), "video"),
			want: `"video" is no bucket`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, fmt.Sprint(test.err), test.want)
		})
	}
}

func TestBucketsThatCannotBeWritten(t *testing.T) {
	benchmark := jobsplit.Job{
		Row:    testutil.Row(matrix.SingleNode, 2, 4),
		Bucket: jobsplit.Single,
		Mode:   jobsplit.NoEvals,
	}
	tests := []struct {
		name    string
		buckets jobsplit.Buckets
		want    string
	}{
		{name: "an unknown bucket", buckets: jobsplit.Buckets{"video": nil}, want: `"video" is no bucket`},
		{
			name:    "a benchmark among evals",
			buckets: jobsplit.Buckets{jobsplit.SingleEvals: {benchmark}},
			want:    "eval-config: job 1 belongs in single-node-config",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.buckets.MarshalJSON()
			testutil.Contains(t, fmt.Sprint(err), test.want)
		})
	}
}

func TestConfigKeys(t *testing.T) {
	tests := []struct {
		name       string
		own        string // the project's extra field config-key, if it has one
		saved      bool
		planned    bool
		wantAdded  jsonFields
		wantConfig string
	}{
		{name: "printed jobs name no config", wantAdded: jsonFields{}},
		{name: "saved jobs do", saved: true, wantAdded: jsonFields{"config-key": `"heron"`}, wantConfig: "heron"},
		{
			name: "a saved plan does", saved: true, planned: true,
			wantAdded: jsonFields{"config-key": `"heron"`}, wantConfig: "heron",
		},
		{
			name: "a project's own field stays beside a spare name", own: `"mine"`, saved: true, planned: true,
			wantAdded: jsonFields{"sweepplan-config-key": `"heron"`}, wantConfig: "heron",
		},
		{
			name:      "a fingerprint shows that the field is the project's",
			own:       `"mine"`,
			planned:   true,
			wantAdded: jsonFields{},
		},
		{name: "a field that is not text is the project's", own: `7`, wantAdded: jsonFields{}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := jobsplit.Job{
				Row:     testutil.Row(matrix.SingleNode, 2, 4),
				Mode:    jobsplit.NoEvals,
				Planned: test.planned,
			}
			if test.own != "" {
				job.Row.Extra = map[string]json.RawMessage{"config-key": []byte(test.own)}
			}
			printed := testutil.JSON(t, job)
			stored := printed
			if test.saved {
				stored = testutil.JSON(t, jobsplit.Jobs{job}.WithConfigKeys()[0])
			}
			added := jsonFieldsOf(t, printed).changesTo(jsonFieldsOf(t, stored))
			if diff := cmp.Diff(test.wantAdded, added); diff != "" {
				t.Errorf("added fields (-want +got):\n%s", diff)
			}
			var read jobsplit.Job
			testutil.NoError(t, json.Unmarshal([]byte(stored), &read))
			if read.Row.Config != test.wantConfig {
				t.Errorf("the config is %q, want %q", read.Row.Config, test.wantConfig)
			}
			if diff := cmp.Diff(printed, testutil.JSON(t, read)); diff != "" {
				t.Errorf("printed again (-want +got):\n%s", diff)
			}
		})
	}
}

func TestReadingASavedJobLeavesOnlyItsOwnExtraFields(t *testing.T) {
	tests := []struct {
		name  string
		extra map[string]json.RawMessage
	}{
		{name: "it has none"},
		{name: "it has one", extra: map[string]json.RawMessage{"pool": []byte(`"east"`)}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 2, 4), Mode: jobsplit.NoEvals}
			job.Row.Extra = test.extra
			var read jobsplit.Job
			testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, jobsplit.Jobs{job}.WithConfigKeys()[0])), &read))
			if diff := cmp.Diff(test.extra, read.Row.Extra); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestOnlySomeJobsMayHaveTheProjectsOwnConfigKey(t *testing.T) {
	without := jobsplit.Job{
		Row:     testutil.Row(matrix.SingleNode, 2, 4),
		Bucket:  jobsplit.Single,
		Mode:    jobsplit.NoEvals,
		Planned: true,
	}
	with := without
	with.Row.Extra = map[string]json.RawMessage{"config-key": []byte(`"mine"`)}
	stored := testutil.JSON(t, jobsplit.Jobs{without, with})
	var read jobsplit.Jobs
	testutil.NoError(t, json.Unmarshal([]byte(stored), &read))
	testutil.Same(t, "JSON", testutil.JSON(t, read), stored)
}

func TestAnEvalKeepsItsFingerprint(t *testing.T) {
	empty := []string{}
	tests := []struct {
		name            string
		kind            matrix.Kind
		reason          evalselect.Reason
		planned         bool
		inSweep         bool
		prefill, decode []string
		nodes           int
		power           bool
	}{
		{name: "a plan's agentic eval", kind: matrix.MultiNodeAgentic, reason: evalselect.Highest, planned: true},
		{name: "a plan's eval at all concurrencies", kind: matrix.MultiNode, reason: evalselect.All, planned: true},
		{
			name: "a sweep's eval with one empty list", kind: matrix.MultiNodeAgentic, reason: evalselect.Highest,
			prefill: empty,
		},
		{
			name: "a sweep's fixed eval with empty lists", kind: matrix.MultiNode, reason: evalselect.Highest,
			prefill: empty, decode: empty,
		},
		{
			name: "a sweep's eval with no dwdp-size", kind: matrix.MultiNodeAgentic, reason: evalselect.Highest,
			prefill: empty, decode: empty, nodes: 1,
		},
		{
			name: "an eval with empty lists in a sweep's array", kind: matrix.MultiNodeAgentic, reason: evalselect.All,
			prefill: empty, decode: empty, inSweep: true,
		},
		{
			name:    "a plan's eval that spells out only its workers' defaults",
			kind:    matrix.MultiNodeAgentic,
			reason:  evalselect.Highest,
			planned: true,
			nodes:   1,
			power:   true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := testutil.Row(test.kind, 2, 64)
			row.Prefill.AdditionalSettings = test.prefill
			row.Decode.AdditionalSettings = test.decode
			row.NodeCount = test.nodes
			row.Power = test.power
			text := testutil.JSON(t, jobsplit.Job{
				Row:        row,
				Bucket:     jobsplit.MultiEvals, // In a bucket of benchmarks, a fingerprint would show the workers.
				Mode:       jobsplit.EvalsOnly,
				Planned:    test.planned,
				EvalReason: test.reason,
				EvalOnly:   true,
			})
			var reader jobsplit.Reader
			read := reader.ReadBenchmark
			if test.inSweep {
				read = reader.ReadSweepRow
			}
			testutil.NoError(t, read([]byte(text)))
			if diff := cmp.Diff(row.Fields(), reader.Jobs()[0].Row.Fields()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAJobToRunAgainLosesStoredPriorityFieldsOfAnyType(t *testing.T) {
	var stored jobsplit.Job
	var members map[string]any
	testutil.NoError(t, json.Unmarshal([]byte(foreignJob), &members))
	maps.Copy(members, map[string]any{"priority": 1, "queue-token": 2, "skip-queue-pr": "3"})
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, members)), &stored))
	got := jsonFieldsOf(t, testutil.JSON(t, stored.Remaining(func(int) bool { return true })))
	for _, name := range []string{"priority", "queue-token", "skip-queue-pr"} {
		if got[name] != "" {
			t.Errorf("%s is still %s", name, got[name])
		}
	}
}

func TestRowsOfAPlanKeepTheirFingerprints(t *testing.T) {
	tests := []struct {
		name           string
		edit           func(*matrix.Row)
		needsBenchmark bool // Only a recipe-fingerprint shows that the default was stated.
	}{
		{name: "no settings", edit: func(*matrix.Row) {}},
		{name: "null settings", edit: func(r *matrix.Row) { r.Decode.NullSettings = true }},
		{name: "no dwdp-size", edit: func(r *matrix.Row) { r.NodeCount = 2 }},
		{name: "a dwdp-size of 2", edit: func(r *matrix.Row) { r.Prefill.DWDPSize = 2 }},
		{
			name:           "empty settings",
			edit:           func(r *matrix.Row) { r.Decode.AdditionalSettings = []string{} },
			needsBenchmark: true,
		},
		{name: "a dwdp-size of 1", edit: func(r *matrix.Row) { r.Prefill.DWDPSize = 1 }, needsBenchmark: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := testutil.Row(matrix.MultiNode, 2, 64)
			test.edit(&row)
			want := jobsplit.Jobs{{
				Row: row, Bucket: jobsplit.MultiEvals, Mode: jobsplit.EvalsOnly, Planned: true,
				EvalReason: evalselect.Unstated, EvalOnly: true,
			}}
			if test.needsBenchmark {
				row.RequirePower = true
				benchmark := jobsplit.Job{Row: row, Bucket: jobsplit.Multi, Mode: jobsplit.NoEvals, Planned: true}
				want = append(want, benchmark)
			}
			text := testutil.JSON(t, want)
			var got jobsplit.Jobs
			testutil.NoError(t, json.Unmarshal([]byte(text), &got))
			for i := range want {
				if diff := cmp.Diff(want[i].Row.Fields(), got[i].Row.Fields()); diff != "" {
					t.Errorf("%s (-want +got):\n%s", want[i].Bucket, diff)
				}
			}
			if diff := cmp.Diff(text, testutil.JSON(t, got)); diff != "" {
				t.Errorf("written again (-want +got):\n%s", diff)
			}
		})
	}
}
