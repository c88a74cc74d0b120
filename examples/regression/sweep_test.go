// This file pins the jobs of a project's full sweep. To use it, copy it to your
// module, set projectDir, write your own rules, and record the jobs once:
//
//	go test -update
//
// From then on, an edit that adds, drops or alters a job fails the test with the
// lines of those jobs. If the edit was meant, record the jobs again.
package regression_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/rule"
)

var projectDir = flag.String("project", "../project", "the folder that holds configs/")

func openProject(t *testing.T) *sweepplan.Project {
	t.Helper()
	project, err := sweepplan.Open(os.DirFS(*projectDir))
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// fullSweep returns the jobs of every config.
func fullSweep(t *testing.T, mode jobsplit.Mode) jobsplit.Jobs {
	t.Helper()
	sweep, err := openProject(t).Sweep(matrix.Selection{}, mode)
	if err != nil {
		t.Fatal(err)
	}
	return sweep.Jobs
}

func TestTheSweepIsAsRecorded(t *testing.T) {
	lines := fullSweep(t, jobsplit.Default).String()
	goldie.New(t).Assert(t, "sweep", []byte(lines))
}

func TestOurRules(t *testing.T) {
	tests := []struct {
		name  string
		about rule.Patterns // nil for every job
		holds func(job jobsplit.Job) bool
	}{{
		name:  "a single-node job takes at most 8 GPUs",
		about: rule.Patterns{rule.MultiNode: {"false"}},
		holds: func(job jobsplit.Job) bool { return job.Row.GPUs() <= 8 },
	}, {
		name:  "1k1k is never evaluated",
		about: rule.Patterns{rule.SeqLen: {"1k1k"}},
		holds: func(job jobsplit.Job) bool { return !job.Bucket.IsEval() },
	}, {
		name:  "no eval of 8k1k runs below concurrency 16",
		about: rule.Patterns{rule.SeqLen: {"8k1k"}},
		holds: func(job jobsplit.Job) bool { return !job.Bucket.IsEval() || slices.Min(job.Concurrencies()) >= 16 },
	}, {
		name:  "no image has the tag latest",
		holds: func(job jobsplit.Job) bool { return !strings.HasSuffix(job.Row.Image, ":latest") },
	}}
	jobs := fullSweep(t, jobsplit.Default)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checked := 0
			for _, job := range jobs {
				if !(rule.Match{Where: test.about}).Matches(job.Row) {
					continue
				}
				checked++
				if !test.holds(job) {
					t.Errorf("not true of %v", job)
				}
			}
			if checked == 0 {
				t.Error("the rule is about no job")
			}
		})
	}
}

func TestEvalsCostNoBenchmark(t *testing.T) {
	withoutEvals := fullSweep(t, jobsplit.NoEvals)
	withEvals := fullSweep(t, jobsplit.Default)
	added, dropped := jobsplit.Compare(withoutEvals, withEvals.Benchmarks())
	if len(dropped) > 0 {
		t.Errorf("the default mode drops these benchmarks:\n%v", dropped)
	}
	if len(added) > 0 {
		t.Errorf("the default mode adds these benchmarks:\n%v", added)
	}
}

func TestEvalsOnlyStartsNoBenchmark(t *testing.T) {
	if benchmarks := fullSweep(t, jobsplit.EvalsOnly).Benchmarks(); len(benchmarks) > 0 {
		t.Errorf("evals-only starts these benchmarks:\n%v", benchmarks)
	}
}
