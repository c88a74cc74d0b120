package actions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// IndexName is the file in a folder of shards that holds their index. Save the
// index under this name, so that [ListShards] can tell when a shard is lost.
const IndexName = "sweepplan-shards.txt"

// shardName returns the name of a bucket's shard. Numbers count from 1.
func shardName(bucket jobsplit.Bucket, number int) string {
	return fmt.Sprintf("%s-%03d.json", bucket, number)
}

// ShardBucket returns the bucket whose jobs a file of that name holds, and
// reports whether it is the name of a shard at all.
func ShardBucket(name string) (jobsplit.Bucket, bool) {
	for _, bucket := range bucketOrder {
		digits := strings.TrimSuffix(strings.TrimPrefix(name, string(bucket)+"-"), ".json")
		number, err := strconv.Atoi(digits)
		if err == nil && number >= 1 && name == shardName(bucket, number) {
			return bucket, true
		}
	}
	return "", false
}

// ListShards returns the names of the shards in a folder, in the order of their
// jobs. A plan with no jobs has an index and no shards.
//
// It returns an error that holds a [diag.List] unless the folder has exactly the
// shards that its index lists. A folder with no index must have at least one
// shard, and no gap in the numbers of a bucket's shards.
func ListShards(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, project.Unreadable(dir, err)
	}
	present := map[string]bool{}
	counts := map[jobsplit.Bucket]int{}
	for _, entry := range entries {
		if bucket, ok := ShardBucket(entry.Name()); ok {
			present[entry.Name()] = true
			counts[bucket]++
		}
	}

	indexPath := path.Join(dir, IndexName)
	index, err := project.ReadFile(fsys, indexPath)
	hasIndex := !errors.Is(err, fs.ErrNotExist)
	switch {
	case !hasIndex && len(present) == 0:
		return nil, noShards(dir)
	case hasIndex && err != nil:
		return nil, project.Unreadable(indexPath, err)
	case hasIndex:
		counts, err = parseIndex(indexPath, index)
		if err != nil {
			return nil, err
		}
	}

	var names []string
	var errs diag.List
	for _, bucket := range bucketOrder {
		for _, name := range shardNames(bucket, counts[bucket]) {
			if !present[name] {
				errs = append(errs, missingShard(path.Join(dir, name)))
			}
			delete(present, name)
			names = append(names, name)
		}
	}
	if hasIndex {
		for name := range present {
			errs = append(errs, unlistedShard(path.Join(dir, name)))
		}
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return names, nil
}

// shardNames returns the names of a bucket's shards, given how many it has.
func shardNames(bucket jobsplit.Bucket, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = shardName(bucket, i+1)
	}
	return names
}

// parseIndex returns how many shards each bucket has.
func parseIndex(name string, index []byte) (map[jobsplit.Bucket]int, error) {
	const hint = "restore the file as it was written with the shards"
	counts := map[jobsplit.Bucket]int{}
	for i, line := range strings.Split(strings.TrimPrefix(string(index), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		key, list, _ := strings.Cut(line, "=")
		bucket := jobsplit.Bucket(key)
		var names []string
		err := json.Unmarshal([]byte(list), &names)
		if err != nil || !bucket.IsValid() || !slices.Equal(names, shardNames(bucket, len(names))) {
			pos := diag.Pos{File: name, Line: i + 1, Column: 1}
			return nil, diag.List{diag.NewError(pos, diag.Syntax, "the line does not list a bucket's shards", hint)}
		}
		counts[bucket] = len(names)
	}
	for _, bucket := range jobsplit.AllBuckets() {
		if _, ok := counts[bucket]; !ok {
			message := fmt.Sprintf("the index has no line for %s", bucket)
			return nil, diag.List{diag.NewError(diag.Pos{File: name}, diag.Syntax, message, hint)}
		}
	}
	return counts, nil
}

func noShards(dir string) diag.List {
	message := "the folder holds no shard, such as " + shardName(jobsplit.Single, 1)
	hint := "name the folder that the shards were written to"
	return diag.List{diag.NewError(diag.Pos{File: dir}, diag.InvalidValue, message, hint)}
}

func missingShard(name string) diag.Diagnostic {
	message := "no such file, though this shard was written with the others"
	hint := "restore it, or its jobs would go unchecked; if " + IndexName + " is from another plan, delete that"
	return diag.NewError(diag.Pos{File: name}, diag.Unreadable, message, hint).WithCause(fs.ErrNotExist)
}

func unlistedShard(name string) diag.Diagnostic {
	message := "this shard was not written with the others: " + IndexName + " does not list it"
	hint := "keep the shards of each plan in a folder of their own"
	return diag.NewError(diag.Pos{File: name}, diag.InvalidValue, message, hint)
}
