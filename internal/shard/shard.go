// Package shard names the files that a bucket is cut into.
package shard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/jobsplit"
)

// Name returns the name of a bucket's shard. Numbers count from 1.
func Name(b jobsplit.Bucket, number int) string { return fmt.Sprintf("%s-%03d.json", b, number) }

// Parse reports whether a file's name is that of a shard, and of which.
func Parse(name string) (b jobsplit.Bucket, number int, ok bool) {
	cut := max(0, strings.LastIndexByte(name, '-'))
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name[cut:], "-"), ".json"), 10, 31)
	b, number = jobsplit.Bucket(name[:cut]), int(n)
	return b, number, err == nil && Name(b, number) == name && (b == jobsplit.Canary || slices.Contains(jobsplit.AllBuckets(), b))
}
