package examples

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("*/main.go")
	testutil.NoError(t, err)
	testutil.Equal(t, "programs", len(paths), 6)
	for _, path := range paths {
		name := filepath.Dir(path)
		if name == "bot" {
			continue // it needs a repository
		}
		t.Run(name, func(t *testing.T) {
			testutil.Golden(t, "examples/"+name, testutil.Go(t, "run", "./examples/"+name))
		})
	}
}

func TestTheBotInAModuleOfItsOwnPrintsWhatTheCommandDoes(t *testing.T) {
	const module = "github.com/sweepplan/sweepplan"
	dir, files := t.TempDir(), testutil.Files{}
	for name, from := range map[string]string{"main.go": "bot/main.go", "go.mod": "../go.mod", "go.sum": "../go.sum"} {
		data, err := os.ReadFile(from)
		testutil.NoError(t, err)
		files[name] = string(data)
	}
	files.Replace("go.mod", "module "+module, fmt.Sprintf("module bot\nrequire %s v0.0.0\nreplace %[1]s => %q", module, testutil.Root())).Write(t, dir)
	testutil.Go(t, "build", "-C", dir, "-buildvcs=false", "-o", "bot.exe", ".")
	testutil.Go(t, "build", "-buildvcs=false", "-o", filepath.Join(dir, "sweepplan.exe"), "./cmd/sweepplan")

	// The change is append-only, and main has bumped an unrelated image since.
	sample := testutil.Sample(t).In("e2e")
	repo := testutil.NewRepo(t, sample)
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit(testutil.Sample(t).Replace(testutil.AMD, "[256, 24, 96]", "[256, 24, 96, 384]").Adding(testutil.Entry("heron-fp8-*", "More", "append-only: true")).In("e2e"))
	repo.Git("checkout", "-q", "main")
	repo.Commit(sample.Replace("e2e/"+testutil.NVIDIA, "trt:0.9", "trt:1.0"))
	run := func(program string, args ...string) string {
		cmd := exec.Command(filepath.Join(dir, program+".exe"), args...)
		cmd.Dir = repo.Dir
		out, err := cmd.CombinedOutput()
		testutil.Equal(t, "error, after "+string(out), err, nil)
		return string(out)
	}
	comment := run("bot", "main", "topic")
	repo.Git("checkout", "-q", "topic")
	flags := []string{"--base-ref", "main", "--head-ref", "topic", "--format", "markdown"}
	testutil.Equal(t, "comment", comment, run("sweepplan", append([]string{"check"}, flags...)...)+run("sweepplan", append([]string{"plan"}, flags...)...))
	testutil.Contains(t, comment, "## Check: No findings.", "## Plan: 1 benchmark and 0 evals")
}
