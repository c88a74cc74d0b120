package cli

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestCommandLinesThatMeanTheSame(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	const filters = " --precision fp4 fp8 --max-conc 32"
	want := succeed(t, dir, "full-sweep"+filters)
	testutil.Contains(t, want, `"conc":32`)
	absolute := "'" + filepath.Join(dir, testutil.NVIDIA) + "'"
	tests := []struct{ name, line string }{
		{name: "flags may be shortened, and take =", line: "full-sweep --prec fp4 fp8 --max-c=32"},
		{name: "the last repeat wins", line: "full-sweep --precision bf16 --max-conc 8" + filters},
		{name: "a leading zero is not octal", line: "full-sweep --precision fp4 fp8 --max-conc 032"},
		{
			name: "no new flag makes a prefix ambiguous",
			line: "full-sweep --p fp4 fp8 --max-conc 32 --f sglang vllm dynamo-trt dynamo-vllm",
		},
		{
			name: "paths take any form",
			line: "full-sweep --config-files ./configs/amd-master.yaml " + absolute + filters,
		},
		{name: "-C takes = too", line: "-C=configs full-sweep --runner-config runners.yaml" + filters},
		{name: "paths are from -C", line: "-C configs full-sweep --runner-config ../configs/runners.yaml" + filters},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(want, succeed(t, dir, test.line)); diff != "" {
				t.Errorf("sweepplan %s (-want +got):\n%s", test.line, diff)
			}
		})
	}
}

func TestABoundOfZeroOrLessIsAValue(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	for _, bound := range []string{"0", "-1"} {
		t.Run(bound, func(t *testing.T) {
			if got := succeed(t, dir, "full-sweep --max-conc "+bound); got != "[]\n" {
				t.Errorf("got %s, want no jobs", got)
			}
		})
	}
}

func TestBadUsage(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	tests := []struct{ name, line, want string }{
		{name: "no command", want: "name a command"},
		{name: "a misspelt command", line: "plann", want: `did you mean "plan"?`},
		{name: "-C with no folder", line: "-C", want: "-C needs a value"},
		{name: "-C with no command", line: "-C configs", want: "name a command"},
		{name: "an operand too many", line: "plan extra", want: `unexpected argument "extra"`},
		{name: "a flag after --", line: "plan -- --full", want: `unexpected argument "--full"`},
		{name: "a second value", line: "plan --base-ref a b", want: `unexpected argument "b"`},
		{name: "a misspelt flag", line: "plan --eval-only", want: "did you mean --evals-only?"},
		{name: "a switch with a value", line: "plan --evals-only=false", want: "takes no value"},
		{name: "a flag with no value", line: "plan --base-ref", want: "needs a value"},
		{name: "a value like a flag", line: "plan --base-ref --output=x", want: "starts with -"},
		{name: "an empty value", line: "plan --base-ref ''", want: "is empty"},
		{name: "a prefix of a new flag", line: "plan --allow", want: "unknown flag"},
		{name: "a prefix of a flag that is new to sweeps", line: "full-sweep --trim", want: "unknown flag"},
		{
			name: "an ambiguous prefix",
			line: "full-sweep --max 4",
			want: "could be any of --max-conc, --max-tp, --max-ep",
		},
		{name: "an unknown format", line: "plan --format yaml", want: "use one of"},
		{name: "shards with no folder", line: "plan --format shards", want: "go together"},
		{name: "a folder with no shards", line: "plan --out x", want: "go together"},
		{name: "a canary with no buckets", line: "plan --canary", want: "--format json has none"},
		{name: "two modes", line: "full-sweep --no-evals --all-evals", want: "--no-evals cannot"},
		{name: "a step of 1", line: "full-sweep --step-size 1", want: "less than 2"},
		{name: "crossed bounds", line: "full-sweep --min-conc 1 --max-conc 0", want: "is above"},
		{name: "a word for a number", line: "full-sweep --max-tp four", want: "not a whole number"},
		{name: "a word in a list of numbers", line: "test-config --conc 4 x 8", want: "not a whole number"},
		{name: "an unknown length", line: "full-sweep --seq-lens 2k2k", want: "use one of: 1k1k, 8k1k"},
		{name: "an unknown scenario", line: "full-sweep --scenario-type agentic", want: "use one of"},
		{name: "a smoke run of evals", line: "full-sweep --smoke --evals-only", want: "--smoke cannot"},
		{name: "a smoke run of all evals", line: "full-sweep --smoke --all-evals", want: "--smoke cannot"},
		{name: "two ways to trim", line: "full-sweep --smoke --trim-conc", want: "--smoke cannot"},
		{name: "metadata with no outputs", line: "plan --metadata", want: "needs --format github-output"},
		{name: "a blank command", line: "plan --fingerprint-command ' '", want: "is empty"},
		{name: "new with no description", line: "new wren-*", want: "needs a description"},
		{name: "verify with no results", line: "verify --plan p", want: "needs --plan FILE, and the results"},
		{name: "test-config with no keys", line: "test-config", want: "needs --config-keys"},
		{name: "explain with no key", line: "explain", want: "needs a config key"},
		{name: "a merge of two files", line: "merge-driver a b", want: "three files"},
		{name: "a merge of six things", line: "merge-driver a b c 7 d e", want: "three files"},
		{name: "markers of no size", line: "merge-driver a b c 0", want: "MARKER-SIZE: 0 is less than 1"},
		{name: "a floor of zero", line: "plan --min-eval-conc 0", want: "0 is less than 1"},
		{name: "a prefill ep of zero", line: "new --eval-min-prefill-ep 0", want: "0 is less than 1"},
		{name: "a negative number to check", line: "check --pr-number -1", want: "-1 is less than 0"},
		{name: "a negative number to fix", line: "fix --pr-number -1", want: "-1 is less than 0"},
		{name: "a number of 32 bits", line: "plan --min-eval-conc 2147483648", want: "below 2^31"},
		{name: "a word for a bounded number", line: "plan --min-eval-conc x", want: "not a whole number"},
		{name: "a lone dash is an operand", line: "plan -", want: `unexpected argument "-"`},
		{name: "so is a dash with words", line: "plan '-a b'", want: `unexpected argument "-a b"`},
		{name: "two dashes shorten nothing", line: "plan --=x", want: `unknown flag "--"`},
		{name: "a prefix of two flags", line: "plan --he", want: "could be any of --head-ref, --help"},
		{name: "a head to edit", line: "new --head-ref a", want: "unknown flag"},
		{name: "a floor for fix", line: "fix --min-eval-conc 1", want: "unknown flag"},
		{name: "a removal for fix", line: "fix --allow-removed", want: "unknown flag"},
		{name: "an empty description", line: "new -m ''", want: "is empty"},
		{name: "an open quote in a command", line: `plan --bind-command "'"`, want: "never closed"},
		{name: "two schemas", line: "schema master runners", want: "schema needs one of"},
		{name: "help is the command's", line: "diff extra", want: `Run "sweepplan diff --help"`},
		{name: "a summary with no variable", line: "check --all --step-summary", want: "needs the variable"},
		{name: "run with no variable", line: "run", want: "needs --args-env"},
		{name: "a variable that is not set", line: "run --args-env ARGS", want: "is not set"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, refuse(t, exitBadUsage, dir, test.line), test.want)
		})
	}
}

func TestWhatAVariableCannotHold(t *testing.T) {
	dir := sampleProject(t, testutil.Sample(t))
	tests := []struct{ name, text, want string }{
		{name: "nothing", want: "must start with"},
		{name: "a command without the flag that it needs", text: "test-config", want: "--config-keys"},
		{name: "one operand", text: "full-sweep x", want: `unexpected argument "x"`},
		{name: "another command", text: "merge-driver a b c", want: "must start with"},
		{name: "a format", text: "full-sweep --format shards", want: "belongs on the command line"},
		{name: "a folder to write", text: "full-sweep --out=x", want: "belongs on the command line"},
		{name: "a folder to enter", text: "full-sweep -C ..", want: "belongs on the command line"},
		{name: "a policy", text: "full-sweep --policy x", want: "belongs on the command line"},
		{name: "help", text: "full-sweep --he", want: "cannot ask for help"},
		{name: "a second command", text: "full-sweep ; id", want: `unexpected argument ";"`},
		{name: "an open quote", text: "full-sweep --precision 'fp8", want: "never closed"},
		{name: "a last backslash", text: "full-sweep \\", want: "a backslash ends"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testutil.Contains(t, refuse(t, exitBadUsage, dir, "run --args-env A", "A="+test.text), test.want)
		})
	}
}

func TestSplitWords(t *testing.T) {
	tests := []struct {
		name, text string
		want       []string
	}{
		{name: "any space separates", text: " a\t b\r\nc ", want: []string{"a", "b", "c"}},
		{name: "quotes join", text: `'a b' "c 'd'" g"h"`, want: []string{"a b", "c 'd'", "gh"}},
		{name: "a quoted word may be empty", text: `a '' b`, want: []string{"a", "", "b"}},
		{name: "a backslash escapes", text: `e\ f`, want: []string{"e f"}},
		{name: "in quotes it escapes little or nothing", text: `"a\"b\n" 'c\'`, want: []string{`a"b\n`, `c\`}},
		{name: "outside quotes a backslash always goes", text: `\a "\$\\"`, want: []string{"a", `$\`}},
		{name: "it continues a line", text: "a \\\r\n b", want: []string{"a", "b"}},
		{name: "nothing is expanded", text: "* $(id) ~; $HOME #", want: []string{"*", "$(id)", "~;", "$HOME", "#"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := splitWords(test.text)
			testutil.NoError(t, err)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("splitWords(%q) (-want +got):\n%s", test.text, diff)
			}
		})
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
		if diff := cmp.Diff(words, again); diff != "" {
			t.Fatalf("words after quoting (-want +got):\n%s", diff)
		}

		for _, c := range commands() {
			_, err := parseFlags(c.flags(&options{}), words)
			if _, isUsage := errors.AsType[usageError](err); err != nil && err != errHelp && !isUsage {
				t.Fatalf("%s: %v is not a usage error", c.name, err)
			}
		}
	})
}
