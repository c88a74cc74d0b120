package cli

import (
	"fmt"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/problem"
)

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

// replace writes a file whole or not at all.
func replace(dir, name string, data []byte) error {
	if err := disk.Replace(disk.Resolve(dir, name), data); err != nil {
		return diag.List{problem.New(diag.Pos{File: name}, diag.Unwritable, "cannot write the file: "+err.Error(), "check its folder, permissions and free space")}
	}
	return nil
}
