package cli

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

func TestWriteReportWritesTheReportsOwnJSON(t *testing.T) {
	eval := jobsplit.Job{Row: testutil.Row(matrix.MultiNode, 4, 8, 16), Bucket: jobsplit.MultiEvals}
	tests := []struct {
		name  string
		jobs  jobsplit.Jobs
		files testutil.Files
	}{
		{name: "every list is empty", files: testutil.Files{"agg.json": "[]"}},
		{
			name: "no list is empty",
			jobs: jobsplit.Jobs{eval},
			files: testutil.Files{
				"agg.json":            `{"infmax_model_prefix": "<é\u001b>", "tput_per_gpu": 1}`,
				"broken.json":         "{",
				"évals/meta_env.json": "{}",
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			attempt, err := verify.ReadAttempt(test.files.FS(), ".")
			testutil.NoError(t, err)
			report, err := verify.Check(test.jobs, attempt)
			testutil.NoError(t, err)
			want, err := marshal(report)
			testutil.NoError(t, err)
			var got strings.Builder
			testutil.NoError(t, writeReport(&got, report))
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWriteReportReturnsTheWritersError(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := writeReport(writer, &verify.Report{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}
