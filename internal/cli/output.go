package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/report"
)

type outputOptions struct {
	out         string
	canary      bool
	savePlan    string
	metadata    bool
	stepSummary bool
}

// outputFlags say how jobs are printed.
func (o *options) outputFlags() []flag {
	const formatHelp = "summary (default on a terminal), json (default elsewhere), " +
		"jobs, lines, markdown, github-output, shards"
	flags := []flag{
		o.formatFlag(formatHelp, "summary", "json", "jobs", "lines", "markdown", "github-output", "shards"),
		o.fullFlag(),
		valueFlag("--out", "DIR", &o.out, nonEmpty, "the folder for --format shards"),
		valueFlag("--save-plan", "FILE", &o.savePlan, nonEmpty, "also write the JSON here, for verify"),
		o.stepSummaryFlag(),
		switchFlag("--canary", &o.canary, "move one cheap benchmark to canary-config"),
		switchFlag("--priority", &o.priority, "add priorities; any of the next six flags does too"),
	}
	for _, f := range o.priorityFlags() {
		setValue := f.set
		f.set = func(values []string) error {
			o.priority = true
			return setValue(values)
		}
		flags = append(flags, f)
	}
	return append(flags, o.chdirFlag())
}

func (o *options) metadataFlag() flag {
	return switchFlag("--metadata", &o.metadata, "add a changelog-metadata line to github-output or shards")
}

// settleFormat chooses the format if no flag did.
func (inv *invocation) settleFormat() {
	switch {
	case inv.format != "":
	case inv.StdoutIsTerminal:
		inv.format = "summary"
	default:
		inv.format = "json"
	}
}

// openForJobs checks the output flags before any work is done, and opens the workspace.
func (inv *invocation) openForJobs() (*workspace, error) {
	inv.settleFormat()
	switch {
	case (inv.format == "shards") != (inv.out != ""):
		return nil, usagef("--format shards and --out DIR go together")
	case inv.metadata && inv.format != "github-output" && inv.format != "shards":
		return nil, usagef("--metadata needs --format github-output or shards")
	case inv.canary && inv.format == "json":
		return nil, usagef("--canary makes a bucket, and --format json has none; use jobs, github-output or shards")
	case isShardFile(filepath.Base(inv.savePlan)):
		return nil, usagef("--save-plan cannot take a name that --format shards uses; name the file plan.json")
	}
	return inv.open()
}

// openForStoredJobs is openForJobs for the jobs of a stored plan, whose JSON is
// always their buckets.
func (inv *invocation) openForStoredJobs() (*workspace, error) {
	inv.settleFormat()
	if inv.format == "json" {
		inv.format = "jobs"
	}
	return inv.openForJobs()
}

// A jobListing is jobs to print, with what the formats need from the plan or sweep
// that they came in.
type jobListing struct {
	jobs jobsplit.Jobs

	// marshal writes the JSON of the whole plan or sweep, with the given jobs in
	// place of its own. The paths are the places of the jobs in that JSON.
	marshal func(jobsplit.Jobs) ([]byte, error)
	paths   func() ([]string, error)

	// metadata is the JSON of a plan's changelog_metadata, or nil if there is none.
	metadata []byte

	summarize func(report.Printer, io.Writer) error
}

func (inv *invocation) printPlan(plan *sweepplan.Plan) ([]byte, error) {
	metadata, err := plan.MetadataJSON()
	if err != nil {
		return nil, err
	}
	return inv.printListing(jobListing{
		jobs: plan.Jobs,
		marshal: func(jobs jobsplit.Jobs) ([]byte, error) {
			copied := *plan
			copied.Jobs = jobs
			return copied.MarshalJSON()
		},
		paths:     func() ([]string, error) { return plan.JobPaths(), nil },
		metadata:  metadata,
		summarize: func(p report.Printer, w io.Writer) error { return p.Plan(w, plan) },
	})
}

func (inv *invocation) printSweep(sweep *sweepplan.Sweep) ([]byte, error) {
	return inv.printListing(jobListing{
		jobs: sweep.Jobs,
		marshal: func(jobs jobsplit.Jobs) ([]byte, error) {
			copied := *sweep
			copied.Jobs = jobs
			return copied.MarshalJSON()
		},
		paths:     sweep.JobPaths,
		summarize: func(p report.Printer, w io.Writer) error { return p.Sweep(w, sweep) },
	})
}

// printStoredJobs prints jobs that were read from JSON, after openForStoredJobs.
// The metadata is the changelog_metadata of that JSON, or nil if it has none.
func (inv *invocation) printStoredJobs(jobs jobsplit.Jobs, metadata []byte) ([]byte, error) {
	return inv.printListing(jobListing{
		jobs:      jobs,
		marshal:   func(jobs jobsplit.Jobs) ([]byte, error) { return inv.buckets(jobs).MarshalJSON() },
		metadata:  metadata,
		summarize: func(p report.Printer, w io.Writer) error { return p.Jobs(w, jobs) },
	})
}

// printListing returns the text for stdout, and writes the files that the flags ask for.
func (inv *invocation) printListing(listing jobListing) ([]byte, error) {
	// The step summary comes first, so that it shows the size of a sweep that is too large.
	if err := inv.appendStepSummary(listing.summarize); err != nil {
		return nil, err
	}
	var text []byte
	var shards []actions.Shard
	var err error
	switch inv.format {
	case "json":
		text, err = inv.formatJSON(listing)
	case "jobs", "github-output", "shards":
		text, shards, err = inv.formatBuckets(listing.jobs)
	default:
		text, err = inv.formatForPeople(listing)
	}
	if err != nil {
		return nil, err
	}

	var files outputFiles
	if inv.format == "shards" {
		files.shards = append(shards, actions.Shard{Name: actions.IndexName, Data: text})
	}
	if inv.metadata {
		text, err = withMetadata(text, listing.metadata)
		if err != nil {
			return nil, err
		}
	}
	if inv.savePlan != "" {
		saved, err := listing.marshal(listing.jobs.WithConfigKeys())
		if err != nil {
			return nil, err
		}
		files.plan = append(saved, '\n')
	}
	if err := inv.writeOutputFiles(files); err != nil {
		return nil, err
	}
	return text, nil
}

func (inv *invocation) formatJSON(listing jobListing) ([]byte, error) {
	jobs := listing.jobs
	if inv.priority {
		policy, run, err := inv.readPolicy()
		if err != nil {
			return nil, err
		}
		paths, err := listing.paths()
		if err != nil {
			return nil, err
		}
		jobs, err = policy.AnnotateJobs(jobs, paths, run)
		if err != nil {
			return nil, err
		}
	}
	text, err := listing.marshal(jobs)
	return append(text, '\n'), err
}

// formatBuckets returns the text for stdout, and for --format shards the shards.
func (inv *invocation) formatBuckets(jobs jobsplit.Jobs) ([]byte, []actions.Shard, error) {
	buckets, err := inv.withPriorities(inv.buckets(jobs))
	if err != nil {
		return nil, nil, err
	}
	switch inv.format {
	case "shards":
		shards, index, err := actions.ShardsOf(buckets)
		return index, shards, err
	case "github-output":
		lines, err := actions.OutputsOf(buckets)
		return lines, nil, err
	}
	text, err := buckets.MarshalJSON()
	return append(text, '\n'), nil, err
}

// formatForPeople returns a summary, Markdown or lines. These show no priorities,
// but a bad policy fails them as it would fail the run that they preview.
func (inv *invocation) formatForPeople(listing jobListing) ([]byte, error) {
	if _, err := inv.withPriorities(nil); err != nil {
		return nil, err
	}
	if inv.format != "lines" {
		var out bytes.Buffer
		err := listing.summarize(inv.printer(), &out)
		return out.Bytes(), err
	}
	jobs := listing.jobs
	if inv.canary {
		buckets := inv.buckets(jobs)
		jobs = nil
		for _, bucket := range jobsplit.CanaryAndAllBuckets() {
			jobs = append(jobs, buckets[bucket]...)
		}
	}
	return []byte(jobs.String()), nil
}

// buckets sorts jobs into their buckets, with a canary if the flag asks for one.
func (inv *invocation) buckets(jobs jobsplit.Jobs) jobsplit.Buckets {
	if inv.canary {
		return jobs.Buckets().WithCanary()
	}
	return jobs.Buckets()
}

// withMetadata returns the lines of outputs, and one more for the plan's changelog_metadata.
func withMetadata(lines, metadata []byte) ([]byte, error) {
	if metadata == nil {
		message := "the stored jobs have no changelog_metadata, which only the JSON of a plan holds"
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.MissingField, message, "leave out --metadata")}
	}
	lines = slices.Concat(lines, []byte("changelog-metadata="), metadata, []byte("\n"))
	if len(lines) > actions.MaxOutput {
		const format = "with the changelog's metadata, the outputs pass the %s characters of a GitHub job"
		message := fmt.Sprintf(format, english.Number(actions.MaxOutput))
		hint := "use --format shards, or read the metadata from the file of --save-plan"
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, message, hint)}
	}
	return lines, nil
}
