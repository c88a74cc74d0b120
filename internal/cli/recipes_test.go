package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestOutputsInTheRecipeLayout(t *testing.T) {
	sample := testutil.Recipes(t)
	head := sample.Replace(testutil.Bundle, "nodes: 4", "nodes: 5").Adding(entry("wren-*"))
	for name, line := range map[string]string{
		"smoke":   "full-sweep --smoke --format summary",
		"plan":    "plan --base-ref main --format markdown",
		"explain": "explain *-agentic",
		"diff":    "diff",
		"check":   "check",
	} {
		t.Run(name, func(t *testing.T) {
			repo := testutil.NewRepo(t, sample.In("e2e"))
			head.In("e2e").Write(t, repo.Dir)
			r := runIn(t, Env{Dir: repo.Dir}, line)
			testutil.Golden(t, "cli/recipes-"+name, fmt.Sprintf("$ sweepplan %s\n%s%s[exit %d]\n", line, r.stdout, r.stderr, r.code))
		})
	}
}

func TestNoRecipeIsReadFromOutsideTheRepository(t *testing.T) {
	sample := testutil.Recipes(t)
	repo := testutil.NewRepo(t, sample.Without(testutil.Fixed).In("e2e").With("shared.yaml", sample[testutil.Fixed]))
	link := filepath.Join(repo.Dir, "e2e", testutil.Fixed)
	testutil.NoError(t, os.MkdirAll(filepath.Dir(link), 0o777))
	if err := os.Symlink(filepath.Join(repo.Dir, "shared.yaml"), link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	succeed(t, repo.Dir, "full-sweep")
	testutil.NoError(t, errors.Join(os.Remove(link), os.Symlink(filepath.Join(sampleProject(t, sample), testutil.Fixed), link)))
	testutil.Contains(t, refuse(t, exitBadInput, repo.Dir, "full-sweep"), "amd-master.yaml:15:", "a link puts it outside the repository")
}

// fingerprints stands in for a launcher's program, when the test binary is run so.
func fingerprints(behaviour string) int {
	var rows []json.RawMessage
	if _, err := os.Stat(testutil.Changelog); err != nil || json.NewDecoder(os.Stdin).Decode(&rows) != nil || behaviour == "fails $HOME" {
		fmt.Fprintln(os.Stderr, "cannot bind the recipe")
		return 3
	}
	answers := slices.Repeat([]string{`"` + strings.Repeat("a", 64) + `"`}, len(rows))
	fmt.Print(map[string]string{"works": testutil.Array(answers...), "is short": testutil.Array(answers[1:]...), "chats": "binding…"}[behaviour])
	return 0
}

func TestTheFingerprintCommand(t *testing.T) {
	repo := testutil.NewRepo(t, testutil.Recipes(t).In("e2e"))
	testutil.Recipes(t).Adding(entry("wren-*")).In("e2e").Write(t, repo.Dir)
	self, err := os.Executable()
	testutil.NoError(t, err)
	line := func(behaviour string) string {
		return fmt.Sprintf(`plan --fingerprint-command "'%s' fingerprints '%s'"`, self, behaviour)
	}
	testutil.Equal(t, "fingerprints", strings.Count(succeed(t, repo.Dir, line("works")), strings.Repeat("a", 64)), 7)
	for line, want := range map[string]string{
		line("fails $HOME"): "cannot bind the recipe\nsweepplan: error: --fingerprint-command failed: exit status 3",
		line("is short"):    "--fingerprint-command gave 6 fingerprints for 7 benchmarks",
		line("chats"):       `printed "binding…"`,
		"plan --fingerprint-command ./no-such-thing": "no such file",
	} {
		testutil.Contains(t, refuse(t, exitBadInput, repo.Dir, line), want)
	}
	testutil.Contains(t, refuse(t, exitBadUsage, repo.Dir, "run --args-env A", "A=full-sweep --fingerprint-command x"), "unknown flag")
}
