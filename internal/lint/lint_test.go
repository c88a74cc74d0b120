package lint_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// The rules are tested through Change.Check, on edits of the example projects.
// The plainest case of each is in docs/findings.md, which a test runs too.

// Configs of the example projects.
const (
	heron        = "heron-fp8-mi355x-sglang"
	wren         = "wren-fp4-mi355x-vllm"  // has one point
	belowFloor   = "wren-bf16-mi355x-vllm" // speculates, and has no eval
	multiNode    = "heron-fp4-gb200-dynamo-trt"
	bothKinds    = "heron-fp4-b200-vllm-agentic" // has fixed and agentic rows
	multiAgentic = "heron-fp4-gb200-dynamo-vllm-agentic"
	aggregated   = "heron-fp4-gb200-vllm-agentic" // only in the recipe layout
)

// Files of the example projects, and files that tests add.
const (
	amd        = testutil.AMD
	nvidia     = testutil.NVIDIA
	settings   = testutil.Settings
	scripts    = "benchmarks/single_node/"
	wrenScript = scripts + "fixed_seq_len/wren_fp4_mi355x.sh"
	trtRecipe  = "benchmarks/multi_node/srt-slurm-recipes/trt/a.yaml"
)

// sample returns the example project less its repeated point, which is a finding.
func sample(t *testing.T) testutil.Files {
	return testutil.Sample(t).Replace(nvidia, "[512, 32]", "[512]")
}

func entry(keys string, fields ...string) string { return testutil.Entry(keys, "Tune it", fields...) }

// entryOf is how the entry for these keys starts, as a finding's At.
func entryOf(keys string) string { return `- config-keys: ["` + keys }

// singleNode returns the text of a config with one 8k1k item, whose fields follow from its key.
func singleNode(key, item string) string {
	words := strings.Split(key, "-")
	return fmt.Sprintf(`
%s:
  image: registry.example/%[1]s:v1
  model: example/%[1]s
  model-prefix: %s
  precision: %s
  runner: %s
  framework: %s
  multinode: false
  scenarios:
    fixed-seq-len:
    - { isl: 8192, osl: 1024, search-space: [ %s ] }
`, key, words[0], words[1], words[2], words[3], item)
}

func appending(files testutil.Files, name, text string) testutil.Files {
	return files.With(name, files[name]+text)
}

// withConfigs adds configs that have one point each.
func withConfigs(files testutil.Files, keys ...string) testutil.Files {
	for _, key := range keys {
		files = appending(files, amd, singleNode(key, "{ tp: 1, conc-list: [16] }"))
	}
	return files
}

// withNewSeries gives heron a point that no old point is like.
func withNewSeries(files testutil.Files) testutil.Files {
	return files.Replace(amd, "- { tp: 2,", "- { tp: 1, spec-decoding: mtp, conc-list: [16] }\n      - { tp: 2,")
}

func edit(base, head testutil.Files) sweepplan.Change {
	return sweepplan.Change{Base: base.FS(), Head: head.FS()}
}

// adding returns the change that only adds entries.
func adding(files testutil.Files, entries ...string) sweepplan.Change {
	return edit(files, files.Adding(entries...))
}

// naming returns the change that only adds an entry, which asks for no evals.
func naming(files testutil.Files, keys string) sweepplan.Change {
	return adding(files, entry(keys, "no-evals: true"))
}

// A finding is what a test expects of a diagnostic.
type finding struct {
	Severity diag.Severity
	Code     diag.Code
	At       string // how the text at its position starts, or the file if it has no line
	Says     string // a part of its message and hint
}

func warns(code diag.Code, at, says string) []finding {
	return []finding{{Severity: diag.Warning, Code: code, At: at, Says: says}}
}

func notes(code diag.Code, at, says string) []finding {
	return []finding{{Severity: diag.Note, Code: code, At: at, Says: says}}
}

func fails(code diag.Code, at, says string) []finding {
	return []finding{{Severity: diag.Error, Code: code, At: at, Says: says}}
}

type checkCase struct {
	name   string
	change sweepplan.Change
	opts   sweepplan.CheckOptions
	want   []finding // in file order
}

func runCases(t *testing.T, cases []checkCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var got []finding
			for i, d := range c.change.Check(c.opts) {
				f := finding{
					Severity: d.Severity,
					Code:     d.Code,
					At:       textAt(t, c.change, d.Pos),
					Says:     d.Message + "; " + d.Hint,
				}
				if i < len(c.want) && strings.HasPrefix(f.At, c.want[i].At) {
					f.At = c.want[i].At
				}
				if i < len(c.want) && strings.Contains(f.Says, c.want[i].Says) {
					f.Says = c.want[i].Says
				}
				got = append(got, f)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

// textAt returns the rest of the head's line from a position.
func textAt(t *testing.T, change sweepplan.Change, pos diag.Pos) string {
	if pos.Line == 0 {
		return pos.File
	}
	data, err := fs.ReadFile(change.Head, pos.File)
	testutil.NoError(t, err)
	line := []rune(strings.Split(string(data), "\n")[pos.Line-1])
	return string(line[pos.Column-1:])
}
