package cli

import (
	"os"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/git"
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
const driverCommand = "if command -v sweepplan >/dev/null; " +
	"then sweepplan merge-driver -- %O %A %B %L %P; " +
	"else git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; fi"

func (inv *invocation) runMergeDriver() ([]byte, error) {
	operands := inv.operands
	if len(operands) < 3 || len(operands) > 5 {
		return nil, usagef("merge-driver needs three files: BASE OURS THEIRS, and may take MARKER-SIZE and PATH")
	}
	var merger changelog.Merger
	if len(operands) > 3 && operands[3] != "" {
		size, err := atLeast(1)(operands[3])
		if err != nil {
			return nil, usagef("MARKER-SIZE: %v", err)
		}
		merger.MarkerSize = size
	}
	nameInRepository := ""
	if len(operands) > 4 {
		nameInRepository = operands[4]
	}

	var texts [3][]byte
	for i, path := range operands[:3] {
		data, err := os.ReadFile(disk.Resolve(inv.Dir, path))
		if err != nil {
			return nil, project.Unreadable(path, err)
		}
		texts[i] = data
	}
	// What has landed only settles an order, so the merge can do without a repository.
	if repo, err := git.Open(inv.Context, inv.Dir); err == nil {
		defer repo.Close()
		merger.Landed = repo.LandedChangelogs(nameInRepository)
	}

	merged, conflict := merger.Merge(texts[0], texts[1], texts[2])
	ours := operands[1]
	if err := inv.replaceFile("", disk.Resolve(inv.Dir, ours), ours, merged); err != nil {
		return nil, err
	}
	if conflict != nil {
		d := diag.NewError(diag.Pos{}, diag.Conflict, "the two sides changed the same part of the changelog",
			"choose between the conflict markers, then git add the file")
		return nil, diag.List{d.WithCause(conflict)}
	}
	return nil, nil
}
