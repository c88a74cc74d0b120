package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

var findingExample = regexp.MustCompile("(?s)### (\\S+)\n.*?```diff\n(.*?)```\n\n```text\n(.*?)```")

// applyDiff edits files. "@@ name" starts a hunk, whose "+" lines replace its
// "-" lines or, if it has none, are appended.
func applyDiff(files testutil.Files, diff string) testutil.Files {
	for _, hunk := range strings.Split(diff, "@@ ")[1:] {
		name, body, _ := strings.Cut(hunk, "\n")
		lines := map[byte]string{}
		for _, line := range strings.Split(strings.TrimSuffix(body, "\n"), "\n") {
			lines[line[0]] += line[1:] + "\n"
		}
		if lines['-'] == "" {
			files = files.With(name, files[name]+lines['+'])
		} else {
			files = files.Replace(name, lines['-'], lines['+'])
		}
	}
	return files
}

func TestExamplesOfFindings(t *testing.T) {
	path := filepath.Join(testutil.Root(), "docs", "findings.md")
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	var shown []string
	updated := findingExample.ReplaceAllStringFunc(string(data), func(section string) string {
		m := findingExample.FindStringSubmatch(section)
		code, diff, want := m[1], m[2], m[3]
		shown = append(shown, code)
		got := runIn(t, Env{Dir: edited(t, applyDiff(testutil.Sample(t), diff)).Dir}, "check").stdout
		testutil.Contains(t, got, "["+code+"]")
		if !testutil.Updating() {
			testutil.Equal(t, code, got, want)
		}
		return strings.TrimSuffix(section, want+"```") + got + "```"
	})
	testutil.Equal(t, "rules with an example", shown, lint.Ignorable())
	if testutil.Updating() {
		testutil.NoError(t, os.WriteFile(path, []byte(updated), 0o666))
	}
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "command-line.md"))
	testutil.NoError(t, err)
	for _, c := range commands() {
		for _, f := range append(c.flags(&options{}), flag{name: c.name}) {
			if !regexp.MustCompile("`" + f.name + "[ `]").Match(manual) {
				t.Errorf("docs/command-line.md lacks %s", f.name)
			}
		}
	}
}
