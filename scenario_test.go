package sweepplan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A scenario or kind that some stage does not know would lose its jobs there.
func TestEveryKindOfRowReachesAPlan(t *testing.T) {
	plan, err := open(t, testutil.Sample(t)).Plan([]changelog.Entry{{ConfigKeys: []string{"*"}}}, sweepplan.Options{})
	testutil.NoError(t, err)
	var scenarios []matrix.Scenario
	for kind := matrix.SingleNode; !strings.HasPrefix(kind.String(), "Kind("); kind++ {
		scenarios = append(scenarios, kind.Scenario())
		var buckets []jobsplit.Bucket
		for _, job := range plan.Jobs {
			if job.Row.Kind == kind {
				buckets = append(buckets, job.Bucket)
			}
		}
		testutil.Equal(t, "buckets of "+kind.String(), slices.Compact(buckets), jobsplit.AllBuckets()[2*kind-2:2*kind])
	}
	testutil.Equal(t, "scenarios", slices.Compact(scenarios), matrix.Scenarios())
	testutil.Equal(t, "jobs in the JSON", strings.Count(testutil.JSON(t, plan), `"exp-name"`), len(plan.Jobs))
}
