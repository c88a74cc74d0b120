package verify_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

// check takes each attempt as the results of its one file.
func check(t testutil.T, jobs jobsplit.Jobs, attempts ...[]string) *verify.Report {
	t.Helper()
	var read []*verify.Attempt
	for _, results := range attempts {
		attempt, err := verify.ReadAttempt(testutil.Files{"agg.json": testutil.Array(results...)}.FS(), ".")
		testutil.NoError(t, err)
		read = append(read, attempt)
	}
	report, err := verify.Check(jobs, read...)
	testutil.NoError(t, err)
	return report
}

func job(bucket jobsplit.Bucket, kind matrix.Kind, edits ...func(*jobsplit.Job)) jobsplit.Job {
	j := jobsplit.Job{Row: testutil.Row(kind, 4, 8), Bucket: bucket, Mode: jobsplit.Default}
	for _, edit := range edits {
		edit(&j)
	}
	return j
}

const (
	fixed   = `{"infmax_model_prefix":"heron","conc":8,"tput_per_gpu":1`
	agentic = `{"infmax_model_prefix":"heron","conc":8,"scenario_type":"agentic-coding","num_requests_successful":1`
	eval    = `{"model_prefix":"heron","conc":8,"task":"gsm8k","score":0`
)

func TestWhichFieldsMustAgree(t *testing.T) {
	const ofRow = `"hw":"x" "framework":"x" "precision":"x" "spec_decoding":"x" "image":"x" "disagg":true "is_multinode":"x" "isl":1 "osl":1 "conc":9 "infmax_model_prefix":"x" `
	const ofAgentic = `"kv_offloading":"dram" "kv_offload_backend":{"name":"x"} `
	of := func(prefix string) string {
		return strings.ReplaceAll(`"~tp":9 "~pp":9 "~dcp_size":9 "~pcp_size":9 "~ep":9 "~dp_attention":true `, "~", prefix)
	}
	const counts = `"prefill_num_workers":9 "decode_num_workers":9 `
	all := strings.Fields(ofRow + ofAgentic + of("") + of("prefill_") + of("decode_") + counts + `"model":"x" "router":"x" "recipe_fingerprint":"x"`)
	for _, c := range []struct {
		job          jobsplit.Job
		result, want string
	}{
		{job(jobsplit.Single, matrix.SingleNode), fixed, ofRow + of("")},
		{job(jobsplit.Agentic, matrix.SingleNodeAgentic), agentic, ofRow + ofAgentic + of("")},
		{job(jobsplit.Multi, matrix.MultiNode), fixed, ofRow + of("prefill_") + of("decode_") + counts},
		{job(jobsplit.Multi, matrix.MultiNode, func(j *jobsplit.Job) { j.Row.Decode.NumWorker = 0 }), fixed, ofRow + of("prefill_") + counts},
		{job(jobsplit.Single, matrix.SingleNode, func(j *jobsplit.Job) { j.GivenFingerprint = "f" }), fixed + `,"recipe_fingerprint":"f"`, `"conc":9 "recipe_fingerprint":"x" `},
	} {
		var matter string
		for _, field := range all {
			if !check(t, jobsplit.Jobs{c.job}, []string{c.result + "," + field + "}"}).Complete() {
				matter += field + " "
			}
		}
		testutil.Equal(t, c.job.Row.Kind.String(), matter, c.want)
	}
}

func TestStatuses(t *testing.T) {
	single, evaluated := job(jobsplit.Single, matrix.SingleNode), job(jobsplit.SingleEvals, matrix.SingleNode)
	with := func(j jobsplit.Job, edit func(*jobsplit.Job)) jobsplit.Job { edit(&j); return j }
	twin := with(single, func(j *jobsplit.Job) { j.Row.Image = "other" })
	suite := with(evaluated, func(j *jobsplit.Job) { j.Suite.Name = "tools" })
	multi := job(jobsplit.MultiEvals, matrix.MultiNode, func(j *jobsplit.Job) { j.Row.Conc = []int{8, 4, 8} })
	type results = []string
	for _, c := range []struct {
		name     string
		jobs     jobsplit.Jobs
		attempts []results
		want     verify.Counts
	}{
		{"case, type and null do not count", jobsplit.Jobs{single}, []results{{fixed + `,"hw":"CLUSTER:East","tp":"4","isl":8192.0,"disagg":"False","ep":null}`}}, verify.Counts{Done: 1}},
		{"no throughput", jobsplit.Jobs{single}, []results{{fixed + `,"tput_per_gpu":0}`}}, verify.Counts{Failed: 1}},
		{"no request", jobsplit.Jobs{job(jobsplit.Agentic, matrix.SingleNodeAgentic)}, []results{{agentic + `,"num_requests_successful":0,"tput_per_gpu":1}`}}, verify.Counts{Failed: 1}},
		{"a score of 0 is measured", jobsplit.Jobs{evaluated}, []results{{eval + `,"stderr":NaN}`}}, verify.Counts{Done: 1}},
		{"a score that is no number is not", jobsplit.Jobs{evaluated}, []results{{eval + `,"score":NaN}`}}, verify.Counts{Failed: 1}},
		{"a benchmark is no eval", jobsplit.Jobs{evaluated}, []results{{fixed + "}", `{"other":1}`, "7"}}, verify.Counts{Missing: 1, Unexpected: 1}},
		{"one task of an eval failed", jobsplit.Jobs{evaluated}, []results{{eval + "}", eval + `,"task":"gpqa","score":"x"}`}}, verify.Counts{Failed: 1}},
		{"a retry from another folder", jobsplit.Jobs{evaluated}, []results{{eval + `,"source":"a/r"}`, eval + `,"source":"b/r","score":"x"}`}}, verify.Counts{Done: 1}},
		{"a retry in another attempt", jobsplit.Jobs{single}, []results{{fixed + `,"tput_per_gpu":0}`}, {fixed + "}"}}, verify.Counts{Done: 1}},
		{"twins with one result", jobsplit.Jobs{single, twin}, []results{{fixed + "}", fixed + `.0,"x":null}`}}, verify.Counts{Unsure: 2}},
		{"twins with one in each attempt", jobsplit.Jobs{single, twin}, []results{{fixed + "}"}, {fixed + "2}"}}, verify.Counts{Unsure: 2}},
		{"twins with two", jobsplit.Jobs{single, twin}, []results{{fixed + "}", fixed + "2}"}}, verify.Counts{Done: 2}},
		{"twins that a result tells apart", jobsplit.Jobs{single, twin}, []results{{fixed + `,"image":"other"}`}}, verify.Counts{Done: 1, Missing: 1}},
		{"a suite's result is not the standard one's", jobsplit.Jobs{evaluated, suite}, []results{{eval + `,"eval_suite":"tools"}`, eval + `,"task":"tools","source":"b/r"}`}}, verify.Counts{Done: 1, Missing: 1}},
		{"each distinct concurrency is a point", jobsplit.Jobs{multi}, []results{{eval + "}"}}, verify.Counts{Done: 1, Missing: 1}},
		{"unless there is an eval-conc", jobsplit.Jobs{with(multi, func(j *jobsplit.Job) { j.EvalConc = 8 })}, []results{{eval + "}"}}, verify.Counts{Done: 1}},
		{"a copy is unexpected once", nil, []results{{fixed + "}"}, {fixed + "}"}}, verify.Counts{Unexpected: 1}},
	} {
		testutil.Equal(t, c.name, check(t, c.jobs, c.attempts...).Counts, c.want)
	}
}

func TestANearMissIsPairedWithItsNearestPoint(t *testing.T) {
	at := func(tp, ep int) jobsplit.Job {
		return job(jobsplit.Single, matrix.SingleNode, func(j *jobsplit.Job) { j.Row.TP, j.Row.EP = tp, ep })
	}
	report := check(t, jobsplit.Jobs{at(2, 2), at(8, 8)}, []string{fixed + `,"tp":8,"ep":1}`, fixed + `,"tp":1,"ep":1,"hw":"a","image":"b"}`})
	testutil.Equal(t, "near", []int{report.Unexpected[0].Near, report.Unexpected[1].Near}, "[1 -1]")
	testutil.Equal(t, "differences", report.Unexpected[0].Differences, []verify.Difference{{Field: "ep", Planned: "8", Found: "1"}})
}

func TestOneWrongLabelIsFoundInManyAlikePoints(t *testing.T) {
	var jobs jobsplit.Jobs
	for tp := 600; tp > 0; tp-- {
		jobs = append(jobs, job(jobsplit.Single, matrix.SingleNode, func(j *jobsplit.Job) { j.Row.TP, j.Row.Precision = tp, "fp8" }))
	}
	results := testutil.Results(jobs, 0)
	for i := range results {
		results[i] = strings.Replace(results[i], `"fp8"`, `"fp4"`, 1)
	}
	report := check(t, jobs, results)
	testutil.Equal(t, "unexpected", len(report.Unexpected), len(jobs))
	for _, u := range report.Unexpected {
		testutil.Equal(t, "differences", u.Differences, []verify.Difference{{Field: "precision", Planned: "fp8", Found: "fp4"}})
	}
}

func TestRerunKeepsWhatAJobHad(t *testing.T) {
	const stored = `{"conc":[4,8,16],"decode":{"num-worker":0,"tp":1},"exp-name":"p_old_conc4","framework":"f","future":1,"image":"i","model":"m","model-prefix":"heron",` +
		`"precision":"x","prefill":{"num-worker":1,"tp":1},"runner":"r","scenario-type":"agentic-coding","priority":"1.000","queue-token":"t","run-eval":false}`
	jobs, err := verify.ReadJobs(testutil.Files{"plan": "[" + stored + "]"}.FS(), "plan")
	testutil.NoError(t, err)
	want := strings.NewReplacer("[4,8,16]", "[16]", `"priority":"1.000","queue-token":"t",`, "").Replace(stored)
	testutil.Equal(t, "jobs", testutil.JSON(t, rerun(t, check(t, jobs, []string{agentic + "}", agentic + `,"conc":4}`}))), "["+want+"]")

	canary := job(jobsplit.Canary, matrix.SingleNode)
	testutil.Equal(t, "a canary's bucket", rerun(t, check(t, jobsplit.Jobs{canary}))[0].Bucket, jobsplit.Single)
}

func TestMisuseIsAnError(t *testing.T) {
	failure := func(_ any, err error) string { return fmt.Sprint(err) }
	testutil.Contains(t, failure(verify.Check(nil, nil)), "Attempt is nil")
	testutil.Contains(t, failure(verify.Check(jobsplit.Jobs{{Bucket: jobsplit.Single}})), "invalid kind")
	testutil.Contains(t, failure(verify.Check(jobsplit.Jobs{job("", matrix.SingleNode)})), "Bucket")
	testutil.Contains(t, failure(verify.ReadJobs(nil, ""))+failure(verify.ReadAttempt(nil, "")), "is nil")
}

func runs(t *rapid.T) (jobsplit.Jobs, []string) {
	mode := jobsplit.Mode(rapid.IntRange(1, 4).Draw(t, "mode"))
	jobs, err := jobsplit.Split(testutil.Rows().Draw(t, "rows"), mode, testutil.AnyPolicies().Draw(t, "policy"))
	testutil.NoError(t, err)
	planned := rapid.Bool().Draw(t, "with fingerprints")
	for i := range jobs {
		jobs[i].Planned = planned
	}
	return jobs, testutil.Results(jobs, 0)
}

func TestOnlyACompleteSetOfResultsVerifies(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := runs(t)
		testutil.Equal(t, "counts", check(t, jobs, results).Counts, verify.Counts{Done: len(results)})
		for i := range results {
			testutil.Equal(t, "complete without "+results[i], check(t, jobs, slices.Delete(slices.Clone(results), i, i+1)).Complete(), false)
		}
	})
}

func TestARerunCompletesARun(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := runs(t)
		first := slices.DeleteFunc(results, func(string) bool { return rapid.Bool().Draw(t, "lost") })
		report := check(t, jobs, first)
		second := testutil.Results(rerun(t, report), 1)
		testutil.Equal(t, "points run again", len(second), len(report.Gaps))
		testutil.Equal(t, "complete", check(t, jobs, first, second).Complete(), true)
	})
}

func TestNeitherOrderNorCopiesChangeTheReport(t *testing.T) {
	testutil.Property(t, func(t *rapid.T) {
		jobs, results := runs(t)
		results = slices.DeleteFunc(results, func(string) bool { return rapid.IntRange(0, 3).Draw(t, "lost") == 0 })
		for i := range results {
			if rapid.IntRange(0, 3).Draw(t, "mislabelled") == 0 {
				results[i] = strings.Replace(results[i], "vllm", "other", 1)
			}
		}
		files := testutil.Files{"agg.json": testutil.Array(rapid.Permutation(results).Draw(t, "order")...)}
		for i, result := range rapid.Permutation(results).Draw(t, "copies") {
			files[fmt.Sprintf("copy/%d/agg.json", i)] = result
		}
		attempt, err := verify.ReadAttempt(files.FS(), ".")
		testutil.NoError(t, err)
		report, err := verify.Check(jobs, attempt, attempt)
		testutil.NoError(t, err)
		testutil.Equal(t, "report", testutil.JSON(t, report), testutil.JSON(t, check(t, jobs, results)))
	})
}

func rerun(t testutil.T, r *verify.Report) jobsplit.Jobs {
	jobs, err := r.Rerun()
	testutil.NoError(t, err)
	return jobs
}

func TestAReportFromJSONNeedsItsJobsToRerun(t *testing.T) {
	jobs := jobsplit.Jobs{job(jobsplit.Single, matrix.SingleNode)}
	var read verify.Report
	testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, check(t, jobs))), &read))
	for _, r := range []*verify.Report{nil, {}, &read} {
		_, err := r.Rerun()
		testutil.Contains(t, fmt.Sprint(err), "lacks the Jobs")
		testutil.Equal(t, "complete", r.Complete(), false)
	}
	read.Jobs = jobs
	testutil.Equal(t, "jobs", testutil.JSON(t, rerun(t, &read)), testutil.JSON(t, jobs))
}
