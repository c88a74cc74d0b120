package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/report"
)

// printer returns the printer of reports that the flags ask for.
func (inv *invocation) printer() report.Printer {
	p := report.Printer{Full: inv.full, Canary: inv.canary, Color: inv.colors(inv.StdoutIsTerminal)}
	switch inv.format {
	case "markdown":
		p.Format = report.Markdown
	case "github":
		p.Format = report.Annotations
	}
	if w := inv.workspace; w != nil {
		p.Files = w.files
		p.Path = w.display
		if p.Format != report.Text {
			p.Path = w.inRepository // GitHub shows the other formats.
		}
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

// logSafeJSON returns JSON of the same value, in which no text can act as a command
// in a GitHub Actions log.
func logSafeJSON(text []byte) []byte {
	command := []byte("##[")
	if !bytes.Contains(text, command) {
		return text // ReplaceAll would copy it, and it can be large.
	}
	return bytes.ReplaceAll(text, command, []byte(`##\u005b`))
}

const stepSummaryVariable = "GITHUB_STEP_SUMMARY"

func (o *options) stepSummaryFlag() flag {
	return switchFlag("--step-summary", &o.stepSummary, "also add the Markdown report to $"+stepSummaryVariable)
}

// appendStepSummary adds a report to GitHub's step summary, if the flag asks for
// that. One run then gives both, and a launcher's command need not start again.
func (inv *invocation) appendStepSummary(print func(report.Printer, io.Writer) error) error {
	if !inv.stepSummary {
		return nil
	}
	path, _ := inv.LookupEnv(stepSummaryVariable)
	if path == "" {
		return usagef("--step-summary needs the variable %s, which GitHub Actions sets", stepSummaryVariable)
	}
	p := inv.printer()
	p.Format = report.Markdown
	p.Path = inv.workspace.inRepository
	var markdown bytes.Buffer
	if err := print(p, &markdown); err != nil {
		return err
	}
	path = disk.Resolve(inv.Dir, path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = file.Write(markdown.Bytes())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return cannotWrite("the step summary", err)
	}
	return nil
}
