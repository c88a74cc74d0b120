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

// A route is where the jobs of one kind of row go.
type route struct {
	kind              matrix.Kind
	benchmarks, evals Bucket
}

// routes is the one table of buckets.
func routes() [4]route {
	return [...]route{
		{matrix.SingleNode, Single, SingleEvals},
		{matrix.MultiNode, Multi, MultiEvals},
		{matrix.SingleNodeAgentic, Agentic, AgenticEvals},
		{matrix.MultiNodeAgentic, MultiAgentic, MultiAgenticEvals},
	}
}

// AllBuckets returns the eight buckets, each kind's benchmarks before its evals.
func AllBuckets() (all []Bucket) {
	for _, r := range routes() {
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
	for _, r := range routes() {
		if b == r.benchmarks || b == r.evals {
			return r.evals
		}
	}
	return ""
}

// IsEval reports whether the bucket holds evals rather than benchmarks.
func (b Bucket) IsEval() bool {
	all := routes()
	return slices.ContainsFunc(all[:], func(r route) bool { return r.evals == b })
}

// routeOf returns the zero route for an invalid kind.
func routeOf(k matrix.Kind) route {
	for _, r := range routes() {
		if r.kind == k {
			return r
		}
	}
	return route{}
}

// Buckets holds jobs by bucket. Its JSON is an object of arrays.
type Buckets map[Bucket]Jobs

// Buckets sorts the jobs into their buckets. All eight are present, even if empty.
func (jobs Jobs) Buckets() Buckets {
	buckets := Buckets{}
	for _, b := range AllBuckets() {
		buckets[b] = Jobs{}
	}
	for _, job := range jobs {
		buckets[job.Bucket] = append(buckets[job.Bucket], job)
	}
	return buckets
}

// WithCanary returns a copy with one cheap benchmark moved from [Single] to
// [Canary], for a workflow to run before the rest. It is the first with the
// lowest concurrency among the 1k1k rows followed by the 8k1k rows. If there is
// none, the bucket is present and empty.
func (b Buckets) WithCanary() Buckets {
	out := Buckets{Canary: Jobs{}}
	maps.Copy(out, b)
	single, best := b[Single], -1
	for _, seqLen := range []string{"1k1k", "8k1k"} {
		for i, job := range single {
			if job.Row.SeqLen.String() == seqLen && (best < 0 || slices.Compare(job.Row.Conc, single[best].Row.Conc) < 0) {
				best = i
			}
		}
	}
	if best >= 0 && len(out[Canary]) == 0 {
		canary := single[best]
		canary.Bucket = Canary
		out[Canary], out[Single] = Jobs{canary}, slices.Concat(single[:best], single[best+1:])
	}
	return out
}
