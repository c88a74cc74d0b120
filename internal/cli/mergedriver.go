package cli

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
)

func mergeDriverCommand() command {
	return command{
		name:     "merge-driver",
		operands: "BASE OURS THEIRS [MARKER-SIZE [PATH]]",
		summary:  "Merge changelogs for git, writing the result to OURS",
		examples: `git config merge.sweepplan.driver '` + driverCommand + `'
echo 'perf-changelog.yaml merge=sweepplan' >> .gitattributes`,
		flags: func(*options) []flag { return nil },
		run:   (*invocation).runMergeDriver,
	}
}

// driverCommand falls back on git's own merge. If a driver is not found, git
// leaves only our side, with no markers to show that the other is lost.
const driverCommand = `if command -v sweepplan >/dev/null; then sweepplan merge-driver -- %O %A %B %L %P; else git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; fi`

func (inv *invocation) runMergeDriver() ([]byte, error) {
	if len(inv.operands) < 3 || len(inv.operands) > 5 {
		return nil, usagef("merge-driver needs three files: BASE OURS THEIRS, and may take MARKER-SIZE and PATH")
	}
	var versions [3][]byte
	var err error
	for i, path := range inv.operands[:3] {
		if versions[i], err = os.ReadFile(disk.Resolve(inv.Dir, path)); err != nil {
			return nil, project.Unreadable(path, err)
		}
	}
	optional := append(slices.Clone(inv.operands[3:]), "", "")
	size, err := atLeast(1)(cmp.Or(optional[0], "7"))
	if err != nil {
		return nil, usagef("MARKER-SIZE: %v", err)
	}
	merger := changelog.Merger{MarkerSize: size, Landed: landedChangelogs(inv.Dir, optional[1])}
	merged, conflict := merger.Merge(versions[0], versions[1], versions[2])
	if err := replace(inv.Dir, inv.operands[1], merged); err != nil {
		return nil, err
	}
	if conflict != nil {
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.Conflict, "the two sides changed the same part of the changelog", "choose between the conflict markers, then git add the file")}
	}
	return nil, nil
}

// landedChangelogs returns the default branches' changelogs, at name or else
// where their projects have them. They only settle an order, so any may be missing.
func landedChangelogs(dir, name string) (all [][]byte) {
	repo, err := gitrev.Open(context.Background(), dir)
	if err != nil {
		return nil
	}
	defer repo.Close()
	tips, _ := repo.DefaultTips()
	for _, tip := range tips {
		files, err := repo.FS(tip)
		if err != nil {
			continue
		}
		settings, _ := sweepplan.ReadSettings(files)
		usual := path.Join(project.Locate(files, nil, ""), cmp.Or(settings.Changelog, project.Changelog))
		if data, err := project.ReadFile(files, cmp.Or(name, usual)); err == nil {
			all = append(all, data)
		}
	}
	return all
}
