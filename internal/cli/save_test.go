package cli

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

var (
	oldShardSet = testutil.Files{
		"eval-config-001.json": "[1]",
		"eval-config-002.json": "[2]",
		actions.IndexName:      "old index",
	}
	newShardSet = []actions.Shard{
		{Name: "agentic-config-001.json", Data: []byte("[3]")},
		{Name: "eval-config-001.json", Data: []byte("[4]")},
		{Name: actions.IndexName, Data: []byte("new index")},
	}
)

// stageOverOldSet returns a folder with the old set, and the new set staged for it.
func stageOverOldSet(t *testing.T) (string, *stagedShards) {
	dir := t.TempDir()
	oldShardSet.Write(t, dir)
	var staged stagedShards
	testutil.NoError(t, staged.write(dir, newShardSet))
	return dir, &staged
}

// regularFiles returns the text of each file that lies directly in dir.
func regularFiles(t *testing.T, dir string) testutil.Files {
	entries, err := os.ReadDir(dir)
	testutil.NoError(t, err)
	files := testutil.Files{}
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			testutil.NoError(t, err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}

func TestAFailedMoveKeepsTheOldShards(t *testing.T) {
	errDisk := errors.New("disk error")
	for failing := 1; failing <= len(oldShardSet)+len(newShardSet); failing++ {
		dir, staged := stageOverOldSet(t)
		calls := 0
		err := staged.commit(func(from, to string) error {
			calls++
			if calls == failing {
				return errDisk
			}
			return os.Rename(from, to)
		})
		if !errors.Is(err, errDisk) {
			t.Errorf("move %d failed, and the error is %v", failing, err)
		}
		if diff := cmp.Diff(oldShardSet, regularFiles(t, dir)); diff != "" {
			t.Errorf("move %d failed (-want +got):\n%s", failing, diff)
		}
	}
}

// A process may be killed between any two moves.
func TestAShardIsNeverWithoutItsOwnIndex(t *testing.T) {
	indexOf := map[string]string{"[1]": "old index", "[2]": "old index", "[3]": "new index", "[4]": "new index"}
	dir, staged := stageOverOldSet(t)
	err := staged.commit(func(from, to string) error {
		err := os.Rename(from, to)
		files := regularFiles(t, dir)
		for name, text := range files {
			if name != actions.IndexName && files[actions.IndexName] != indexOf[text] {
				t.Errorf("after the move to %s, the folder holds %v", to, files)
			}
		}
		return err
	})
	testutil.NoError(t, err)
}
