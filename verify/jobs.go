package verify

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/shard"
	"github.com/sweepplan/sweepplan/jobsplit"
)

const planHint = "give what sweepplan or the Python planner printed: a plan, a sweep, its buckets or a folder of shards"

// ReadJobs reads a stored plan: the JSON of a [sweepplan.Plan], a
// [sweepplan.Sweep] or [jobsplit.Buckets], or a folder of shards, with or without
// priorities. Its error holds a [diag.List].
func ReadJobs(fsys fs.FS, name string) (jobsplit.Jobs, error) {
	if fsys == nil {
		return nil, errNoFS
	}
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return nil, unreadable(name, err)
	case info.IsDir():
		return readShards(fsys, name)
	case info.Size() > limit.JSONSize:
		return nil, limit.JSONTooLarge(name)
	}
	text, errs := readJSON(fsys, name, name)
	if errs != nil {
		return nil, errs
	}
	jobs, err := decodeJobs(text)
	if err != nil {
		return nil, malformed(name, err, planHint)
	}
	return jobs, nil
}

func decodeJobs(text string) (jobsplit.Jobs, error) {
	if strings.HasPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "[") {
		var sweep sweepplan.Sweep
		err := sweep.UnmarshalJSON([]byte(text))
		return sweep.Jobs, err
	}
	v, err := canonjson.Skim(text)
	o, _ := v.(canonjson.Object)
	switch {
	case err != nil:
		return nil, err
	case o.Get("single_node") != nil:
		var plan sweepplan.Plan
		err := plan.UnmarshalJSON([]byte(text))
		return plan.Jobs, err
	case !slices.ContainsFunc(buckets(), func(b jobsplit.Bucket) bool { return o.Get(string(b)) != nil }):
		return nil, errors.New("this is not a plan")
	}
	var read jobsplit.Buckets
	err = read.UnmarshalJSON([]byte(text))
	return inOrder(read), err
}

func buckets() []jobsplit.Bucket {
	return append([]jobsplit.Bucket{jobsplit.Canary}, jobsplit.AllBuckets()...)
}

func inOrder(sorted jobsplit.Buckets) (jobs jobsplit.Jobs) {
	for _, b := range buckets() {
		jobs = append(jobs, sorted[b]...)
	}
	return jobs
}

func readShards(fsys fs.FS, dir string) (jobsplit.Jobs, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	// The 1,000th shard of a bucket has a longer name than the 999th.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return len(a.Name()) - len(b.Name()) })
	read, shards := jobsplit.Buckets{}, map[jobsplit.Bucket]int{}
	for _, e := range entries {
		bucket, number, ok := shard.Parse(e.Name())
		if !ok {
			continue
		}
		name := path.Join(dir, e.Name())
		if shards[bucket]++; number != shards[bucket] {
			return nil, diag.List{diag.NewError(diag.Pos{File: path.Join(dir, shard.Name(bucket, shards[bucket]))}, diag.Unreadable,
				"no such file, though there is a later shard", "restore it, or its jobs would go unchecked").WithCause(fs.ErrNotExist)}
		}
		text, errs := readJSON(fsys, name, name)
		if errs != nil {
			return nil, errs
		}
		var jobs jobsplit.Jobs
		if err := jobs.UnmarshalJSON([]byte(text)); err != nil {
			return nil, malformed(name, err, planHint)
		}
		for _, job := range jobs {
			job.Bucket = bucket
			read[bucket] = append(read[bucket], job)
		}
	}
	if len(shards) == 0 {
		return nil, malformed(dir, errors.New("the folder holds no shard, such as "+shard.Name(jobsplit.Single, 1)), planHint)
	}
	return inOrder(read), nil
}
