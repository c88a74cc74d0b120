package verify

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/planjson"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// ReadJobs reads the jobs that a planner printed, with or without priorities: a
// plan, a sweep, its buckets, a folder of shards, or one shard under its own name.
// A folder that lacks one of its shards is an error. An error about the files
// holds a [diag.List].
func ReadJobs(fsys fs.FS, name string) (jobsplit.Jobs, error) {
	stored, err := ReadOptions{}.ReadJobs(fsys, name)
	return stored.Jobs, err
}

// ReadOptions modify how stored jobs are read.
type ReadOptions struct {
	// SkipScenarios names scenarios that sweepplan does not know. Their rows are
	// left out unread, under whatever key they stand. A row of any other unknown
	// scenario is an error whose cause is [matrix.ErrUnknownScenario].
	SkipScenarios []matrix.Scenario
}

// Stored is what a stored plan holds.
type Stored struct {
	// Jobs are written again with the fields that they had; see [jobsplit.Reader].
	Jobs jobsplit.Jobs

	// Metadata is a plan's changelog_metadata on one line, or nil if it has none.
	Metadata json.RawMessage

	// Warnings count the rows of each scenario that was skipped.
	Warnings diag.List
}

// ReadJobs is the function [ReadJobs] with options.
func (o ReadOptions) ReadJobs(fsys fs.FS, name string) (Stored, error) {
	if fsys == nil {
		return Stored{}, errors.New("verify: the file system is nil")
	}
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return Stored{}, jsonread.Unreadable(name, err)
	}
	switch {
	case info.IsDir():
		return o.read(name, unknownSize, func(s *planjson.Scanner) error { return scanShards(s, fsys, name) })
	case info.Mode().IsRegular():
		return o.read(name, info.Size(), func(s *planjson.Scanner) error { return scanFile(s, fsys, name) })
	}
	pipe, err := fsys.Open(name)
	if err != nil {
		return Stored{}, jsonread.Unreadable(name, err)
	}
	defer pipe.Close()
	return o.DecodeJobs(name, pipe)
}

// DecodeJobs is [ReadOptions.ReadJobs] for JSON that comes from a stream. The name
// stands for it in errors, and gives the bucket if it is that of a shard.
func (o ReadOptions) DecodeJobs(name string, r io.Reader) (Stored, error) {
	// The text is kept, as it may be scanned twice.
	text, err := io.ReadAll(io.LimitReader(r, limit.JSONSize+1))
	if err != nil {
		return Stored{}, jsonread.Unreadable(name, err)
	}
	return o.read(name, int64(len(text)), func(s *planjson.Scanner) error {
		return jsonread.Read(name, bytes.NewReader(text), jsonread.Strict, scanFuncFor(s, name))
	})
}

const unknownSize = -1

// roomForJobs returns how many jobs to make room for, given the bytes of their JSON.
//
// Jobs take more memory than their text. Counting those of a large input first
// refuses too many cheaply, and spares the list from being copied as it grows.
func roomForJobs(size int64, scan func(*planjson.Scanner) error) (int, error) {
	const (
		large       = 4 << 20
		bytesPerJob = 400 // Real jobs have somewhat more.
	)
	if size != unknownSize && size <= large {
		return int(size / bytesPerJob), nil
	}
	var count planjson.Counter
	err := scan(&planjson.Scanner{Collector: &count})
	return count.Jobs, err
}

// read collects the jobs that scan finds in JSON of that size.
func (o ReadOptions) read(name string, size int64, scan func(*planjson.Scanner) error) (Stored, error) {
	if err := o.validate(); err != nil {
		return Stored{}, err
	}
	room, err := roomForJobs(size, scan)
	if err != nil {
		return Stored{}, err
	}
	var reader jobsplit.Reader
	reader.Grow(room)
	scanner := planjson.Scanner{Collector: &reader}
	if err := scan(&scanner); err != nil {
		return Stored{}, err
	}
	warnings, err := scanner.Skipped(o.SkipScenarios)
	if err != nil {
		return Stored{}, err
	}
	reader.Planned = scanner.Form == planjson.Plan
	stored := Stored{Jobs: reader.Jobs(), Warnings: warnings}
	if scanner.Form == planjson.Buckets {
		sortByBucket(stored.Jobs)
	}
	if scanner.Metadata != nil {
		stored.Metadata, err = canonjson.Canonical(scanner.Metadata)
		if err != nil {
			message := "cannot read " + planjson.MetadataKey + ": " + err.Error()
			hint := "check the planner that wrote it"
			refusal := diag.NewError(diag.Pos{File: name}, diag.InvalidValue, message, hint)
			return Stored{}, diag.List{refusal.WithCause(err)}
		}
	}
	return stored, nil
}

func (o ReadOptions) validate() error {
	for _, scenario := range o.SkipScenarios {
		if slices.Contains(matrix.Scenarios(), scenario) {
			message := "the scenario " + english.Quote(string(scenario)) + " cannot be skipped"
			hint := "name only scenarios that sweepplan does not know"
			return diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, message, hint)}
		}
	}
	return nil
}

// scanFuncFor returns the function that reads the named file. Only its name tells a
// shard from the array of a sweep.
func scanFuncFor(s *planjson.Scanner, name string) func(*jsonread.Decoder) error {
	bucket, isShard := actions.ShardBucket(path.Base(name))
	if !isShard {
		return s.Scan
	}
	return func(d *jsonread.Decoder) error { return s.ScanShard(d, bucket) }
}

func scanFile(s *planjson.Scanner, fsys fs.FS, name string) error {
	return jsonread.ReadFile(fsys, name, jsonread.Strict, scanFuncFor(s, name))
}

func scanShards(s *planjson.Scanner, fsys fs.FS, dir string) error {
	names, err := actions.ListShards(fsys, dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := scanFile(s, fsys, path.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// sortByBucket puts jobs in the order that a workflow starts their buckets in.
func sortByBucket(jobs jobsplit.Jobs) {
	order := jobsplit.CanaryAndAllBuckets()
	slices.SortStableFunc(jobs, func(a, b jobsplit.Job) int {
		return slices.Index(order, a.Bucket) - slices.Index(order, b.Bucket)
	})
}
