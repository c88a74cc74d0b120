package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/report"
	"github.com/sweepplan/sweepplan/rule"
	"github.com/sweepplan/sweepplan/verify"
)

// numbered returns a list of that many values, each made from a name of its own.
func numbered[T any](count int, value func(name string) T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = value(fmt.Sprint("n", i))
	}
	return values
}

func itself(name string) string { return name }

func benchmarkOf(config string) jobsplit.Job {
	job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 4, 8), Bucket: jobsplit.Single}
	job.Row.Config = config
	return job
}

// planOfEntries returns a plan with an entry for each list of jobs.
func planOfEntries(jobsOfEntries ...jobsplit.Jobs) *sweepplan.Plan {
	plan := &sweepplan.Plan{}
	for _, jobs := range jobsOfEntries {
		entry := changelog.Entry{ConfigKeys: []string{"*"}}
		plan.Entries = append(plan.Entries, sweepplan.PlannedEntry{Entry: entry, Jobs: jobs})
		plan.Jobs = append(plan.Jobs, jobs...)
	}
	return plan
}

// A cutCase is a list that a report shows whole up to some length.
type cutCase struct {
	name    string
	format  report.Format
	longest int    // that is not cut
	rest    string // what stands for the rest of a list that is one longer
	print   func(p report.Printer, length int) string
}

// checkCuts holds that a report names --full exactly when it leaves something out.
func checkCuts(t *testing.T, tests []cutCase) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			usual := report.Printer{Format: test.format}
			full := report.Printer{Format: test.format, Full: true}
			testutil.Same(t, "the longest list", test.print(usual, test.longest), test.print(full, test.longest))
			testutil.Contains(t, test.print(usual, test.longest+1), test.rest, "--full")
			if text := test.print(full, test.longest+1); strings.Contains(text, "--full") {
				t.Errorf("the full text is cut:\n%s", text)
			}
		})
	}
}

func TestASummarySaysWhenItIsCut(t *testing.T) {
	onRunner := func(name string) jobsplit.Job {
		job := benchmarkOf("heron")
		job.Row.Runner = name
		return job
	}
	oneJob := func(name string) jobsplit.Jobs { return jobsplit.Jobs{benchmarkOf(name)} }
	byFilter := func(name string) sweepplan.Omission {
		return sweepplan.Omission{Config: "heron", Cause: sweepplan.Filtered, Filter: name}
	}
	trimmed := func(name string) sweepplan.Omission {
		return sweepplan.Omission{Config: name, Cause: sweepplan.Trimmed}
	}
	withEntry := func(p report.Printer, entry changelog.Entry) string {
		plan := planOfEntries(oneJob("heron"))
		plan.Entries[0].Entry = entry
		return printed(t, p.Plan, plan)
	}
	checkCuts(t, []cutCase{{
		name:    "configs",
		longest: 13,
		rest:    "and 2 more configs",
		print:   func(p report.Printer, n int) string { return printed(t, p.Jobs, numbered(n, benchmarkOf)) },
	}, {
		name:    "runners",
		longest: 7,
		rest:    "and 2 more runners",
		print:   func(p report.Printer, n int) string { return printed(t, p.Jobs, numbered(n, onRunner)) },
	}, {
		name:    "costs",
		longest: 6,
		rest:    "and 2 more configs",
		print: func(p report.Printer, n int) string {
			sweep := &sweepplan.Sweep{Jobs: numbered(n, benchmarkOf), Minutes: []rule.Minutes{{Benchmark: 60}}}
			return printed(t, p.Sweep, sweep)
		},
	}, {
		name:    "entries",
		longest: 7,
		rest:    "and 2 more entries",
		print: func(p report.Printer, n int) string {
			return printed(t, p.Plan, planOfEntries(numbered(n, oneJob)...))
		},
	}, {
		name:    "configs of one entry among three",
		longest: 5,
		rest:    "and 2 more configs",
		print: func(p report.Printer, n int) string {
			return printed(t, p.Plan, planOfEntries(numbered(n, benchmarkOf), oneJob("a"), oneJob("b")))
		},
	}, {
		name:    "reasons for leaving out",
		longest: 7,
		rest:    "and 2 other reasons",
		print: func(p report.Printer, n int) string {
			return printed(t, p.Sweep, &sweepplan.Sweep{Omitted: numbered(n, byFilter)})
		},
	}, {
		name:    "configs of one reason",
		longest: 1,
		rest:    "of n0 and 1 other config",
		print: func(p report.Printer, n int) string {
			return printed(t, p.Sweep, &sweepplan.Sweep{Omitted: numbered(n, trimmed)})
		},
	}, {
		name:    "warnings",
		format:  report.Markdown,
		longest: 1024,
		rest:    "- and 1 more finding",
		print: func(p report.Printer, n int) string {
			warning := func(string) diag.Diagnostic { return diag.NewWarning(diag.Pos{}, diag.NoJobs, "x", "") }
			return printed(t, p.Sweep, &sweepplan.Sweep{Warnings: numbered(n, warning)})
		},
	}, {
		name:    "keys of an entry",
		format:  report.Markdown,
		longest: 9,
		rest:    "and 2 more patterns",
		print: func(p report.Printer, n int) string {
			return withEntry(p, changelog.Entry{ConfigKeys: numbered(n, itself)})
		},
	}, {
		name:    "lines of a description",
		format:  report.Markdown,
		longest: 9,
		rest:    "and 2 more lines",
		print: func(p report.Printer, n int) string {
			return withEntry(p, changelog.Entry{Description: numbered(n, itself)})
		},
	}, {
		name:    "letters of a description",
		format:  report.Markdown,
		longest: 1024,
		rest:    "x…`",
		print: func(p report.Printer, n int) string {
			return withEntry(p, changelog.Entry{Description: []string{strings.Repeat("x", n)}})
		},
	}, {
		name:    "concurrencies",
		format:  report.Markdown,
		longest: 1024,
		rest:    "1024 and 1 more |",
		print: func(p report.Printer, n int) string {
			job := jobsplit.Job{Row: testutil.Row(matrix.MultiNode, 4), Bucket: jobsplit.Multi}
			for conc := range n {
				job.Row.Conc = append(job.Row.Conc, conc+1)
			}
			return printed(t, p.Plan, planOfEntries(jobsplit.Jobs{job}))
		},
	}})
}

func TestADiffSaysWhenItIsCut(t *testing.T) {
	input := func(name string) sweepplan.InputDiff {
		return sweepplan.InputDiff{File: name, Configs: []string{"heron"}}
	}
	obstacle := func(name string) diag.Diagnostic { return diag.Diagnostic{Message: name} }
	usedBy := func(p report.Printer, n int) string {
		inputs := []sweepplan.InputDiff{{File: "run.sh", Configs: numbered(n, itself)}}
		return printed(t, p.Diff, &sweepplan.Diff{Inputs: inputs})
	}
	evals := func(p report.Printer, n int) string {
		setup := sweepplan.SetupEvals{Row: testutil.Row(matrix.SingleNode, 4, 8), Conc: []int{8}}
		config := sweepplan.ConfigEvalDiff{Lost: slices.Repeat([]sweepplan.SetupEvals{setup}, n)}
		lost := &sweepplan.EvalDiff{Configs: []sweepplan.ConfigEvalDiff{config}}
		return printed(t, p.Diff, &sweepplan.Diff{Evals: lost})
	}
	checkCuts(t, []cutCase{
		{name: "configs of an input", longest: 3, rest: "n0 and 3 other configs", print: usedBy},
		{name: "in Markdown", format: report.Markdown, longest: 256, rest: "and 256 other configs", print: usedBy},
		{
			name:    "inputs",
			longest: 21,
			rest:    "and 2 more files",
			print: func(p report.Printer, n int) string {
				return printed(t, p.Diff, &sweepplan.Diff{Inputs: numbered(n, input)})
			},
		},
		{
			name:    "inputs beside an obstacle that is not cut",
			longest: 21,
			rest:    "and 2 more files",
			print: func(p report.Printer, n int) string {
				return printed(t, p.Diff, &sweepplan.Diff{Inputs: numbered(n, input), Obstacles: numbered(1, obstacle)})
			},
		},
		{name: "evals", longest: 21, rest: "and 2 more setups", print: evals},
		{
			name:    "configs in Markdown",
			format:  report.Markdown,
			longest: 1024,
			rest:    "- and 1 more config",
			print: func(p report.Printer, n int) string {
				config := func(name string) sweepplan.ConfigDiff {
					return sweepplan.ConfigDiff{Config: name, InHead: true}
				}
				return printed(t, p.Diff, &sweepplan.Diff{Configs: numbered(n, config)})
			},
		},
		{
			name:    "obstacles",
			longest: 6,
			rest:    "and 2 more reasons",
			print: func(p report.Printer, n int) string {
				return printed(t, p.Diff, &sweepplan.Diff{Obstacles: numbered(n, obstacle)})
			},
		},
	})
}

func TestAVerificationSaysWhenItIsCut(t *testing.T) {
	gapOf := func(config string) verify.Gap {
		row := testutil.Row(matrix.SingleNode, 4, 8)
		return verify.Gap{Config: config, Bucket: jobsplit.Single, Row: row, Conc: 8, Status: verify.Failed}
	}
	ofSuite := func(name string) verify.Gap {
		gap := gapOf("heron")
		gap.Suite = name
		return gap
	}
	stray := func(name string) verify.Unexpected { return verify.Unexpected{File: name, Near: -1} }
	withGaps := func(p report.Printer, gaps ...verify.Gap) string {
		return verificationOf(t, p, &verify.Report{Gaps: gaps, Counts: verify.Counts{Failed: len(gaps)}})
	}
	concs := func(p report.Printer, n int) string {
		return withGaps(p, numbered(n, func(string) verify.Gap { return gapOf("heron") })...)
	}
	strays := func(p report.Printer, n int) string {
		return verificationOf(t, p, &verify.Report{Unexpected: numbered(n, stray)})
	}
	checkCuts(t, []cutCase{
		{name: "concurrencies", longest: 17, rest: "and 2 more points", print: concs},
		{name: "in Markdown", format: report.Markdown, longest: 129, rest: "and 2 more points", print: concs},
		{
			name:    "configs",
			longest: 9,
			rest:    "n7 has 1 point failed: benchmark cluster:east 8k1k tp4 at 8\n  - and 2 more configs",
			print:   func(p report.Printer, n int) string { return withGaps(p, numbered(n, gapOf)...) },
		},
		{
			name:    "unexpected results in Markdown",
			format:  report.Markdown,
			longest: 513,
			rest:    "and 2 more results",
			print:   strays,
		},
		{
			name:    "configs, before a section that is not cut",
			longest: 9,
			rest:    "and 2 more configs",
			print: func(p report.Printer, n int) string {
				return verificationOf(t, p, &verify.Report{Gaps: numbered(n, gapOf), Unexpected: numbered(1, stray)})
			},
		},
		{
			name:    "causes",
			longest: 13,
			rest:    "and 2 more causes",
			print: func(p report.Printer, n int) string {
				nearMiss := func(field string) verify.Unexpected {
					return verify.Unexpected{Differences: []verify.Difference{{Field: field}}}
				}
				return verificationOf(t, p, &verify.Report{Unexpected: numbered(n, nearMiss)})
			},
		},
		{
			name:    "setups",
			longest: 4,
			rest:    "2 more setups",
			print:   func(p report.Printer, n int) string { return withGaps(p, numbered(n, ofSuite)...) },
		},
		{
			name:    "reasons",
			longest: 3,
			rest:    "(n0; n1; and 2",
			print: func(p report.Printer, n int) string {
				gap := gapOf("h")
				gap.Reasons = numbered(n, itself)
				return withGaps(p, gap)
			},
		},
		{
			name:    "files",
			longest: 2,
			rest:    "(see n0, and 2",
			print: func(p report.Printer, n int) string {
				gap := gapOf("h")
				gap.Files = numbered(n, itself)
				return withGaps(p, gap)
			},
		},
		{
			name:    "unexpected results",
			longest: 5,
			rest:    "and 2 more results",
			print:   strays,
		},
	})
}
