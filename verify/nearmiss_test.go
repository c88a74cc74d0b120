package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

func withTP(tp int) func(*jobsplit.Job) {
	return func(job *jobsplit.Job) { job.Row.TP = tp }
}

func TestNearMisses(t *testing.T) {
	type nearMiss struct {
		Near        int
		Fields      []string
		Mislabelled bool
	}
	const wrongLabels = `"framework":"a","precision":"b","spec_decoding":"c","isl":1`
	tests := []struct {
		name    string
		jobs    jobsplit.Jobs
		results []string
		want    []nearMiss
	}{
		{
			name:    "the nearest point is chosen",
			jobs:    jobsplit.Jobs{benchmarkJob(withTP(2)), benchmarkJob(withTP(8))},
			results: []string{fixedResult(`"tp":8,"ep":2`)},
			want:    []nearMiss{{Near: 1, Fields: []string{"ep"}, Mislabelled: true}},
		},
		{
			name:    "a point goes only to its nearest result",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"tp":1,"ep":2`), fixedResult(`"tp":2`)},
			want:    []nearMiss{{Near: -1}, {Near: 0, Fields: []string{"tp"}, Mislabelled: true}},
		},
		{
			name:    "three differences are near",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"tp":1,"pp":2,"ep":2`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"tp", "pp", "ep"}, Mislabelled: true}},
		},
		{
			name:    "four are not",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(wrongLabels)},
			want:    []nearMiss{{Near: -1}},
		},
		{
			name:    "a fingerprint finds its point however many labels are wrong",
			jobs:    jobsplit.Jobs{benchmarkJob(), benchmarkJob(withFingerprint("f"))},
			results: []string{fixedResult(wrongLabels, `"tp":1,"recipe_fingerprint":"f"`)},
			want: []nearMiss{
				{Near: 1, Fields: []string{"framework", "precision", "spec_decoding", "isl"}, Mislabelled: true},
			},
		},
		{
			name:    "a point that failed is near to nothing",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"tput_per_gpu":0`), fixedResult(`"tp":1`)},
			want:    []nearMiss{{Near: -1}},
		},
		{
			name:    "another image is no wrong label",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"image":"old","tp":1`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"image", "tp"}}},
		},
		{
			name:    "nor is another fingerprint",
			jobs:    jobsplit.Jobs{benchmarkJob(withFingerprint("f"))},
			results: []string{fixedResult(`"recipe_fingerprint":"g"`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"recipe_fingerprint"}}},
		},
		{
			name:    "a fingerprint that only the job has is no difference",
			jobs:    jobsplit.Jobs{benchmarkJob(withFingerprint("f"))},
			results: []string{fixedResult(`"tp":1`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"tp"}, Mislabelled: true}},
		},
		{
			name:    "nor is one that only the result has",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"tp":1,"recipe_fingerprint":"f"`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"tp"}, Mislabelled: true}},
		},
		{
			name:    "another concurrency is no wrong label",
			jobs:    jobsplit.Jobs{benchmarkJob()},
			results: []string{fixedResult(`"hw":"cluster:east","conc":16`)},
			want:    []nearMiss{{Near: 0, Fields: []string{"conc"}}},
		},
		{
			name:    "the standard eval is near to a suite",
			jobs:    jobsplit.Jobs{evalJob(func(j *jobsplit.Job) { j.Suite.Name = "tools" })},
			results: []string{evalResult()},
			want:    []nearMiss{{Near: 0, Fields: []string{"eval_suite"}, Mislabelled: true}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []nearMiss
			for _, u := range checkResults(t, test.jobs, test.results).Unexpected {
				miss := nearMiss{Near: u.Near, Mislabelled: u.Mislabelled()}
				for _, d := range u.Differences {
					miss.Fields = append(miss.Fields, d.Field)
				}
				got = append(got, miss)
			}
			expect(t, test.want, got)
		})
	}
}

func TestOneWrongLabelIsFoundAmongManyAlikePoints(t *testing.T) {
	var jobs jobsplit.Jobs
	for tp := 600; tp > 0; tp-- {
		jobs = append(jobs, benchmarkJob(withTP(tp)))
	}
	results := testutil.Results(jobs, 0)
	for i := range results {
		results[i] = strings.Replace(results[i], `"fp8"`, `"fp4"`, 1)
	}
	report := checkResults(t, jobs, results)
	expect(t, len(jobs), len(report.Unexpected))
	for _, u := range report.Unexpected {
		expect(t, []verify.Difference{{Field: "precision", Planned: "fp8", Found: "fp4"}}, u.Differences)
	}
}

func TestUnexpectedResultsAreListedByValue(t *testing.T) {
	results := []string{fixedResult(`"conc":16,"hw":"B"`), fixedResult(`"hw":"B"`), evalResult(`"hw":"c"`)}
	var got []map[string]string
	for _, u := range checkResults(t, nil, results).Unexpected {
		got = append(got, u.Fields)
	}
	want := []map[string]string{
		{"model_prefix": "heron", "hw": "c", "conc": "8", "eval_suite": "gsm8k"},
		{"model_prefix": "heron", "hw": "b", "conc": "8"},
		{"model_prefix": "heron", "hw": "b", "conc": "16"},
	}
	expect(t, want, got)
}

func TestHowANumberOfAResultIsSpelt(t *testing.T) {
	tests := []struct {
		name   string
		number string
		want   string
	}{
		{name: "a whole number has no exponent", number: "1e6", want: "1000000"},
		{name: "a fraction is kept", number: "0.50", want: "0.5"},
		{name: "the greatest exact integer is in full", number: "9007199254740991", want: "9007199254740991"},
		{name: "a greater one is not", number: "9007199254740992", want: "9.007199254740992e+15"},
		{name: "nor is one far below 0", number: "-1e300", want: "-1e+300"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkResults(t, nil, []string{fixedResult(`"tp":` + test.number)})
			expect(t, test.want, report.Unexpected[0].Fields["tp"])
		})
	}
}

func TestPastTheLimitUnexpectedResultsAreOnlyCounted(t *testing.T) {
	var results []string
	for i := range limit.Unexpected + 2 {
		results = append(results, evalResult(fmt.Sprintf(`"source":"%d/r.json"`, i)))
	}
	report := checkResults(t, jobsplit.Jobs{benchmarkJob()}, results)
	expect(t, limit.Unexpected+2, report.Counts.Unexpected)
	expect(t, limit.Unexpected+1, len(report.Unexpected))
	expect(t, diag.Limit, report.Warnings[0].Code)
}
