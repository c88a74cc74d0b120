package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/report"
)

type outputOptions struct {
	out      string
	canary   bool
	savePlan string
	metadata bool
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

// printer returns the printer of reports that the flags ask for.
func (inv *invocation) printer() report.Printer {
	p := report.Printer{Full: inv.full, Canary: inv.canary, Color: inv.colors(inv.StdoutIsTerminal)}
	if w := inv.workspace; w != nil {
		p.Files, p.Path = w.files, w.display
	}
	switch inv.format {
	case "markdown":
		p.Format = report.Markdown
	case "github":
		p.Format = report.Annotations
	}
	return p
}

// printed returns what a method of a printer writes of v.
func printed[T any](print func(io.Writer, T) error, v T) ([]byte, error) {
	var out bytes.Buffer
	err := print(&out, v)
	return out.Bytes(), err
}

// marshal writes indented JSON in plain ASCII, which is safe on any terminal.
func marshal(v any) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	value, err := canonjson.Parse(text)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = json.Indent(&out, append(value.Append(nil), '\n'), "", "  ")
	return out.Bytes(), err
}
