package cli

import (
	"os"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/layout"
	"github.com/sweepplan/sweepplan/internal/problem"
)

func (inv *invocation) runMergeDriver() ([]byte, error) {
	if len(inv.operands) != 3 {
		return nil, usagef("merge-driver needs three files: BASE OURS THEIRS")
	}
	var versions [3][]byte
	for i, path := range inv.operands {
		var err error
		if versions[i], err = os.ReadFile(disk.Resolve(inv.Dir, path)); err != nil {
			return nil, layout.Unreadable(path, err)
		}
	}
	merged, conflict := changelog.Merge(versions[0], versions[1], versions[2])
	if err := disk.Replace(disk.Resolve(inv.Dir, inv.operands[1]), merged); err != nil {
		return nil, diag.List{problem.New(diag.Pos{File: inv.operands[1]}, diag.Unwritable, "cannot write the result: "+err.Error(), "check permissions and free space")}
	}
	if conflict != nil {
		return nil, diag.List{problem.New(diag.Pos{}, diag.Conflict, "the two sides changed the same part of the changelog", "choose between the conflict markers, then git add the file")}
	}
	return nil, nil
}
