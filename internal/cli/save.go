package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/disk"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/verify"
)

// outputFiles is what a run writes besides its stdout. A field is nil if no flag asks for it.
type outputFiles struct {
	plan   []byte          // for --save-plan
	shards []actions.Shard // for --out, with their index as the last
}

// writeOutputFiles replaces the saved plan and the shards. It does all that is
// likely to fail before it touches either.
func (inv *invocation) writeOutputFiles(files outputFiles) error {
	var planPath, shardsDir string
	var err error
	if files.plan != nil {
		planPath, err = inv.workspace.pathForPlan(inv.savePlan)
		if err != nil {
			return err
		}
	}
	if files.shards != nil {
		shardsDir, err = inv.workspace.pathToWrite(inv.workspace.name(inv.out))
		if err != nil {
			return err
		}
	}
	if inv.wouldReplaceStoredPlan(planPath, shardsDir) {
		message := "this would replace the plan that was read, and may lose some of its jobs and its metadata"
		hint := "give --save-plan and --out other paths than --plan"
		return diag.List{diag.NewError(diag.Pos{}, diag.Unwritable, message, hint)}
	}
	return inv.withCleanup(func() error {
		var staged stagedShards
		defer staged.discard()
		if files.shards != nil {
			if err := staged.write(shardsDir, files.shards); err != nil {
				return cannotWrite("the shards", err)
			}
		}
		if files.plan != nil {
			if err := savePlan(inv.Context, planPath, files.plan); err != nil {
				return cannotWrite("the plan", err)
			}
		}
		if err := staged.commit(os.Rename); err != nil {
			return cannotWrite("the shards", err)
		}
		return nil
	})
}

// wouldReplaceStoredPlan reports whether one of the paths that are to be written is
// the one that --plan names.
func (inv *invocation) wouldReplaceStoredPlan(paths ...string) bool {
	if inv.storedPlan == "" || inv.storedPlan == "-" {
		return false
	}
	stored, err := os.Stat(disk.Resolve(inv.workspace.dir, inv.storedPlan))
	return err == nil && slices.ContainsFunc(paths, func(path string) bool {
		written, err := os.Stat(path)
		return err == nil && os.SameFile(stored, written)
	})
}

func cannotWrite(what string, cause error) diag.List {
	message := fmt.Sprintf("cannot write %s: %v", what, cause)
	hint := "check the path, its permissions and the free space"
	return diag.List{diag.NewError(diag.Pos{}, diag.Unwritable, message, hint).WithCause(cause)}
}

// pathForPlan returns the absolute path for --save-plan, unless another file is there.
func (w *workspace) pathForPlan(typed string) (string, error) {
	name := w.name(typed)
	path, err := w.pathToWrite(name)
	if err != nil {
		return "", err
	}
	_, diskErr := os.Stat(path)
	_, workTreeErr := fs.Stat(w.workTree, name)
	isSkippedByGit := diskErr != nil && workTreeErr == nil
	if isSkippedByGit || !mayHoldPlan(path) {
		message := "--save-plan does not replace this, as it is not a saved plan"
		hint := "name another file, or delete this one first"
		return "", diag.List{diag.NewError(diag.Pos{File: name}, diag.Unwritable, message, hint)}
	}
	return path, nil
}

// mayHoldPlan reports whether writing a plan to path would lose nothing but an earlier plan.
func mayHoldPlan(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return true // There is no file, or else writing it fails and says why.
	}
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	// An empty file or list is no plan if it has the name of a changelog, a master or the like.
	isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(target)))
	if info.Size() == 0 {
		return !isYAML
	}
	jobs, err := verify.ReadJobs(os.DirFS(filepath.Dir(target)), filepath.Base(target))
	return err == nil && (len(jobs) > 0 || !isYAML)
}

func savePlan(ctx context.Context, path string, plan []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return disk.Replace(ctx, "", path, plan)
}

// isShardFile reports whether a file's name is that of a shard, or of their index.
func isShardFile(name string) bool {
	_, isShard := actions.ShardBucket(name)
	return isShard || name == actions.IndexName
}

// stagedShards are shards in a temporary folder, ready to take the place of an
// earlier set. The zero value has nothing to do.
type stagedShards struct {
	folder string
	moves  []move
}

type move struct{ from, to string }

// write stages the files for dir. The last of them is the index.
//
// The moves take the old shards out, then the old index, and bring the new index
// in before the new shards. So even a process that is killed leaves no mixed set,
// and no part of a set without the index that shows what it lacks.
func (s *stagedShards) write(dir string, files []actions.Shard) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	old, err := oldShardFiles(dir)
	if err != nil {
		return err
	}
	s.folder, err = os.MkdirTemp(dir, ".sweepplan-")
	if err != nil {
		return err
	}
	for _, name := range old {
		s.moves = append(s.moves, move{from: filepath.Join(dir, name), to: filepath.Join(s.folder, "old-"+name)})
	}
	for _, file := range slices.Backward(files) {
		m := move{from: filepath.Join(s.folder, file.Name), to: filepath.Join(dir, file.Name)}
		replaced, _ := os.Stat(m.to) // This is nil if there is no such file yet.
		if err := disk.CreateLike(m.from, file.Data, replaced); err != nil {
			return err
		}
		s.moves = append(s.moves, m)
	}
	return nil
}

// oldShardFiles returns the names of the shards in dir, and last that of their
// index. Something else that has a shard's name is an error.
func oldShardFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var shards, index []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case !isShardFile(entry.Name()):
		case !entry.Type().IsRegular():
			return nil, fmt.Errorf("%s is in the way, and is not a regular file", path)
		case entry.Name() == actions.IndexName:
			index = append(index, entry.Name())
		case !startsLikeShard(path):
			return nil, fmt.Errorf("%s has the name of a shard, but is not a list of jobs", path)
		default:
			shards = append(shards, entry.Name())
		}
	}
	return append(shards, index...), nil
}

// startsLikeShard reports whether a file is empty or starts a JSON array. A shard
// that was cut short passes too, so that it can be replaced.
func startsLikeShard(path string) bool {
	start, err := project.ReadUpTo(os.DirFS(filepath.Dir(path)), filepath.Base(path), 64)
	start = bytes.TrimLeft(start, "\ufeff \t\r\n")
	return err == nil && (len(start) == 0 || start[0] == '[')
}

// commit puts the staged set in place. If a move fails, it undoes those before it.
func (s *stagedShards) commit(rename func(from, to string) error) error {
	for i, m := range s.moves {
		if err := rename(m.from, m.to); err != nil {
			for _, done := range slices.Backward(s.moves[:i]) {
				err = errors.Join(err, rename(done.to, done.from))
			}
			return err
		}
	}
	return nil
}

// discard removes the temporary folder, with whichever set is in it.
func (s *stagedShards) discard() {
	if s.folder != "" {
		os.RemoveAll(s.folder)
	}
}
