package cli

import (
	"fmt"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestOutputsInTheRecipeLayout is [TestOutputs] for a project in a subfolder whose
// change edits a recipe.
func TestOutputsInTheRecipeLayout(t *testing.T) {
	sample := testutil.Recipes(t)
	head := sample.Replace(testutil.Bundle, "nodes: 4", "nodes: 5").Adding(testutil.Entry("wren-*", "Tune wren-*"))
	tests := []struct {
		golden string
		line   string
	}{
		{golden: "recipes-smoke", line: "full-sweep --smoke --format summary"},
		{golden: "recipes-plan", line: "plan --base-ref main --format markdown"},
		{golden: "recipes-explain", line: "explain *-agentic"},
		{golden: "recipes-diff", line: "diff"},
		{golden: "recipes-check", line: "check"},
	}
	for _, test := range tests {
		t.Run(test.golden, func(t *testing.T) {
			repo := testutil.NewRepo(t, sample.In("e2e"))
			head.In("e2e").Write(t, repo.Dir)
			r := runIn(t, Env{Dir: repo.Dir}, test.line)
			got := fmt.Sprintf("$ sweepplan %s\n%s%s[exit %d]\n", test.line, r.stdout, r.stderr, r.code)
			testutil.Golden(t, "cli/"+test.golden, got)
		})
	}
}
