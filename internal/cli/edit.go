package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/entryschema"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/matrix"
)

// editOptions are the flags of new and fix.
type editOptions struct {
	entry  changelog.Entry
	amend  bool
	dryRun bool

	// scenarioLists has the values of each --scenario-type. Keys may follow the names.
	scenarioLists [][]string
}

func newCommand() command {
	return command{
		name:     "new",
		operands: "-m TEXT [KEY...]",
		summary:  "Append a changelog entry, by default for the altered configs",
		examples: `sweepplan new -m 'Bump the image to v1.5'
sweepplan new -m 'Rerun evals' --evals-only --pr-number 12 'heron-*'
sweepplan new -m 'Drop the H100 configs' --retired
sweepplan new --amend --append-only`,
		flags: (*options).newFlags,
		run:   (*invocation).runNew,
	}
}

func fixCommand() command {
	return command{
		name:     "fix",
		summary:  "Put the new changelog entries last, in the strict style",
		examples: `sweepplan fix --pr-number 12`,
		flags:    (*options).fixFlags,
		run:      (*invocation).runFix,
	}
}

// editFlags returns a command's own flags, and those for editing a change whose
// head is the working tree.
func (o *options) editFlags(own ...flag) []flag {
	shared := []flag{
		valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request that new entries link to"),
		switchFlag("--dry-run", &o.dryRun, "print the new changelog, and write nothing"),
	}
	change := slices.DeleteFunc(o.changeFlags(), func(f flag) bool { return f.name == "--head-ref" })
	return slices.Concat(own, shared, change, []flag{o.chdirFlag()})
}

func (o *options) newFlags() []flag {
	e := &o.entry
	description := flag{
		name:     "-m",
		value:    "TEXT",
		help:     "a line of the description; repeat it for more (required without --amend)",
		verbatim: true,
		set: func(values []string) error {
			text, err := nonEmpty(values[0])
			e.Description = append(e.Description, text)
			return err
		},
	}
	scenarios := flag{
		name:  "--scenario-type",
		value: "NAME...",
		help:  "only these scenarios",
		set: func(values []string) error {
			o.scenarioLists = append(o.scenarioLists, values)
			return nil
		},
	}
	const lowEPHelp = "no multi-node eval with a lower prefill ep"
	return o.editFlags(
		description,
		switchFlag("--amend", &o.amend, "change the last new entry instead of adding one"),
		scenarios,
		switchFlag("--evals-only", &e.EvalsOnly, "the selected evals, and no benchmarks"),
		switchFlag("--all-evals", &e.AllEvals, "every eval, and no benchmarks"),
		switchFlag("--no-evals", &e.NoEvals, "benchmarks only"),
		switchFlag("--append-only", &e.AppendOnly, "benchmarks of the added points only"),
		switchFlag("--retired", &e.Retired, "no jobs; record the configs that the change deletes"),
		valueFlag("--eval-min-prefill-ep", "N", &e.EvalMinPrefillEP, atLeast(1), lowEPHelp),
		o.fullFlag(),
	)
}

func (o *options) fixFlags() []flag {
	return slices.DeleteFunc(o.editFlags(), func(f flag) bool {
		return f.name == "--allow-removed" || f.name == "--min-eval-conc"
	})
}

func (inv *invocation) runNew() ([]byte, error) {
	if len(inv.entry.Description) == 0 && !inv.amend {
		return nil, usagef("new needs a description: -m TEXT")
	}
	edit, text, err := inv.editChangelog(func(c gitrev.Change) (*sweepplan.Edit, error) {
		entry := inv.entryFromFlags(c.Head)
		if inv.amend {
			return c.AmendEntry(entry, inv.prNumber)
		}
		return c.AddEntry(entry, inv.prNumber)
	})
	if err != nil {
		return nil, err
	}
	name := logSafe(inv.workspace.display(edit.Name))
	var message string
	switch {
	case edit.Data == nil && inv.amend:
		message = "Nothing was written: the last new entry needs no change.\n"
	case edit.Data == nil && inv.entry.Retired:
		message = "Nothing was written: the change deletes no config that a new entry does not name.\n"
	case edit.Data == nil:
		message = "Nothing was written: the change alters no config that a new entry does not name.\n" +
			"To run configs as they are, name their keys. To record deleted ones, pass --retired.\n"
	case inv.dryRun:
		message = fmt.Sprintf("Nothing was written to %q. With this text, the change would run:\n\n", name)
	case inv.amend:
		message = fmt.Sprintf("Amended the last new entry of %q.\n\n", name)
	default:
		message = fmt.Sprintf("Added an entry to %q.\n\n", name)
	}
	if edit.Plan != nil {
		summary, err := printed(inv.printer().Plan, edit.Plan)
		if err != nil {
			return nil, err
		}
		message += string(summary)
	}
	return inv.editOutput(message, text), nil
}

// entryFromFlags returns the entry that the command line describes. Of the values
// of --scenario-type, the first is a scenario. A later one is a config key, unless
// it is a scenario of the project or looks like an attempt at one.
func (inv *invocation) entryFromFlags(head fs.FS) changelog.Entry {
	// A mistake in the settings is reported when the entry is added.
	settings, _ := sweepplan.ReadSettings(project.Find(head, inv.workspace.overrides.Masters, "").FS)
	known := entryschema.Scenarios(settings.Schema.SkipScenarios)
	isScenario := func(value string) bool {
		_, isNear := spell.Nearest(value, known)
		isStart := slices.ContainsFunc(known, func(name string) bool { return strings.HasPrefix(name, value+"-") })
		return (isNear || isStart) && !strings.Contains(value, "*")
	}

	entry := inv.entry
	for _, values := range inv.scenarioLists {
		for i, value := range values {
			if i == 0 || isScenario(value) {
				entry.Scenarios = append(entry.Scenarios, matrix.Scenario(value))
			} else {
				entry.ConfigKeys = append(entry.ConfigKeys, value)
			}
		}
	}
	entry.ConfigKeys = append(entry.ConfigKeys, inv.operands...)
	return entry
}

func (inv *invocation) runFix() ([]byte, error) {
	edit, text, err := inv.editChangelog(func(c gitrev.Change) (*sweepplan.Edit, error) {
		return c.Fix(inv.prNumber)
	})
	if err != nil {
		return nil, err
	}
	format := "Rewrote %q.\n"
	switch {
	case edit.Data == nil:
		format = "Nothing to fix in %q.\n"
	case inv.dryRun:
		format = "Nothing was written to %q.\n"
	}
	return inv.editOutput(fmt.Sprintf(format, logSafe(inv.workspace.display(edit.Name))), text), nil
}

// editOutput returns what goes to stdout. That is the message, but for a dry run it
// is the changelog's text alone, and the message goes to stderr.
func (inv *invocation) editOutput(message string, text []byte) []byte {
	if !inv.dryRun {
		return []byte(message)
	}
	fmt.Fprint(inv.Stderr, message)
	return text
}

// editChangelog asks the library for an edit, and writes it unless this is a dry
// run. It also returns the text that the file has, or would have, afterwards.
func (inv *invocation) editChangelog(ask func(gitrev.Change) (*sweepplan.Edit, error)) (
	edit *sweepplan.Edit, text []byte, err error,
) {
	w, err := inv.open()
	if err != nil {
		return nil, nil, err
	}
	// The lock is held from before the changelog is read until it has been written,
	// so that of two commands at once the second builds on the first.
	lock, err := disk.Lock(inv.Context, w.boundary())
	if err != nil {
		message := "cannot lock the working tree: " + err.Error()
		d := diag.NewError(diag.Pos{}, diag.Unwritable, message, "work in a folder whose file system has locks")
		return nil, nil, diag.List{d.WithCause(err)}
	}
	defer lock.Close()

	change, err := inv.change(w)
	if err != nil {
		return nil, nil, err
	}
	edit, err = ask(change)
	if err != nil {
		return nil, nil, err
	}
	path, err := w.pathToWrite(edit.Name)
	if err != nil {
		return nil, nil, err
	}
	text = asOnDisk(edit, change.Head, path)
	switch {
	case edit.Data == nil:
	case inv.dryRun:
		w.files = nil // The warnings are about the new text, so they cannot quote the file.
	default:
		if err := inv.replaceFile(w.boundary(), path, edit.Name, text); err != nil {
			return nil, nil, err
		}
	}
	inv.tell(edit.Warnings)
	return edit, text, nil
}

// asOnDisk returns the text of the changelog at path after an edit. Where git
// converts line ends, the head has given the library LF for the file's CRLF, and
// the edit gets CRLF back.
func asOnDisk(edit *sweepplan.Edit, head fs.FS, path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return edit.Data
	}
	// The library has just read the file, so it can be read.
	onDisk, _ := os.ReadFile(path)
	inHead, _ := fs.ReadFile(head, edit.Name)
	if edit.Data == nil {
		return onDisk
	}
	crlf := []byte("\r\n")
	if bytes.Contains(onDisk, crlf) && !bytes.Contains(inHead, crlf) && !bytes.Contains(edit.Data, crlf) {
		return bytes.ReplaceAll(edit.Data, []byte("\n"), crlf)
	}
	return edit.Data
}

// replaceFile writes a file whole or not at all, as [disk.Replace] does. The name
// is for the error.
func (inv *invocation) replaceFile(within, path, name string, data []byte) error {
	err := inv.withCleanup(func() error { return disk.Replace(inv.Context, within, path, data) })
	if err != nil {
		const hint = "check its folder, permissions and free space"
		d := diag.NewError(diag.Pos{File: name}, diag.Unwritable, "cannot write the file: "+err.Error(), hint)
		return diag.List{d.WithCause(err)}
	}
	return nil
}
