package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	testutil.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		files[e.Name()] = string(data)
	}
	return files
}

func TestAFullSweepShardsWithNoJobLost(t *testing.T) {
	const policy = "configs/ci-priority.yaml"
	dir := sampleProject(t, testutil.Large(1).With(policy, testutil.Sample(t)[policy]).With("out/eval-config-099.json", "stale").With("out/notes-001.json", "mine"))
	const sweep = "full-sweep --canary --priority --format "
	testutil.Contains(t, refuse(t, exitBadInput, dir, sweep+"github-output"), "a GitHub matrix holds 256", "--format shards")

	var want map[string][]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(succeed(t, dir, sweep+"jobs")), &want))
	index := strings.Fields(succeed(t, dir, sweep+"shards --out out"))
	files := contents(t, filepath.Join(dir, "out"))
	tokens, jobs := map[string]bool{}, 0
	for _, line := range index {
		bucket, list, _ := strings.Cut(line, "=")
		var names []string
		testutil.NoError(t, json.Unmarshal([]byte(list), &names))
		var joined []json.RawMessage
		for _, name := range names {
			var shard []json.RawMessage
			testutil.NoError(t, json.Unmarshal([]byte(files[name]), &shard))
			joined = append(joined, shard...)
			delete(files, name)
		}
		testutil.Equal(t, bucket+" is whole", fmt.Sprintf("%s", joined) == fmt.Sprintf("%s", want[bucket]), true)
		for _, job := range joined {
			_, token, _ := strings.Cut(string(job), `"queue-token":"`)
			tokens[token[:32]], jobs = true, jobs+1
		}
	}
	testutil.Equal(t, "buckets", len(index), 9)
	testutil.Equal(t, "distinct tokens", len(tokens), jobs)
	testutil.Equal(t, "other files", files, map[string]string{"notes-001.json": "mine"})
}

func TestAFailedWriteKeepsTheOldShards(t *testing.T) {
	old := testutil.Files{"eval-config-001.json": "old 1", "eval-config-002.json": "old 2"}
	shards := []actions.Shard{{Name: "eval-config-001.json", Data: []byte("new")}, {Name: "agentic-config-001.json"}}
	for failing := range len(old) + len(shards) {
		dir, calls := sampleProject(t, old), 0
		err := swapShards(dir, shards, func(from, to string) error {
			if calls++; calls == failing+1 {
				return errors.New("disk error")
			}
			return os.Rename(from, to)
		})
		testutil.Contains(t, fmt.Sprint(err), "disk error")
		testutil.Equal(t, "files", contents(t, dir), old)
	}
	testutil.Contains(t, refuse(t, exitBadInput, sampleProject(t, testutil.Sample(t)), "full-sweep --format shards --out perf-changelog.yaml"), "cannot write the shards")
}
