package jobsplit_test

import (
	"testing"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// BenchmarkJSON writes and reads 2,000 rows, a third of them multi-node.
func BenchmarkJSON(b *testing.B) {
	kinds := []matrix.Kind{matrix.SingleNode, matrix.SingleNodeAgentic, matrix.MultiNode}
	rows := make([]matrix.Row, 2000)
	for i := range rows {
		rows[i] = testutil.Row(kinds[i%len(kinds)], 1+i, 64)
	}
	jobs, err := jobsplit.Split(rows, jobsplit.NoEvals, evalselect.DefaultPolicy())
	testutil.NoError(b, err)
	text, err := jobs.MarshalJSON()
	testutil.NoError(b, err)

	b.Run("write", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, err := jobs.MarshalJSON()
			testutil.NoError(b, err)
		}
	})
	b.Run("fingerprint", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for i := range rows {
				rows[i].Fingerprint()
			}
		}
	})
	b.Run("read", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var read jobsplit.Jobs
			testutil.NoError(b, read.UnmarshalJSON(text))
		}
	})
}
