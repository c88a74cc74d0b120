package examples

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("*/main.go")
	testutil.NoError(t, err)
	if len(paths) == 0 {
		t.Fatal("no program was found")
	}
	for _, path := range paths {
		name := filepath.Dir(path)
		if name == "bot" {
			continue // it needs a repository, and has a test of its own
		}
		t.Run(name, func(t *testing.T) {
			testutil.Golden(t, "examples/"+name, testutil.Go(t, "run", "./examples/"+name))
		})
	}
}

// copyToOwnModule copies files of an example to a new module that requires this
// one, and returns its folder.
func copyToOwnModule(t *testing.T, example string, names ...string) string {
	const module = "github.com/sweepplan/sweepplan"
	read := func(path string) string {
		data, err := os.ReadFile(path)
		testutil.NoError(t, err)
		return string(data)
	}
	files := testutil.Files{"go.mod": read("../go.mod"), "go.sum": read("../go.sum")}
	for _, name := range names {
		files[name] = read(filepath.Join(example, name))
	}
	header := fmt.Sprintf("module %s\nrequire %s v0.0.0\nreplace %[2]s => %q", example, module, testutil.Root())
	dir := t.TempDir()
	files.Replace("go.mod", "module "+module, header).Write(t, dir)
	return dir
}

func run(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestTheBotPrintsWhatTheCommandDoes(t *testing.T) {
	dir := copyToOwnModule(t, "bot", "main.go")
	bot := filepath.Join(dir, "bot.exe")
	command := filepath.Join(dir, "sweepplan.exe")
	testutil.Go(t, "build", "-C", dir, "-buildvcs=false", "-o", bot, ".")
	testutil.Go(t, "build", "-buildvcs=false", "-o", command, "./cmd/sweepplan")

	// The change is append-only, and main has bumped an unrelated image since.
	sample := testutil.Sample(t).With(testutil.Settings, "minutes: [{ benchmark: 30 }]\n")
	appended := sample.Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 384]").
		Adding(testutil.Entry("heron-fp8-*", "More", "append-only: true"))
	repo := testutil.NewRepo(t, sample.In("e2e"))
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit(appended.In("e2e"))
	repo.Git("checkout", "-q", "main")
	repo.Commit(sample.Replace(testutil.NVIDIA, "trt:0.9", "trt:1.0").In("e2e"))

	comment, err := run(repo.Dir, bot, "main", "topic")
	testutil.NoError(t, err)
	var want strings.Builder
	for _, args := range [][]string{{"check"}, {"plan"}, {"diff", "--merge-base"}} {
		args = append(args, "--base-ref", "main", "--head-ref", "topic", "--format", "markdown")
		part, err := run(repo.Dir, command, args...)
		testutil.NoError(t, err)
		want.WriteString(part)
	}
	if diff := cmp.Diff(want.String(), comment); diff != "" {
		t.Errorf("comment (-command +bot):\n%s", diff)
	}
	testutil.Contains(t, comment, "## Check: No findings.", "## Plan: 1 benchmark and 0 evals")
	testutil.Contains(t, comment, "They take **4 GPU-hours**.")
}

func TestTheRegressionSuiteNamesADroppedBenchmark(t *testing.T) {
	dir := copyToOwnModule(t, "regression", "sweep_test.go", "testdata/sweep.golden")
	project := t.TempDir()
	files := testutil.Sample(t).Replace(testutil.AMD, "conc-start: 4, conc-end: 48", "conc-start: 8, conc-end: 48")
	files.Write(t, project)
	out, err := run(dir, "go", "test", "-run", "AsRecorded", "-project", project)
	if err == nil {
		t.Fatalf("the suite passes without the benchmark:\n%s", out)
	}
	var changed []string
	for line := range strings.Lines(out) {
		line = strings.TrimSpace(line)
		if strings.Contains(line, "setup=") && strings.ContainsAny(line[:1], "+-") {
			changed = append(changed, line+"\n")
		}
	}
	testutil.Golden(t, "examples/regression-failure", strings.Join(changed, ""))
}
