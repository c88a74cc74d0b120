package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestCommandLinesThatMeanTheSame(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	want := succeed(t, dir, "full-sweep --precision fp4 fp8 --max-conc 32")
	testutil.Contains(t, want, `"conc":32`)
	for _, line := range []string{
		"full-sweep --prec fp4 fp8 --max-c=32",
		"full-sweep --precision bf16 --max-conc 8 --precision fp4 fp8 --max-conc 032",
		"full-sweep --p fp4 fp8 --max-conc 32 --f sglang vllm dynamo-trt dynamo-vllm", // no new flag makes these ambiguous
		"full-sweep --config-files ./configs/amd-master.yaml '" + filepath.Join(dir, testutil.NVIDIA) + "' --precision fp4 fp8 --max-conc 32",
		"-C configs full-sweep --runner-config ../configs/runners.yaml --precision fp4 fp8 --max-conc 32",
	} {
		testutil.Equal(t, line, succeed(t, dir, line), want)
	}
	testutil.Equal(t, "a bound of 0", succeed(t, dir, "full-sweep --max-conc 0"), "[]\n")
	testutil.Equal(t, "a negative bound", succeed(t, dir, "full-sweep --max-conc -1"), "[]\n")
}

func TestBadUsage(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	for line, want := range map[string]string{
		"":                                     "name a command",
		"plann":                                `did you mean "plan"?`,
		"plan extra":                           `unexpected argument "extra"`,
		"plan --eval-only":                     "did you mean --evals-only?",
		"plan --evals-only=false":              "takes no value",
		"plan --base-ref":                      "needs a value",
		"plan --base-ref --output=x":           "starts with -",
		"plan --base-ref ''":                   "is empty",
		"plan --allow":                         "unknown flag",
		"plan --format yaml":                   "use one of",
		"plan --format shards":                 "go together",
		"plan --out x":                         "go together",
		"plan --canary":                        "--format json has none",
		"full-sweep --max 4":                   "could be any of --max-conc, --max-tp, --max-ep",
		"full-sweep --no-evals --all-evals":    "cannot stand with",
		"full-sweep --step-size 1":             "less than 2",
		"full-sweep --min-conc 1 --max-conc 0": "is above",
		"full-sweep --max-tp four":             "not a whole number",
		"full-sweep --seq-lens 2k2k":           "use one of: 1k1k, 8k1k",
		"full-sweep --scenario-type agentic":   "use one of",
		"full-sweep --smoke --trim-conc":       "cannot stand with",
		"plan --metadata":                      "needs --format github-output",
		"plan --fingerprint-command ' '":       "is empty",
		"new wren-*":                           "needs a description",
		"verify --plan p":                      "needs --plan FILE, and the results",
		"test-config":                          "needs --config-keys",
		"explain":                              "needs a config key",
		"merge-driver a b":                     "three files",
		"run":                                  "needs --args-env",
		"run --args-env ARGS":                  "is not set",
	} {
		testutil.Contains(t, refuse(t, exitBadUsage, dir, line), want)
	}
}

func TestSplitWords(t *testing.T) {
	for text, want := range map[string][]string{
		" a\t b\r\nc ":               {"a", "b", "c"},
		`'a b' "c 'd'" e\ f '' g"h"`: {"a b", "c 'd'", "e f", "", "gh"},
		`"a\"b\n" 'c\'`:              {`a"b\n`, `c\`},
		"a \\\n b":                   {"a", "b"},
		"*-b200-* $(id) ~; $HOME":    {"*-b200-*", "$(id)", "~;", "$HOME"},
	} {
		got, err := splitWords(text)
		testutil.NoError(t, err)
		testutil.Equal(t, text, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	}
}

func TestRunFromAVariable(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t).With("a-b200-file", ""))
	testutil.Equal(t, "output",
		succeed(t, dir, "run --args-env A --format jobs", "A=test-config --config-key *-b200-* --evals-only"),
		succeed(t, dir, "test-config --config-keys heron-fp4-b200-vllm-agentic --evals-only --format jobs"))
	testutil.Contains(t, refuse(t, exitBadInput, dir, "run --args-env A", "A=test-config --config-keys $(id);"), `unknown config "$(id);"`)

	for text, want := range map[string]string{
		"":                                   "must start with",
		"merge-driver a b c":                 "must start with",
		"full-sweep --format shards --out x": "belongs on the command line",
		"full-sweep --out=x":                 "belongs on the command line",
		"full-sweep -C ..":                   "belongs on the command line",
		"full-sweep --he":                    "cannot ask for help",
		"full-sweep ; id":                    `unexpected argument ";"`,
		"full-sweep --precision 'fp8":        "never closed",
	} {
		testutil.Contains(t, refuse(t, exitBadUsage, dir, "run --args-env A", "A="+text), want)
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`--precision fp4 "fp8" --max-c=-1 --single -- x`)
	f.Add("--config-keys 'a b' \\\n --conc 1 2 --format jobs -C . -h")
	f.Fuzz(func(t *testing.T, text string) {
		words, err := splitWords(text)
		if err != nil {
			return
		}
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = "'" + strings.NewReplacer("'", `'\''`, "\r", "\r''").Replace(word) + "'"
		}
		again, err := splitWords(strings.Join(quoted, " "))
		testutil.NoError(t, err)
		testutil.Equal(t, "words after quoting", fmt.Sprintf("%q", again), fmt.Sprintf("%q", words))

		for _, c := range commands() {
			var usage usageError
			if _, err := parseFlags(c.flags(&options{}), words); err != nil && err != errHelp && !errors.As(err, &usage) {
				t.Fatalf("%s: %v is not a usage error", c.name, err)
			}
		}
	})
}
