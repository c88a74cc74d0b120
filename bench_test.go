package sweepplan_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/priority"
	"github.com/sweepplan/sweepplan/report"
)

// growth measures the operation that prepare returns, at a size and at ten times that.
func growth(b *testing.B, name string, size int, prepare func(size int) func() error) {
	for _, scale := range []int{1, 10} {
		b.Run(path.Join(name, fmt.Sprint(scale, "x")), func(b *testing.B) {
			operation := prepare(scale * size)
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N {
				testutil.NoError(b, operation())
			}
		})
	}
}

// atBothSizes is growth from a project of real size.
func atBothSizes(b *testing.B, prepare func(testutil.Files) func() error) {
	growth(b, "", 1, func(scale int) func() error { return prepare(testutil.Large(scale)) })
}

func sweepToJSON(fsys fs.FS) error {
	project, err := sweepplan.Open(fsys)
	if err != nil {
		return err
	}
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
	if err == nil {
		_, err = sweep.MarshalJSON()
	}
	return err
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
		return func() error { return sweepToJSON(fsys) }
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

// BenchmarkCheck is [BenchmarkPlan] for a check of a change that also bumps an image.
func BenchmarkCheck(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		change := between(files, files.Replace(testutil.AMD, "v1.10", "v1.11").Adding(testutil.Entry("*-0", "Bump the image")))
		return func() error { return change.Check(sweepplan.CheckOptions{}).Err() }
	})
}

// BenchmarkRecipes has as many recipe files as the real project, and ten times that.
func BenchmarkRecipes(b *testing.B) {
	growth(b, "sweep", 1, func(scale int) func() error {
		fsys := testutil.LargeRecipes(scale).FS()
		return func() error { return sweepToJSON(fsys) }
	})
	growth(b, "check-all", 1, func(scale int) func() error {
		files := testutil.LargeRecipes(scale)
		change := between(files, files)
		return func() error { return change.Check(sweepplan.CheckOptions{All: true}).Err() }
	})
}

// BenchmarkGrowth holds the shapes of input on which a plain algorithm is quadratic.
func BenchmarkGrowth(b *testing.B) {
	naming := func(key string, fails bool) func(int) func() error {
		return func(scale int) func() error {
			base, entries := testutil.Large(scale), make([]string, 200*scale)
			for i := range entries {
				entries[i] = testutil.Entry(fmt.Sprintf(key, i), "Tune it")
			}
			change := between(base, base.Adding(entries...))
			return func() error {
				testutil.Equal(b, "fails", change.Check(sweepplan.CheckOptions{}).Has(diag.Error), fails)
				return nil
			}
		}
	}
	growth(b, "misspelt-keys", 1, naming("heorn-fp8-east-vllm-%d", true))
	growth(b, "patterns", 1, naming("heron-*-vllm-%d", false))
	growth(b, "explain", 2000, func(size int) func() error {
		items := make([]testutil.Item, size/2)
		for i := range items {
			items[i] = testutil.Item{TP: 8, Conc: []int{i + 1}}
			items[0].Conc = append(items[0].Conc, size+i)
		}
		project := open(b, testutil.Project{{Key: "a", Fixed: items}}.Files(testutil.Block))
		return func() error {
			explanations, err := project.Explain([]string{"a"}, sweepplan.Options{})
			return errors.Join(err, report.Printer{}.Explanations(io.Discard, explanations))
		}
	})
	growth(b, "priority", 3, func(copies int) func() error {
		const name = "configs/ci-priority.yaml"
		policy, err := priority.Parse(name, []byte(testutil.Sample(b)[name]))
		testutil.NoError(b, err)
		sweep, err := open(b, testutil.Large(1)).Sweep(matrix.Selection{}, jobsplit.Default)
		testutil.NoError(b, err)
		text := []byte(testutil.Array(slices.Repeat([]string{testutil.JSON(b, sweep)}, copies)...))
		return func() error {
			_, err := policy.Annotate("jobs", text, priority.Run{})
			return err
		}
	})
}

func TestTheLargeRecipesAreOfRealSize(t *testing.T) {
	files, recipes, size := testutil.LargeRecipes(1), 0, 0
	for name, text := range files {
		if strings.HasPrefix(name, "benchmarks/") {
			recipes, size = recipes+1, size+len(text)
		}
	}
	testutil.Equal(t, "recipes, and their size in tenths of a MB", []int{recipes, size / 100_000}, "[469 19]")
	testutil.NoError(t, sweepToJSON(files.FS()))
}
