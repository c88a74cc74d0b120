package priority

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// AnnotateBuckets returns a copy of the buckets in which each job has its
// [jobsplit.Queue]. The JSON of the result is what [Policy.Annotate] makes of the
// JSON of the buckets.
func (p *Policy) AnnotateBuckets(buckets jobsplit.Buckets, run Run) (jobsplit.Buckets, error) {
	s, err := p.newScorer(run)
	if err != nil {
		return nil, err
	}
	annotated := jobsplit.Buckets{}
	for _, bucket := range slices.Sorted(maps.Keys(buckets)) {
		pathOf := func(i int) string { return string(bucket) + "/" + strconv.Itoa(i) }
		annotated[bucket], err = s.annotateJobs(buckets[bucket], pathOf)
		if err != nil {
			return nil, err
		}
	}
	return annotated, nil
}

// AnnotateJobs returns a copy of the jobs in which each has its [jobsplit.Queue].
// A token depends on where the job stands in the JSON that it is printed in, so
// paths gives that place for each job. Plans and sweeps have the method JobPaths
// for this.
func (p *Policy) AnnotateJobs(jobs jobsplit.Jobs, paths []string, run Run) (jobsplit.Jobs, error) {
	if len(paths) != len(jobs) {
		return nil, fmt.Errorf("priority: got %d paths for %d jobs", len(paths), len(jobs))
	}
	s, err := p.newScorer(run)
	if err != nil {
		return nil, err
	}
	return s.annotateJobs(jobs, func(i int) string { return paths[i] })
}

func (s *scorer) annotateJobs(jobs jobsplit.Jobs, pathOf func(i int) string) (jobsplit.Jobs, error) {
	annotated := make(jobsplit.Jobs, len(jobs))
	for i, job := range jobs {
		job.Queue = jobsplit.Queue{}
		text, err := job.MarshalJSON()
		if err != nil {
			return nil, err
		}
		traits, err := s.traitsOfJob(&job)
		if err != nil {
			return nil, err
		}
		job.Queue = s.queue(traits, pathOf(i), text)
		annotated[i] = job
	}
	return annotated, nil
}

func (s *scorer) traitsOfJob(job *jobsplit.Job) (traits, error) {
	row := &job.Row
	t := traits{
		multiNode:    row.Kind.IsMultiNode(),
		agentic:      row.Kind.Scenario() == matrix.AgenticCoding,
		evalOnly:     job.EvalOnly,
		nodes:        int64(row.Nodes()),
		precision:    row.Precision,
		specDecoding: cmp.Or(row.SpecDecoding, "none"),
		framework:    row.Framework,
		modelPrefix:  row.ModelPrefix,
	}
	// In a layout that has no node-count of its own, a project may add one as an extra field.
	extra, ok := row.Extra[nodeCountKey]
	if !ok {
		return t, nil
	}
	value, err := canonjson.Parse(extra)
	if err != nil {
		return traits{}, err
	}
	var errs diag.List
	t.nodes, errs = s.nodeCount(value, row.Pos)
	if len(errs) > 0 && row.Pos.Line == 0 {
		errs[0].Message += ", in the stored job " + job.String()
	}
	return t, errs.Err()
}
