package sweepplan_test

import (
	"fmt"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// atBothSizes measures the operation that prepare returns, on a project of real
// size and on one ten times that.
func atBothSizes(b *testing.B, prepare func(testutil.Files) func() error) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			files := testutil.Large(scale)
			operation := prepare(files)
			b.SetBytes(int64(len(files[testutil.AMD])))
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N {
				testutil.NoError(b, operation())
			}
		})
	}
}

// BenchmarkBaseline is what the others are compared with: the masters read
// into untyped values, with no validation or expansion.
func BenchmarkBaseline(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		master := []byte(files[testutil.AMD])
		return func() error { return yaml.Unmarshal(master, new(any)) }
	})
}

func BenchmarkLoad(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		fsys := files.FS()
		return func() error {
			_, err := sweepplan.Open(fsys)
			return err
		}
	})
}

// BenchmarkSweep goes from bytes to the JSON of every row.
func BenchmarkSweep(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		fsys := files.FS()
		return func() error {
			project, err := sweepplan.Open(fsys)
			testutil.NoError(b, err)
			sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
			testutil.NoError(b, err)
			_, err = sweep.MarshalJSON()
			return err
		}
	})
}

// BenchmarkPlan goes from the bytes of two revisions to the JSON of one new
// entry that names about one config in twenty.
func BenchmarkPlan(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		change := sweepplan.Change{Base: files.FS(), Head: files.Adding(testutil.Entry("*-10*", "Bump the image")).FS()}
		return func() error {
			plan, err := change.Plan(sweepplan.Options{})
			testutil.NoError(b, err)
			_, err = plan.MarshalJSON()
			return err
		}
	})
}

func TestLargeProjectIsOfRealSize(t *testing.T) {
	files := testutil.Large(1)
	rows, err := open(t, files).Catalog().Expand(matrix.Selection{})
	testutil.NoError(t, err)
	testutil.Equal(t, "rows", len(rows), 1800)
	if size := len(files[testutil.AMD]); size < 360_000 || size > 400_000 {
		t.Errorf("the master has %d bytes, want about 380 KB", size)
	}
}
