package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/shard"
)

func isShard(name string) bool {
	_, _, ok := shard.Parse(name)
	return ok
}

// replaceShards leaves dir with exactly these shards, or else with those that it
// had. It touches no other file.
func replaceShards(dir string, shards []actions.Shard) error {
	if err := swapShards(dir, shards, os.Rename); err != nil {
		return diag.List{diag.NewError(diag.Pos{}, diag.Unwritable, "cannot write the shards: "+err.Error(), "check the folder's path, permissions and free space")}
	}
	return nil
}

func swapShards(dir string, shards []actions.Shard, rename func(from, to string) error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".sweepplan-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)

	// The old set leaves before the new one arrives, so the two never mix.
	type move struct{ from, to string }
	var moves []move
	for _, e := range entries {
		if isShard(e.Name()) && e.IsDir() {
			return fmt.Errorf("%s is a folder", filepath.Join(dir, e.Name()))
		}
		if isShard(e.Name()) {
			moves = append(moves, move{filepath.Join(dir, e.Name()), filepath.Join(stage, "old-"+e.Name())})
		}
	}
	for _, s := range shards {
		staged := filepath.Join(stage, s.Name)
		if err := os.WriteFile(staged, s.Data, 0o666); err != nil {
			return err
		}
		moves = append(moves, move{staged, filepath.Join(dir, s.Name)})
	}
	for i, m := range moves {
		if err := rename(m.from, m.to); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, rename(done.to, done.from))
			}
			return err
		}
	}
	return nil
}
