package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

// findingExample captures the code, the edit and the output of a section of docs/findings.md.
var findingExample = regexp.MustCompile("(?s)### (\\S+)\n.*?```diff\n(.*?)```\n\n```text\n(.*?)```")

// checkSampleAfter returns what "sweepplan check" prints once the sample has been edited.
func checkSampleAfter(t *testing.T, diff string) string {
	sample := testutil.Sample(t)
	repo := testutil.NewRepo(t, sample)
	sample.Patch(diff).Write(t, repo.Dir)
	var output strings.Builder
	noVariables := func(string) (string, bool) { return "", false }
	Main([]string{"check"}, Env{Dir: repo.Dir, Stdout: &output, Stderr: &output, LookupEnv: noVariables})
	return output.String()
}

func TestExamplesOfFindings(t *testing.T) {
	path := filepath.Join(testutil.Root(), "docs", "findings.md")
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	page := string(data)

	var shown []string
	for _, match := range findingExample.FindAllStringSubmatch(page, -1) {
		section := match[0]
		code := match[1]
		want := match[3]
		shown = append(shown, code)
		t.Run(code, func(t *testing.T) {
			got := checkSampleAfter(t, match[2])
			testutil.Contains(t, got, "["+code+"]")
			if testutil.Updating() {
				page = strings.Replace(page, section, strings.TrimSuffix(section, want+"```")+got+"```", 1)
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("output (-page +got):\n%s", diff)
			}
		})
	}
	if testutil.Updating() {
		testutil.NoError(t, os.WriteFile(path, []byte(page), 0o666))
	}

	codes := append(lint.Ignorable(), string(diag.Forbidden))
	slices.Sort(codes)
	slices.Sort(shown)
	if diff := cmp.Diff(codes, shown); diff != "" {
		t.Errorf("codes with an example (-rules +page):\n%s", diff)
	}
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "command-line.md"))
	testutil.NoError(t, err)
	for _, c := range commands() {
		names := []string{c.name}
		for _, f := range c.flags(&options{}) {
			names = append(names, f.name)
		}
		for _, name := range names {
			if !regexp.MustCompile("`" + name + "[ `]").Match(manual) {
				t.Errorf("docs/command-line.md lacks %s", name)
			}
		}
	}
}
