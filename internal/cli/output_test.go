package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// largeProjectDir writes a project of real size, with a priority policy.
func largeProjectDir(t testing.TB) string {
	dir := t.TempDir()
	testutil.Large(1).With(project.Policy, testutil.Sample(t)[project.Policy]).Write(t, dir)
	return dir
}

// fullSweepIn runs full-sweep with more arguments.
func fullSweepIn(dir, args string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	code = Main(strings.Fields("full-sweep "+args), Env{
		Dir:       dir,
		Stdout:    &out,
		Stderr:    &errOut,
		LookupEnv: func(string) (string, bool) { return "", false },
	})
	return code, out.String(), errOut.String()
}

func TestAFullSweepIsShardedWithNoJobLost(t *testing.T) {
	dir := largeProjectDir(t)
	code, stdout, stderr := fullSweepIn(dir, "--format github-output")
	if code != exitBadInput || stdout != "" {
		t.Errorf("github-output exited %d with %d bytes, want a refusal", code, len(stdout))
	}
	testutil.Contains(t, stderr, "a GitHub matrix holds 256", "--format shards")

	_, stdout, _ = fullSweepIn(dir, "--canary --priority --format jobs")
	var want map[string][]json.RawMessage
	testutil.NoError(t, json.Unmarshal([]byte(stdout), &want))

	_, index, _ := fullSweepIn(dir, "--canary --priority --format shards --out out")
	got := map[string][]json.RawMessage{}
	for line := range strings.Lines(index) {
		bucket, list, _ := strings.Cut(line, "=")
		var names []string
		testutil.NoError(t, json.Unmarshal([]byte(list), &names))
		got[bucket] = []json.RawMessage{}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(dir, "out", name))
			testutil.NoError(t, err)
			var jobs []json.RawMessage
			testutil.NoError(t, json.Unmarshal(data, &jobs))
			got[bucket] = append(got[bucket], jobs...)
		}
	}
	if diff := cmp.Diff(testutil.JSON(t, want), testutil.JSON(t, got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMetadataCountsTowardsTheLimitOfOutputs(t *testing.T) {
	const line = "changelog-metadata={}\n"
	tests := []struct {
		name string
		size int // of all lines
		want []diag.Code
	}{
		{name: "it just fits", size: actions.MaxOutput},
		{name: "it is one character too long", size: actions.MaxOutput + 1, want: []diag.Code{diag.Limit}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := withMetadata(make([]byte, test.size-len(line)), []byte("{}"))
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), test.want)
		})
	}
}

// BenchmarkFormats runs a whole sweep of real size in each format. Lines should cost
// no more than json, and shards with priorities at most 1.9 times as much.
func BenchmarkFormats(b *testing.B) {
	dir := largeProjectDir(b)
	formats := []struct{ name, args string }{
		{name: "json", args: "--format json"},
		{name: "lines", args: "--format lines"},
		{name: "shards with priorities", args: "--priority --format shards --out out"},
	}
	for _, format := range formats {
		b.Run(format.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if code, _, stderr := fullSweepIn(dir, format.args); code != exitOK {
					b.Fatal(stderr)
				}
			}
		})
	}
}
