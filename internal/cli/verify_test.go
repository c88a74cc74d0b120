package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/verify"
)

func TestVerifyAndRerun(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	succeed(t, dir, "test-config --config-keys wren-fp4-* --format summary --save-plan plan.json")
	jobs, err := verify.ReadJobs(os.DirFS(dir), "plan.json")
	testutil.NoError(t, err)
	results := testutil.Results(jobs, 0)
	testutil.Files{"first/agg_1.json": results[0], "first/notes.json": "{", "second/agg.json": results[1], "stray.json": strings.Replace(results[1], "wren", "owl", 1)}.Write(t, dir)

	r := runIn(t, Env{Dir: dir}, "verify -C configs --plan ../plan.json ../first ../stray.json")
	testutil.Golden(t, "cli/verify-json", fmt.Sprintf("%s%s[exit %d]\n", r.stdout, r.stderr, r.code))
	for line, want := range map[string]int{"first second": exitOK, "first second stray.json": exitOK, "first second stray.json --strict": exitBadInput} {
		r := runIn(t, Env{Dir: dir, StdoutIsTerminal: true}, "verify --plan plan.json "+line)
		testutil.Equal(t, "exit code of "+line, r.code, want)
		testutil.Contains(t, r.stdout, "Complete: 2 of 2 points done")
	}
	testutil.Contains(t, succeed(t, dir, "rerun --plan plan.json first --priority"), `"eval-config":[{"conc":64,`, `"single-node-config":[]`, "queue-token")
	testutil.Contains(t, succeed(t, dir, "rerun --plan plan.json first --format summary"), "To run: 0 benchmarks and 1 eval")
	absolute := filepath.Join(dir, "none")
	testutil.Contains(t, refuse(t, exitBadInput, dir, "verify --plan stray.json first '"+absolute+"'"), "stray.json: error: this is not a plan", absolute+": error: no such")
}
