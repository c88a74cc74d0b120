package sweepplan_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	return string(data)
}

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// A text block after a block of commands or Go is its output.
func TestREADME(t *testing.T) {
	t.Setenv("GOBIN", t.TempDir())
	var output string
	ran := map[string]int{}
	for _, block := range codeBlock.FindAllStringSubmatch(readFile(t, "README.md"), -1) {
		ran[block[1]]++
		switch language, text := block[1], block[2]; language {
		case "sh":
			output = ""
			for _, line := range strings.Split(strings.TrimSpace(text), "\n") {
				command, _, _ := strings.Cut(line, "#")
				if command = strings.TrimSpace(command); command == "go test ./..." { // is running now
					testutil.Contains(t, readFile(t, ".ci/run"), "\n"+command+"\n")
				} else {
					output += testutil.Go(t, strings.Fields(strings.TrimPrefix(command, "go "))...)
				}
			}
		case "go":
			dir := t.TempDir()
			testutil.Files{"main.go": text}.Write(t, dir)
			output = testutil.Go(t, "run", filepath.Join(dir, "main.go"))
		case "text":
			testutil.Contains(t, output, strings.SplitAfter(text, "\n")...)
		}
	}
	testutil.Equal(t, "blocks", ran["sh"] > 0 && ran["go"] > 0 && ran["text"] > 0, true)
}

func TestDocsLinkToWhatExistsAndListEveryCode(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	for _, code := range regexp.MustCompile(`Code = "(.+?)"`).FindAllStringSubmatch(readFile(t, "diag/code.go"), -1) {
		testutil.Contains(t, readFile(t, "docs/findings.md"), code[1])
	}
}
