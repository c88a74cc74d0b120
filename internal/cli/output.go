package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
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
	flags := []flag{
		o.formatFlag("summary (default on a terminal), json (default elsewhere), jobs, markdown, github-output, shards",
			"summary", "json", "jobs", "markdown", "github-output", "shards"),
		o.fullFlag(),
		valueFlag("--out", "DIR", &o.out, nonEmpty, "the folder for --format shards"),
		valueFlag("--save-plan", "FILE", &o.savePlan, nonEmpty, "also write the JSON here, for verify"),
		switchFlag("--canary", &o.canary, "move one cheap benchmark to canary-config"),
		switchFlag("--priority", &o.priority, "add priorities; any of the next six flags does too"),
	}
	for _, f := range o.priorityFlags() {
		set := f.set
		f.set = func(values []string) error { o.priority = true; return set(values) }
		flags = append(flags, f)
	}
	return append(flags, o.chdirFlag())
}

func (inv *invocation) settleFormat() {
	if inv.format == "" && inv.StdoutIsTerminal {
		inv.format = "summary"
	} else if inv.format == "" {
		inv.format = "json"
	}
}

// openForJobs settles the output flags before any work is done.
func (inv *invocation) openForJobs() (*workspace, error) {
	switch inv.settleFormat(); {
	case (inv.format == "shards") != (inv.out != ""):
		return nil, usagef("--format shards and --out DIR go together")
	case inv.metadata && inv.format != "github-output" && inv.format != "shards":
		return nil, usagef("--metadata needs --format github-output or shards")
	case inv.canary && inv.format == "json":
		return nil, usagef("--canary makes a bucket, and --format json has none; use --format jobs, github-output or shards")
	}
	return inv.open()
}

// printJobs returns jobs in the chosen format. The result is what they came in,
// or nil if that is just their buckets.
func (inv *invocation) printJobs(result json.Marshaler, jobs jobsplit.Jobs, summary func() ([]byte, error)) ([]byte, error) {
	text := []byte("[]") // a summary shows no priorities, but a bad policy still fails it
	var err error
	switch inv.format {
	case "json":
		text, err = result.MarshalJSON()
	case "jobs", "github-output", "shards":
		text, err = inv.bucketsJSON(jobs)
	}
	if err == nil && inv.priority {
		text, err = inv.prioritize("the jobs", text)
	}
	if err != nil {
		return nil, err
	}
	var shards []actions.Shard
	switch inv.format {
	case "summary", "markdown":
		text, err = summary()
	case "github-output":
		text, err = actions.Outputs(text)
	case "shards":
		shards, text, err = actions.Shards(text)
	default:
		text = append(text, '\n')
	}
	if inv.metadata && result == nil {
		return nil, usagef("--metadata needs a plan")
	}
	if err == nil && inv.metadata {
		text, err = withMetadata(text, result)
	}
	if err == nil && inv.savePlan != "" {
		err = inv.save(result, jobs)
	}
	if err == nil && inv.format == "shards" {
		err = replaceShards(disk.Resolve(inv.workspace.dir, inv.out), shards)
	}
	return text, err
}

func (inv *invocation) bucketsJSON(jobs jobsplit.Jobs) ([]byte, error) {
	if inv.canary {
		return json.Marshal(jobs.Buckets().WithCanary())
	}
	return json.Marshal(jobs.Buckets())
}

func (inv *invocation) save(result json.Marshaler, jobs jobsplit.Jobs) error {
	write := func() ([]byte, error) { return inv.bucketsJSON(jobs) }
	if result != nil {
		write = result.MarshalJSON
	}
	text, err := write()
	if err != nil {
		return err
	}
	root, name := inv.workspace.root, inv.workspace.name(inv.savePlan)
	os.MkdirAll(filepath.Dir(disk.Resolve(root, name)), 0o777) // if it fails, so does the write
	return replace(root, name, append(text, '\n'))
}

// withMetadata adds a plan's changelog_metadata to the lines of outputs.
func withMetadata(lines []byte, plan json.Marshaler) ([]byte, error) {
	text, err := plan.MarshalJSON()
	if err != nil {
		return nil, err
	}
	o, err := canonjson.SkimAs[canonjson.Object](string(text))
	if err != nil {
		return nil, err
	}
	if lines = fmt.Appendf(lines, "changelog-metadata=%s\n", canonjson.Text(o.Get("changelog_metadata"))); len(lines) > actions.MaxOutput {
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Limit, "with the changelog's metadata, the outputs pass the "+english.Number(actions.MaxOutput)+" characters of a GitHub job",
			"use --format shards, or read the metadata from the file of --save-plan")}
	}
	return lines, nil
}

func (o *options) metadataFlag() flag {
	return switchFlag("--metadata", &o.metadata, "add a changelog-metadata line to github-output or shards")
}

func (inv *invocation) openForStoredJobs() (*workspace, error) {
	inv.settleFormat()
	if inv.format == "json" {
		inv.format = "jobs"
	}
	return inv.openForJobs()
}

func (inv *invocation) printPlan(plan *sweepplan.Plan) ([]byte, error) {
	return inv.printJobs(plan, plan.Jobs, func() ([]byte, error) { return printed(inv.printer().Plan, plan) })
}

func (inv *invocation) printSweep(sweep *sweepplan.Sweep) ([]byte, error) {
	return inv.printJobs(sweep, sweep.Jobs, func() ([]byte, error) { return printed(inv.printer().Sweep, sweep) })
}

func (inv *invocation) printStoredJobs(jobs jobsplit.Jobs, plan *sweepplan.Plan) ([]byte, error) {
	text, err := inv.printJobs(nil, jobs, func() ([]byte, error) { return printed(inv.printer().Jobs, jobs) })
	return text, err
}

func cannotWrite(what string, cause error) diag.List {
	message := fmt.Sprintf("cannot write %s: %v", what, cause)
	hint := "check the path, its permissions and the free space"
	return diag.List{diag.NewError(diag.Pos{}, diag.Unwritable, message, hint).WithCause(cause)}
}
