package jobsplit

import (
	"maps"
	"slices"

	"github.com/sweepplan/sweepplan/matrix"
)

// A Bucket is the name of a job matrix in a workflow.
type Bucket string

// The eight buckets: benchmarks and evals of each kind of row.
const (
	Single            Bucket = "single-node-config"
	SingleEvals       Bucket = "eval-config"
	Multi             Bucket = "multi-node-config"
	MultiEvals        Bucket = "multi-node-eval-config"
	Agentic           Bucket = "agentic-config"
	AgenticEvals      Bucket = "agentic-eval-config"
	MultiAgentic      Bucket = "multi-node-agentic-config"
	MultiAgenticEvals Bucket = "multi-node-agentic-eval-config"
)

// Canary is the ninth bucket, which only [Buckets.WithCanary] makes.
const Canary Bucket = "canary-config"

// A route says where the jobs of one kind of row go.
type route struct {
	kind              matrix.Kind
	benchmarks, evals Bucket
}

// routes is the one table of buckets.
var routes = []route{
	{kind: matrix.SingleNode, benchmarks: Single, evals: SingleEvals},
	{kind: matrix.MultiNode, benchmarks: Multi, evals: MultiEvals},
	{kind: matrix.SingleNodeAgentic, benchmarks: Agentic, evals: AgenticEvals},
	{kind: matrix.MultiNodeAgentic, benchmarks: MultiAgentic, evals: MultiAgenticEvals},
}

// routeOf returns the route of a kind, or the zero route for an invalid kind.
func routeOf(k matrix.Kind) route {
	for _, r := range routes {
		if r.kind == k {
			return r
		}
	}
	return route{}
}

// AllBuckets returns the eight buckets, each kind's benchmarks before its evals.
func AllBuckets() []Bucket {
	var all []Bucket
	for _, r := range routes {
		all = append(all, r.benchmarks, r.evals)
	}
	return all
}

// CanaryAndAllBuckets returns [Canary] and then [AllBuckets], which is the order
// that a workflow starts them in.
func CanaryAndAllBuckets() []Bucket {
	return append([]Bucket{Canary}, AllBuckets()...)
}

// Evals returns the bucket that holds the evals of this bucket's kind of row. It
// returns "" for a name that is no bucket.
func (b Bucket) Evals() Bucket {
	if b == Canary {
		return SingleEvals
	}
	for _, r := range routes {
		if b == r.benchmarks || b == r.evals {
			return r.evals
		}
	}
	return ""
}

// IsEval reports whether the bucket holds evals rather than benchmarks.
func (b Bucket) IsEval() bool { return b != "" && b == b.Evals() }

// IsValid reports whether b is one of [CanaryAndAllBuckets].
func (b Bucket) IsValid() bool { return b.Evals() != "" }

// Buckets holds jobs by bucket. Its JSON is an object of arrays.
type Buckets map[Bucket]Jobs

// Buckets sorts the jobs into their buckets. All eight are present, even if empty.
func (jobs Jobs) Buckets() Buckets {
	counts := map[Bucket]int{}
	for i := range jobs {
		counts[jobs[i].Bucket]++
	}
	buckets := Buckets{}
	for _, b := range AllBuckets() {
		buckets[b] = make(Jobs, 0, counts[b])
	}
	for _, job := range jobs {
		buckets[job.Bucket] = append(buckets[job.Bucket], job)
	}
	return buckets
}

// WithCanary returns a copy with one cheap benchmark moved from [Single] to
// [Canary], for a workflow to run before the rest. It is the first with the
// lowest concurrency among the 1k1k rows followed by the 8k1k rows. If there is
// none, the bucket is present and empty. If there is a canary already, it stays.
func (b Buckets) WithCanary() Buckets {
	result := Buckets{Canary: Jobs{}}
	maps.Copy(result, b)
	single := b[Single]
	i := canaryIndex(single)
	if i < 0 || len(result[Canary]) > 0 {
		return result
	}
	canary := single[i]
	canary.Bucket = Canary
	result[Canary] = Jobs{canary}
	result[Single] = slices.Concat(single[:i], single[i+1:])
	return result
}

// canaryIndex returns the place of the canary among single-node benchmarks, or -1.
func canaryIndex(jobs Jobs) int {
	best := -1
	for _, seqLen := range []string{"1k1k", "8k1k"} {
		for i := range jobs {
			row := &jobs[i].Row
			if row.SeqLen.String() != seqLen {
				continue
			}
			if best < 0 || slices.Compare(row.Conc, jobs[best].Row.Conc) < 0 {
				best = i
			}
		}
	}
	return best
}
