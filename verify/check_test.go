package verify_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// These return the least that a good result at concurrency 8 can be, with more
// fields. A field that is repeated replaces the earlier one.
func fixedResult(more ...string) string {
	return object(`"infmax_model_prefix":"heron","conc":8,"tput_per_gpu":1`, more)
}

func agenticResult(more ...string) string {
	const least = `"infmax_model_prefix":"heron","conc":8,"scenario_type":"agentic-coding","num_requests_successful":1`
	return object(least, more)
}

func evalResult(more ...string) string {
	return object(`"model_prefix":"heron","conc":8,"task":"gsm8k","score":0`, more)
}

func object(least string, more []string) string {
	return "{" + strings.Join(append([]string{least}, more...), ",") + "}"
}

// newJob returns a job at concurrency 8, with tp 4, after some edits.
func newJob(bucket jobsplit.Bucket, kind matrix.Kind, edits ...func(*jobsplit.Job)) jobsplit.Job {
	job := jobsplit.Job{Row: testutil.Row(kind, 4, 8), Bucket: bucket, Mode: jobsplit.Default}
	for _, edit := range edits {
		edit(&job)
	}
	return job
}

func benchmarkJob(edits ...func(*jobsplit.Job)) jobsplit.Job {
	return newJob(jobsplit.Single, matrix.SingleNode, edits...)
}

func evalJob(edits ...func(*jobsplit.Job)) jobsplit.Job {
	job := newJob(jobsplit.SingleEvals, matrix.SingleNode, edits...)
	job.Mode = jobsplit.EvalsOnly
	job.EvalReason = "all"
	return job
}

func withImage(image string) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Image = image }
}

func withFingerprint(fingerprint string) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Binding.Fingerprint = fingerprint }
}

func withConc(conc ...int) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Conc = conc }
}

func withRunner(label string) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.Runner = label }
}

// checkFiles takes each attempt as its files.
func checkFiles(t testutil.T, jobs jobsplit.Jobs, attempts ...testutil.Files) *verify.Report {
	t.Helper()
	var read []*verify.Attempt
	for _, files := range attempts {
		attempt, err := verify.ReadAttempt(files.FS(), ".")
		testutil.NoError(t, err)
		read = append(read, attempt)
	}
	report, err := verify.Check(jobs, read...)
	testutil.NoError(t, err)
	return report
}

// checkResults takes each attempt as the results in its one file.
func checkResults(t testutil.T, jobs jobsplit.Jobs, attempts ...[]string) *verify.Report {
	t.Helper()
	var files []testutil.Files
	for _, results := range attempts {
		files = append(files, testutil.Files{"agg.json": testutil.Array(results...)})
	}
	return checkFiles(t, jobs, files...)
}

func statusesOf(report *verify.Report) []verify.Status {
	var statuses []verify.Status
	for _, p := range report.Points {
		statuses = append(statuses, p.Status)
	}
	return statuses
}

func expect[V any](t testutil.T, want, got V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestWhichFieldsMustAgree(t *testing.T) {
	const (
		labels    = "infmax_model_prefix framework precision spec_decoding isl osl conc "
		common    = labels + "hw image is_multinode "
		offload   = "kv_offloading kv_offload_backend "
		single    = "tp pp dcp_size pcp_size ep dp_attention "
		replicas  = "prefill_num_workers decode_num_workers "
		prefill   = "prefill_tp prefill_pp prefill_dcp_size prefill_pcp_size prefill_ep prefill_dp_attention "
		decode    = "decode_tp decode_pp decode_dcp_size decode_pcp_size decode_ep decode_dp_attention "
		allFields = common + "disagg " + offload + single + replicas + prefill + decode + "model recipe_fingerprint"
	)
	tests := []struct {
		name   string
		job    jobsplit.Job
		result func(...string) string
		want   string
	}{
		{name: "a single-node row", job: benchmarkJob(), result: fixedResult, want: common + "disagg " + single},
		{
			name:   "an agentic row adds its offloading",
			job:    newJob(jobsplit.Agentic, matrix.SingleNodeAgentic),
			result: agenticResult,
			want:   common + "disagg " + offload + single,
		},
		{
			name:   "a multi-node row has its workers",
			job:    newJob(jobsplit.Multi, matrix.MultiNode),
			result: fixedResult,
			want:   common + "disagg " + replicas + prefill + decode,
		},
		{
			name:   "with no decode replicas, neither that worker nor disagg counts",
			job:    newJob(jobsplit.Multi, matrix.MultiNode, func(j *jobsplit.Job) { j.Row.Decode.NumWorker = 0 }),
			result: fixedResult,
			want:   common + replicas + prefill,
		},
		{
			name:   "with no prefill replicas, likewise",
			job:    newJob(jobsplit.Multi, matrix.MultiNode, func(j *jobsplit.Job) { j.Row.Prefill.NumWorker = 0 }),
			result: fixedResult,
			want:   common + replicas + decode,
		},
		{
			name: "with equal fingerprints, only the dashboard's labels count",
			job:  benchmarkJob(withFingerprint("f")),
			result: func(more ...string) string {
				return fixedResult(append([]string{`"recipe_fingerprint":"F"`}, more...)...)
			},
			want: labels + "recipe_fingerprint",
		},
		{
			name:   "a fingerprint on the job alone changes nothing",
			job:    benchmarkJob(withFingerprint("f")),
			result: fixedResult,
			want:   common + "disagg " + single + "recipe_fingerprint",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, name := range strings.Fields(allFields) {
				result := test.result(`"` + name + `":9`)
				if !checkResults(t, jobsplit.Jobs{test.job}, []string{result}).Complete() {
					got = append(got, name)
				}
			}
			expect(t, strings.Fields(test.want), got)
		})
	}
}

func TestEachFieldIsComparedWithItsOwnValue(t *testing.T) {
	spread := matrix.Parallelism{TP: 2, PP: 3, DCPSize: 4, PCPSize: 5, EP: 6, DPAttn: true}
	const spreadFields = `"~tp":2,"~pp":3,"~dcp_size":4,"~pcp_size":5,"~ep":6,"~dp_attention":true`
	const defaultFields = `"~tp":4,"~pp":1,"~dcp_size":1,"~pcp_size":1,"~ep":1,"~dp_attention":false`
	prefixed := func(prefix, fields string) string { return strings.ReplaceAll(fields, "~", prefix) }
	tests := []struct {
		name   string
		job    jobsplit.Job
		result string
	}{
		{
			name: "a single-node row",
			job:  benchmarkJob(func(j *jobsplit.Job) { j.Row.Parallelism = spread }),
			result: fixedResult(prefixed("", spreadFields), `"isl":8192,"osl":1024,"is_multinode":false`,
				`"image":"image:1","framework":"vllm","precision":"fp8","spec_decoding":"none"`),
		},
		{
			name: "two workers",
			job: newJob(jobsplit.Multi, matrix.MultiNode, func(j *jobsplit.Job) {
				j.Row.Disagg = true
				j.Row.Decode = matrix.Worker{NumWorker: 7, Parallelism: spread}
			}),
			result: fixedResult(prefixed("prefill_", defaultFields), prefixed("decode_", spreadFields),
				`"prefill_num_workers":1,"decode_num_workers":7,"disagg":true,"is_multinode":true`),
		},
		{
			name:   "an agentic row has no lengths and is never disaggregated",
			job:    newJob(jobsplit.Agentic, matrix.SingleNodeAgentic, func(j *jobsplit.Job) { j.Row.Disagg = true }),
			result: agenticResult(`"isl":0,"osl":0,"disagg":false,"kv_offloading":"none","kv_offload_backend":{}`),
		},
		{
			name: "an offload backend is known by its name",
			job: newJob(jobsplit.Agentic, matrix.SingleNodeAgentic, func(j *jobsplit.Job) {
				j.Row.KVOffloadBackend.Name = "native"
			}),
			result: agenticResult(`"kv_offloading":"dram","kv_offload_backend":{"version":"2","name":"Native"}`),
		},
		{
			name:   "case, type and null do not count",
			job:    benchmarkJob(),
			result: fixedResult(`"hw":"CLUSTER:East","tp":"4","isl":8192.0,"disagg":"False","ep":null`),
		},
		{
			name:   "fields inside other fields do not count",
			job:    benchmarkJob(),
			result: fixedResult(`"server":{"tp":9,"status":"failed"},"runs":[{"conc":9}]`),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkResults(t, jobsplit.Jobs{test.job}, []string{test.result})
			expect(t, []verify.Unexpected{}, report.Unexpected)
			expect(t, verify.Counts{Done: 1}, report.Counts)
		})
	}
}

func TestWhichResultsAreGood(t *testing.T) {
	const marked = `"benchmark_outcome":{"status":"failed"}`
	agentic := newJob(jobsplit.Agentic, matrix.SingleNodeAgentic)
	tests := []struct {
		name       string
		job        jobsplit.Job
		result     string
		wantReason string // It is empty for a good result.
	}{
		{name: "any throughput", job: benchmarkJob(), result: fixedResult(`"tput_per_gpu":0.001`)},
		{name: "a passed outcome", job: benchmarkJob(), result: fixedResult(`"benchmark_outcome":{"status":"passed"}`)},
		{name: "one request", job: agentic, result: agenticResult()},
		{name: "a score of 0", job: evalJob(), result: evalResult(`"stderr":NaN`)},
		{name: "an eval has no outcome", job: evalJob(), result: evalResult(marked)},
		{
			name:       "no throughput",
			job:        benchmarkJob(),
			result:     fixedResult(`"tput_per_gpu":0`),
			wantReason: "tput_per_gpu",
		},
		{
			name:       "NaN throughput",
			job:        benchmarkJob(),
			result:     fixedResult(`"tput_per_gpu":NaN`),
			wantReason: "tput_per_gpu",
		},
		{name: "a failed outcome", job: benchmarkJob(), result: fixedResult(marked), wantReason: "benchmark_outcome"},
		{
			name:       "a failed agentic outcome",
			job:        agentic,
			result:     agenticResult(marked),
			wantReason: "benchmark_outcome",
		},
		{
			name:       "no request",
			job:        agentic,
			result:     agenticResult(`"num_requests_successful":0,"tput_per_gpu":1`),
			wantReason: "num_requests_successful",
		},
		{name: "a NaN score", job: evalJob(), result: evalResult(`"score":NaN`), wantReason: `task "gsm8k"`},
		{name: "a score out of range", job: evalJob(), result: evalResult(`"score":1e999`), wantReason: `task "gsm8k"`},
		{name: "a null score", job: evalJob(), result: evalResult(`"score":null`), wantReason: `task "gsm8k"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkResults(t, jobsplit.Jobs{test.job}, []string{test.result})
			if test.wantReason == "" {
				expect(t, verify.Counts{Done: 1}, report.Counts)
				return
			}
			expect(t, verify.Counts{Failed: 1}, report.Counts)
			expect(t, []string{"agg.json"}, report.Gaps[0].Files)
			testutil.Contains(t, strings.Join(report.Gaps[0].Reasons, "\n"), test.wantReason)
		})
	}
}

func TestStatuses(t *testing.T) {
	type attempts = [][]string
	failedTask := evalResult(`"task":"gpqa","score":"x"`)
	twins := jobsplit.Jobs{benchmarkJob(), benchmarkJob(withImage("other"))}
	suite := evalJob(func(j *jobsplit.Job) { j.Suite.Name = "Tools" })
	fingerprinted := jobsplit.Jobs{benchmarkJob(withFingerprint("f")), benchmarkJob(withFingerprint("g"))}
	onTwoRunners := jobsplit.Jobs{benchmarkJob(), benchmarkJob(withImage("other")), benchmarkJob(withRunner("west"))}
	tests := []struct {
		name     string
		jobs     jobsplit.Jobs
		attempts attempts
		want     verify.Counts
	}{
		{
			name:     "a benchmark is no eval, and other JSON is no result",
			jobs:     jobsplit.Jobs{evalJob()},
			attempts: attempts{{fixedResult(), `{"task":1}`, `{"tput_per_gpu":1}`, `{"infmax_model_prefix":1}`, "7"}},
			want:     verify.Counts{Missing: 1, Unexpected: 1},
		},
		{
			name:     "an eval fails if one of its tasks does, wherever that stands in the file",
			jobs:     jobsplit.Jobs{evalJob()},
			attempts: attempts{{evalResult(), fixedResult(), evalResult(`"source":"b/r","conc":1`), failedTask}},
			want:     verify.Counts{Failed: 1, Unexpected: 2},
		},
		{
			name:     "an eval from another folder is a retry",
			jobs:     jobsplit.Jobs{evalJob()},
			attempts: attempts{{evalResult(`"source":"a\\r"`), evalResult(`"source":"b\\r","score":"x"`)}},
			want:     verify.Counts{Done: 1},
		},
		{
			name:     "a later failure does not undo a good result",
			jobs:     jobsplit.Jobs{benchmarkJob()},
			attempts: attempts{{fixedResult()}, {fixedResult(`"tput_per_gpu":0`)}},
			want:     verify.Counts{Done: 1},
		},
		{
			name:     "a point that was measured twice is done",
			jobs:     jobsplit.Jobs{benchmarkJob()},
			attempts: attempts{{fixedResult(`"n":1`), fixedResult(`"n":2`)}},
			want:     verify.Counts{Done: 1},
		},
		{
			name:     "a result and its copy are not enough for twins",
			jobs:     twins,
			attempts: attempts{{fixedResult(`"a":[1,{"b":2,"c":3}]`), fixedResult(`"x":null,"a":[1.0,{"c":3,"b":2}]`)}},
			want:     verify.Counts{Unsure: 2},
		},
		{
			name:     "results that differ only in the order of an array are two",
			jobs:     twins,
			attempts: attempts{{fixedResult(`"a":[1,2]`), fixedResult(`"a":[2,1]`)}},
			want:     verify.Counts{Done: 2},
		},
		{
			name:     "results that swap two values are two",
			jobs:     twins,
			attempts: attempts{{fixedResult(`"a":1,"b":2`), fixedResult(`"a":2,"b":1`)}},
			want:     verify.Counts{Done: 2},
		},
		{
			name:     "attempts do not add up for twins",
			jobs:     twins,
			attempts: attempts{{fixedResult(`"n":1`)}, {fixedResult(`"n":2`)}},
			want:     verify.Counts{Unsure: 2},
		},
		{
			name:     "a good and a failed result are not enough for twins",
			jobs:     twins,
			attempts: attempts{{fixedResult(), fixedResult(`"tput_per_gpu":0`)}},
			want:     verify.Counts{Unsure: 2},
		},
		{
			name:     "a result can tell twins apart",
			jobs:     twins,
			attempts: attempts{{fixedResult(`"image":"other"`)}},
			want:     verify.Counts{Done: 1, Missing: 1},
		},
		{
			name: "groups that share a point are one, across attempts",
			jobs: onTwoRunners,
			attempts: attempts{
				{fixedResult(`"hw":"cluster:east"`), fixedResult(`"hw":"west"`)},
				{fixedResult(`"image":"image:1"`)},
			},
			want: verify.Counts{Unsure: 3},
		},
		{
			name:     "two groups of two need four results",
			jobs:     slices.Concat(twins, fingerprinted),
			attempts: attempts{{fixedResult(`"n":1`), fixedResult(`"n":2`), fixedResult(`"n":3`)}},
			want:     verify.Counts{Unsure: 4},
		},
		{
			name:     "a result joins points with and without a fingerprint",
			jobs:     jobsplit.Jobs{benchmarkJob(), benchmarkJob(withFingerprint("f"))},
			attempts: attempts{{fixedResult(`"recipe_fingerprint":"f"`)}},
			want:     verify.Counts{Unsure: 2},
		},
		{
			name:     "another fingerprint fits only the point that has none",
			jobs:     jobsplit.Jobs{benchmarkJob(), benchmarkJob(withFingerprint("f"))},
			attempts: attempts{{fixedResult(`"recipe_fingerprint":"g"`)}},
			want:     verify.Counts{Done: 1, Missing: 1},
		},
		{
			name:     "a multi-node point keeps its own fields beside a single-node one",
			jobs:     jobsplit.Jobs{benchmarkJob(), newJob(jobsplit.Multi, matrix.MultiNode)},
			attempts: attempts{{fixedResult(`"is_multinode":true,"prefill_tp":9`)}},
			want:     verify.Counts{Missing: 2, Unexpected: 1},
		},
		{
			name:     "a suite's results are not the standard eval's",
			jobs:     jobsplit.Jobs{evalJob(), suite},
			attempts: attempts{{evalResult(`"eval_suite":"tools"`), evalResult(`"task":"tools","source":"b/r"`)}},
			want:     verify.Counts{Done: 1, Missing: 1},
		},
		{
			name:     "each distinct concurrency is a point",
			jobs:     jobsplit.Jobs{newJob(jobsplit.MultiEvals, matrix.MultiNode, withConc(8, 4, 8))},
			attempts: attempts{{evalResult()}},
			want:     verify.Counts{Done: 1, Missing: 1},
		},
		{
			name: "an eval-conc is the only point",
			jobs: jobsplit.Jobs{
				newJob(jobsplit.MultiEvals, matrix.MultiNode, withConc(4, 8), func(j *jobsplit.Job) { j.EvalConc = 8 }),
			},
			attempts: attempts{{evalResult()}},
			want:     verify.Counts{Done: 1},
		},
		{
			name:     "a copy in another attempt is unexpected once",
			attempts: attempts{{fixedResult()}, {fixedResult()}},
			want:     verify.Counts{Unexpected: 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expect(t, test.want, checkResults(t, test.jobs, test.attempts...).Counts)
		})
	}
}

func TestAnEvalBesideABenchmarkOfAnotherImage(t *testing.T) {
	old := fixedResult(`"image":"old"`)
	oldAndFailed := fixedResult(`"image":"old","tput_per_gpu":0,"recipe_fingerprint":"f"`)
	tests := []struct {
		name     string
		more     jobsplit.Jobs
		attempts [][]string
		want     verify.Status
	}{
		{name: "is unsure", attempts: [][]string{{evalResult(), old}}, want: verify.Unsure},
		{
			name:     "is unsure though the benchmark failed and has a fingerprint",
			attempts: [][]string{{evalResult(), oldAndFailed}},
			want:     verify.Unsure,
		},
		{
			name:     "is unsure though another attempt has the planned image",
			attempts: [][]string{{evalResult(), old}, {fixedResult(`"image":"image:1"`)}},
			want:     verify.Unsure,
		},
		{name: "stays failed", attempts: [][]string{{evalResult(`"score":null`), old}}, want: verify.Failed},
		{
			name:     "is done if the planned image was benchmarked too",
			attempts: [][]string{{evalResult(), old, fixedResult(`"image":"image:1"`)}},
			want:     verify.Done,
		},
		{
			name:     "is done if the other image was planned",
			more:     jobsplit.Jobs{benchmarkJob(withImage("old"))},
			attempts: [][]string{{evalResult(), old, fixedResult(`"conc":1`)}},
			want:     verify.Done,
		},
		{name: "is done if it is in another attempt", attempts: [][]string{{evalResult()}, {old}}, want: verify.Done},
		{
			name:     "is done once it is run again",
			attempts: [][]string{{evalResult(), old}, {evalResult()}},
			want:     verify.Done,
		},
		{
			name: "is done if the benchmark is of another setup, concurrency or scenario",
			attempts: [][]string{{
				evalResult(),
				fixedResult(`"image":"old","tp":2`),
				fixedResult(`"image":"old","conc":16`),
				agenticResult(`"image":"old"`),
			}},
			want: verify.Done,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			jobs := append(jobsplit.Jobs{evalJob()}, test.more...)
			expect(t, test.want, checkResults(t, jobs, test.attempts...).Points[0].Status)
		})
	}
}

func TestAStaleEvalIsFoundWhateverItsSuiteAndFingerprint(t *testing.T) {
	job := evalJob(withFingerprint("f"), func(j *jobsplit.Job) { j.Suite.Name = "tools" })
	results := []string{evalResult(`"task":"tools"`), fixedResult(`"image":"old","recipe_fingerprint":"g"`)}
	gap := checkResults(t, jobsplit.Jobs{job}, results).Gaps[0]
	expect(t, verify.Unsure, gap.Status)
	expect(t, []string{`the eval may be of another image, as its attempt benchmarked only "old"`}, gap.Reasons)
}

func TestCopiesOfAnEvalAreOneResultOfTheFirstFile(t *testing.T) {
	files := testutil.Files{"a.json": evalResult(), "b.json": testutil.Array(evalResult(), evalResult())}
	gap := checkFiles(t, jobsplit.Jobs{evalJob(), evalJob(withImage("other"))}, files).Gaps[0]
	expect(t, verify.Unsure, gap.Status)
	expect(t, []string{"a.json"}, gap.Files)
	testutil.Contains(t, strings.Join(gap.Reasons, "\n"), "2 points differ in nothing", "more than 1 good result")
}

func TestPointsHoldWhatWasMeasured(t *testing.T) {
	jobs := jobsplit.Jobs{
		newJob(jobsplit.Multi, matrix.MultiNode, withConc(8, 16)),
		newJob(jobsplit.Agentic, matrix.SingleNodeAgentic),
		evalJob(),
	}
	first := []string{
		fixedResult(`"tput_per_gpu":10`),
		agenticResult(`"num_requests_successful":7`),
		evalResult(`"score":0.5`),
		evalResult(`"task":"GPQA","score":0.25`),
	}
	second := []string{fixedResult(`"tput_per_gpu":20.5`), fixedResult(`"conc":16,"tput_per_gpu":0`)}
	latest := verify.Result{Attempt: 1, File: "agg.json", Throughput: 20.5}
	scores := map[string]float64{"gsm8k": 0.5, "GPQA": 0.25}
	want := []verify.Point{
		{Job: &jobs[0], Conc: 8, Status: verify.Done, Results: []verify.Result{latest}},
		{Job: &jobs[0], Conc: 16, Status: verify.Failed},
		{Job: &jobs[1], Conc: 8, Status: verify.Done, Results: []verify.Result{{File: "agg.json", Requests: 7}}},
		{Job: &jobs[2], Conc: 8, Status: verify.Done, Results: []verify.Result{{File: "agg.json", Scores: scores}}},
	}
	sameJob := cmp.Comparer(func(a, b *jobsplit.Job) bool { return a == b })
	if diff := cmp.Diff(want, checkResults(t, jobs, first, second).Points, sameJob); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAGapRepeatsOnlyAShortListOfConcurrencies(t *testing.T) {
	tests := []struct {
		name      string
		concs     int
		wantConcs int
	}{
		{name: "64 are kept", concs: 64, wantConcs: 64},
		{name: "65 are not", concs: 65, wantConcs: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := newJob(jobsplit.MultiAgentic, matrix.MultiNodeAgentic, withConc())
			for conc := range test.concs {
				job.Row.Conc = append(job.Row.Conc, conc+1)
			}
			last := checkResults(t, jobsplit.Jobs{job}).Gaps[test.concs-1]
			expect(t, test.wantConcs, len(last.Row.Conc))
			expect(t, test.concs, last.Row.Conc[test.wantConcs-1])
			expect(t, job.Row.ExpName(), last.Row.ExpName())
		})
	}
}

func TestTheLimitOnPoints(t *testing.T) {
	job := newJob(jobsplit.Multi, matrix.MultiNode, withConc())
	for conc := range limit.Jobs {
		job.Row.Conc = append(job.Row.Conc, conc+1)
	}
	tests := []struct {
		name string
		jobs jobsplit.Jobs
		want []diag.Code
	}{
		{name: "200,000 points are checked", jobs: jobsplit.Jobs{job}},
		{name: "one more is refused", jobs: jobsplit.Jobs{job, benchmarkJob()}, want: []diag.Code{diag.Limit}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := verify.Check(test.jobs)
			var got []diag.Code
			for _, d := range diag.From(err) {
				got = append(got, d.Code)
			}
			expect(t, test.want, got)
		})
	}
}

func TestAGapListsAtMostTenFiles(t *testing.T) {
	files := testutil.Files{}
	for _, name := range strings.Split("abcdefghijk", "") {
		files[name+".json"] = fixedResult(`"tput_per_gpu":0,"id":"` + name + `"`)
	}
	gap := checkFiles(t, jobsplit.Jobs{benchmarkJob()}, files).Gaps[0]
	expect(t, 10, len(gap.Files))
	expect(t, 1, len(gap.Reasons))
}

func TestAGapListsAtMostTenReasons(t *testing.T) {
	var results []string
	for _, task := range strings.Split("abcdefghijk", "") {
		results = append(results, evalResult(`"score":null,"task":"`+task+`"`))
	}
	gap := checkResults(t, jobsplit.Jobs{evalJob()}, results).Gaps[0]
	expect(t, 10, len(gap.Reasons))
}

func TestMisuseIsAnError(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	tests := []struct {
		name    string
		err     error
		mention string
	}{
		{name: "a nil attempt", err: errorOf(verify.Check(nil, nil)), mention: "Attempt is nil"},
		{name: "an empty row", err: errorOf(verify.Check(jobsplit.Jobs{{Bucket: jobsplit.Single}})), mention: "job 0"},
		{
			name:    "no bucket",
			err:     errorOf(verify.Check(jobsplit.Jobs{newJob("", matrix.SingleNode)})),
			mention: "Bucket",
		},
		{name: "no file system", err: errorOf(verify.ReadAttempt(nil, "")), mention: "is nil"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.err == nil || !strings.Contains(test.err.Error(), test.mention) {
				t.Errorf("got %v, want an error that mentions %q", test.err, test.mention)
			}
		})
	}
}

func TestAReportFromJSONNeedsItsJobsToRerun(t *testing.T) {
	jobs := jobsplit.Jobs{benchmarkJob()}
	var read verify.Report
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, checkResults(t, jobs))), &read))
	for name, report := range map[string]*verify.Report{"nil": nil, "zero": {}, "from JSON": &read} {
		t.Run(name, func(t *testing.T) {
			if _, err := report.Rerun(); err == nil || report.Complete() {
				t.Errorf("got error %v and Complete() = %t, want an error and false", err, report.Complete())
			}
		})
	}
	read.Jobs = jobs
	again, err := read.Rerun()
	testutil.NoError(t, err)
	expect(t, testutil.JSON(t, jobs[0]), testutil.JSON(t, again[0]))
}

func TestAReportThatWasEditedIsRerunAsFarAsItHoldsTogether(t *testing.T) {
	tests := []struct {
		name         string
		job          int // of the one gap
		near         int // of the one mislabelled result
		wantErr      bool
		wantWarnings int
	}{
		{name: "as it was checked", wantWarnings: 1},
		{name: "a job before the first", job: -1, wantErr: true},
		{name: "a job after the last", job: 1, wantErr: true},
		{name: "a result near to no gap", near: -1},
		{name: "a result near to a gap after the last", near: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkResults(t, jobsplit.Jobs{benchmarkJob()}, []string{fixedResult(`"ep":2`)})
			report.Gaps[0].Job = test.job
			report.Unexpected[0].Near = test.near
			_, warnings, err := report.RerunWith(verify.Filter{})
			expect(t, test.wantErr, err != nil)
			expect(t, test.wantWarnings, len(warnings))
		})
	}
}
