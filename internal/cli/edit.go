package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/matrix"
)

type editOptions struct {
	entry changelog.Entry
}

func newCommand() command {
	return command{
		name:     "new",
		operands: "-m TEXT [KEY...]",
		summary:  "Append a changelog entry, by default for the altered configs",
		examples: `sweepplan new -m 'Bump the image to v1.5'
sweepplan new -m 'Rerun evals' --evals-only --pr-number 12 'heron-*'`,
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

// editFlags are for a change whose head is the working tree.
func (o *options) editFlags(own ...flag) []flag {
	number := valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request, for links that would end in XXX")
	change := slices.DeleteFunc(o.changeFlags(), func(f flag) bool { return f.name == "--head-ref" })
	return slices.Concat(own, []flag{number}, change, []flag{o.chdirFlag()})
}

func (o *options) newFlags() []flag {
	e := &o.entry
	line := func(values []string) error {
		text, err := nonEmpty(values[0])
		e.Description = append(e.Description, text)
		return err
	}
	// The first name may be one that the settings add. Keys may follow the names.
	scenarios := func(values []string) error {
		for i, v := range values {
			if i == 0 || slices.Contains(matrix.Scenarios(), matrix.Scenario(v)) {
				e.Scenarios = append(e.Scenarios, matrix.Scenario(v))
			} else {
				e.ConfigKeys = append(e.ConfigKeys, v)
			}
		}
		return nil
	}
	return o.editFlags(
		flag{name: "-m", value: "TEXT", help: "a line of the description; repeat it for more (required)", set: line, verbatim: true},
		flag{name: "--scenario-type", value: "NAME...", help: "only these scenarios", set: scenarios},
		switchFlag("--evals-only", &e.EvalsOnly, "the selected evals, and no benchmarks"),
		switchFlag("--all-evals", &e.AllEvals, "every eval, and no benchmarks"),
		switchFlag("--no-evals", &e.NoEvals, "benchmarks only"),
		switchFlag("--append-only", &e.AppendOnly, "benchmarks of the added points only"),
		valueFlag("--eval-min-prefill-ep", "N", &e.EvalMinPrefillEP, atLeast(1), "no multi-node eval with a lower prefill ep"),
		o.fullFlag(),
	)
}

func (o *options) fixFlags() []flag {
	return slices.DeleteFunc(o.editFlags(), func(f flag) bool { return f.name == "--allow-removed" || f.name == "--min-eval-conc" })
}

func (inv *invocation) runNew() ([]byte, error) {
	if len(inv.entry.Description) == 0 {
		return nil, usagef("new needs a description: -m TEXT")
	}
	inv.entry.ConfigKeys = append(inv.entry.ConfigKeys, inv.operands...)
	edit, err := inv.edit(func(c gitrev.Change) (*sweepplan.Edit, error) { return c.AddEntry(inv.entry, inv.prNumber) })
	if err != nil {
		return nil, err
	}
	if edit.Data == nil {
		return []byte("Nothing was written: the change alters no config that a new entry does not name.\nTo run configs as they are, name their keys.\n"), nil
	}
	summary, err := printed(inv.printer().Plan, edit.Plan)
	return append(fmt.Appendf(nil, "Added an entry to %q.\n\n", inv.workspace.display(edit.Name)), summary...), err
}

func (inv *invocation) runFix() ([]byte, error) {
	edit, err := inv.edit(func(c gitrev.Change) (*sweepplan.Edit, error) { return c.Fix(inv.prNumber) })
	if err != nil {
		return nil, err
	}
	format := "Rewrote %q.\n"
	if edit.Data == nil {
		format = "Nothing to fix in %q.\n"
	}
	return fmt.Appendf(nil, format, inv.workspace.display(edit.Name)), nil
}

// edit asks the library for a new changelog, and writes it if there is one.
func (inv *invocation) edit(ask func(gitrev.Change) (*sweepplan.Edit, error)) (edit *sweepplan.Edit, err error) {
	var change gitrev.Change
	w, err := inv.open()
	if err == nil {
		change, err = inv.change(w)
	}
	if err == nil {
		edit, err = ask(change)
	}
	if err == nil && edit.Data != nil {
		err = replace(w.root, edit.Name, edit.Data)
	}
	if err == nil {
		inv.tell(edit.Warnings)
	}
	return edit, err
}

// replaceFile writes a file whole or not at all, as [disk.Replace] does. The name
// is for the error.
func (inv *invocation) replaceFile(within, path, name string, data []byte) error {
	err := inv.withCleanup(func() error { return disk.Replace(inv.Context, within, path, data) })
	if err != nil {
		message := "cannot write the file: " + err.Error()
		problem := diag.NewError(diag.Pos{File: name}, diag.Unwritable, message, "check its folder, permissions and free space")
		return diag.List{problem.WithCause(err)}
	}
	return nil
}

// replace writes a file whole or not at all.
func replace(dir, name string, data []byte) error {
	if err := disk.Replace(context.Background(), "", disk.Resolve(dir, name), data); err != nil {
		return diag.List{diag.NewError(diag.Pos{File: name}, diag.Unwritable, "cannot write the file: "+err.Error(), "check its folder, permissions and free space")}
	}
	return nil
}
