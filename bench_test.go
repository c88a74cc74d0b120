package sweepplan_test

import (
	"encoding/json"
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
			for b.Loop() {
				testutil.NoError(b, operation())
			}
		})
	}
}

// atBothSizes is growth from a project of real size.
func atBothSizes(b *testing.B, prepare func(testutil.Files) func() error) {
	growth(b, "", 1, func(scale int) func() error { return prepare(testutil.Large(scale)) })
}

func sweepToJSON(fsys fs.FS, binder sweepplan.Binder) error {
	project, err := sweepplan.Open(fsys)
	if err != nil {
		return err
	}
	sweep, err := project.SweepWith(matrix.Selection{}, jobsplit.Default, sweepplan.SweepOptions{Binder: binder})
	if err != nil {
		return err
	}
	_, err = sweep.MarshalJSON()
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
		return func() error { return sweepToJSON(fsys, nil) }
	})
}

// BenchmarkBoundSweep is [BenchmarkSweep] with our share of a bind command that
// answers {}: it writes the rows as JSON, and reads as many empty objects.
func BenchmarkBoundSweep(b *testing.B) {
	binder := binderFunc(func(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
		if _, err := rows.MarshalJSON(); err != nil {
			return nil, err
		}
		var objects []map[string]json.RawMessage
		err := json.Unmarshal([]byte("[{}"+strings.Repeat(",{}", len(rows)-1)+"]"), &objects)
		return make([]sweepplan.Answer, len(objects)), err
	})
	atBothSizes(b, func(files testutil.Files) func() error {
		fsys := files.FS()
		return func() error { return sweepToJSON(fsys, binder) }
	})
}

// BenchmarkExplain explains every config. Watch its memory.
func BenchmarkExplain(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		project := open(b, files)
		return func() error {
			_, err := project.Explain([]string{"*"}, sweepplan.Options{})
			return err
		}
	})
}

// BenchmarkPlan goes from the bytes of two revisions to the JSON of one new
// entry that names about one config in twenty.
func BenchmarkPlan(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		change := between(files, files.Adding(entry("*-10*")))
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
	testutil.Same(t, "rows", len(rows), 1800)
	if size := len(files[testutil.AMD]); size < 360_000 || size > 400_000 {
		t.Errorf("the master has %d bytes, want about 380 KB", size)
	}
}

// BenchmarkCheck is [BenchmarkPlan] for a check of a change that also bumps an image.
func BenchmarkCheck(b *testing.B) {
	atBothSizes(b, func(files testutil.Files) func() error {
		change := between(files, files.Replace(testutil.AMD, "v1.10", "v1.11").Adding(entry("*-0")))
		return func() error { return change.Check(sweepplan.CheckOptions{}).Err() }
	})
}

// BenchmarkRecipes has as many recipe files as the real project, and ten times that.
func BenchmarkRecipes(b *testing.B) {
	growth(b, "sweep", 1, func(scale int) func() error {
		fsys := testutil.LargeRecipes(scale).FS()
		return func() error { return sweepToJSON(fsys, nil) }
	})
	growth(b, "check-all", 1, func(scale int) func() error {
		files := testutil.LargeRecipes(scale)
		change := between(files, files)
		return func() error { return change.Check(sweepplan.CheckOptions{All: true}).Err() }
	})
}

// BenchmarkGrowth holds the shapes of input on which a plain algorithm is quadratic.
func BenchmarkGrowth(b *testing.B) {
	entriesFor := func(key string, fails bool) func(int) func() error {
		return func(scale int) func() error {
			base := testutil.Large(scale)
			entries := make([]string, 200*scale)
			for i := range entries {
				entries[i] = testutil.Entry(fmt.Sprintf(key, i), "Tune it")
			}
			change := between(base, base.Adding(entries...))
			return func() error {
				testutil.Same(b, "fails", change.Check(sweepplan.CheckOptions{}).Has(diag.Error), fails)
				return nil
			}
		}
	}
	growth(b, "misspelt-keys", 1, entriesFor("heorn-fp8-east-vllm-%d", true))
	growth(b, "patterns", 1, entriesFor("heron-*-vllm-%d", false))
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
	files := testutil.LargeRecipes(1)
	var recipes, size int
	for name, text := range files {
		if strings.HasPrefix(name, "benchmarks/") {
			recipes++
			size += len(text)
		}
	}
	testutil.Same(t, "recipes", recipes, 469)
	testutil.Same(t, "their size in tenths of a MB", size/100_000, 19)
	testutil.NoError(t, sweepToJSON(files.FS(), nil))
}
