package cli

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/report"
)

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
	case inv.canary && inv.format == "json":
		return nil, usagef("--canary makes a bucket, and --format json has none; use --format jobs, github-output or shards")
	}
	return inv.open()
}

// printJobs returns a sweep or plan in the chosen format.
func (inv *invocation) printJobs(result json.Marshaler, jobs jobsplit.Jobs, summary func() ([]byte, error)) ([]byte, error) {
	buckets := func() jobsplit.Buckets {
		if inv.canary {
			return jobs.Buckets().WithCanary()
		}
		return jobs.Buckets()
	}
	text := []byte("[]") // a summary shows no priorities, but a bad policy still fails it
	var err error
	switch inv.format {
	case "json":
		text, err = result.MarshalJSON()
	case "jobs", "github-output", "shards":
		text, err = json.Marshal(buckets())
	}
	if err == nil && inv.priority {
		text, err = inv.prioritize("the jobs", text)
	}
	if err != nil {
		return nil, err
	}
	switch inv.format {
	case "summary", "markdown":
		return summary()
	case "github-output":
		return actions.Outputs(text)
	case "shards":
		shards, index, err := actions.Shards(text)
		if err != nil {
			return nil, err
		}
		return index, replaceShards(disk.Resolve(inv.workspace.dir, inv.out), shards)
	}
	return append(text, '\n'), nil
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
