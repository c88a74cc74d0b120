package sweepplan_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/report"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	return string(data)
}

// codeBlock matches a fenced block of Markdown, with its language and its text.
var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// In the README, a text block is part of the output of the commands or the Go
// program before it, and a yaml block is part of the first example.
func TestREADME(t *testing.T) {
	t.Setenv("GOBIN", t.TempDir())
	first := testutil.Example(t, "first")
	var output string
	var languages []string
	for _, block := range codeBlock.FindAllStringSubmatch(readFile(t, "README.md"), -1) {
		language := block[1]
		text := block[2]
		languages = append(languages, language)
		switch language {
		case "yaml":
			testutil.Contains(t, first[testutil.NVIDIA]+first[testutil.Changelog], text)
		case "sh":
			output = runGoCommands(t, text)
		case "go":
			dir := t.TempDir()
			testutil.Files{"main.go": text}.Write(t, dir)
			output = testutil.Go(t, "run", filepath.Join(dir, "main.go"))
		case "text":
			testutil.Contains(t, output, text)
		}
	}
	testutil.Contains(t, strings.Join(languages, " "), "yaml", "sh text", "go text")
}

// runGoCommands runs lines that each start with "go", and returns their output.
func runGoCommands(t *testing.T, lines string) string {
	var output strings.Builder
	for line := range strings.Lines(lines) {
		command, _, _ := strings.Cut(line, "#")
		command = strings.TrimSpace(command)
		if command == "go test ./..." { // that is running now
			testutil.Contains(t, readFile(t, ".ci/run"), "\n"+command+"\n")
			continue
		}
		output.WriteString(testutil.Go(t, strings.Fields(command)[1:]...))
	}
	return output.String()
}

// shellWord matches a word of a command line, which may be in single quotes.
var shellWord = regexp.MustCompile(`'[^']*'|\S+`)

// The walkthrough's diff blocks edit files, and its console blocks show commands
// with all that they print. With -update, the test writes that output.
func TestWalkthrough(t *testing.T) {
	const page = "docs/walkthrough.md"
	command := filepath.Join(t.TempDir(), "sweepplan.exe")
	testutil.Go(t, "build", "-buildvcs=false", "-o", command, "./cmd/sweepplan")
	files := testutil.Example(t, "first")
	repo := testutil.NewRepo(t, files)

	want := readFile(t, page)
	got := codeBlock.ReplaceAllStringFunc(want, func(block string) string {
		parts := codeBlock.FindStringSubmatch(block)
		if parts[1] == "diff" {
			name, _, _ := strings.Cut(strings.TrimPrefix(parts[2], "@@ "), "\n")
			files = files.Patch(parts[2])
			testutil.Files{name: files[name]}.Write(t, repo.Dir)
			return block
		}
		var transcript strings.Builder
		for line := range strings.Lines(parts[2]) {
			arguments, isCommand := strings.CutPrefix(line, "$ sweepplan ")
			if !isCommand {
				continue
			}
			cmd := exec.Command(command)
			for _, word := range shellWord.FindAllString(arguments, -1) {
				cmd.Args = append(cmd.Args, strings.Trim(word, "'"))
			}
			cmd.Dir = repo.Dir
			out, _ := cmd.CombinedOutput() // some steps are meant to fail, and their output shows it
			transcript.WriteString(line + string(out))
		}
		return "```console\n" + transcript.String() + "```"
	})
	if testutil.Updating() {
		testutil.NoError(t, os.WriteFile(page, []byte(got), 0o666))
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-shown +printed):\n%s", page, diff)
	}
	testutil.Contains(t, got, "Incomplete: 2 of 3", "Complete: 3 of 3")
}

func TestTheSettingsOfTheManualAreValid(t *testing.T) {
	for _, block := range codeBlock.FindAllStringSubmatch(readFile(t, "docs/settings.md"), -1) {
		_, err := readSettings(block[2])
		testutil.NoError(t, err)
	}
}

func TestTheManualsPatternFindsAFinding(t *testing.T) {
	quoted := regexp.MustCompile(`"regexp": (".*"),`).FindStringSubmatch(readFile(t, "docs/editors.md"))
	pattern, err := strconv.Unquote(quoted[1])
	testutil.NoError(t, err)
	var out strings.Builder
	finding := diag.NewWarning(diag.Pos{File: "a.yaml", Line: 3, Column: 5}, diag.PRLink, "wrong", "mend it")
	testutil.NoError(t, report.Printer{}.Findings(&out, diag.List{finding}))
	got := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(out.String())
	want := []string{"a.yaml:3:5: warning: wrong [pr-link]", "a.yaml", "3", "5", "warning", "wrong", "pr-link"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("match (-want +got):\n%s", diff)
	}
}

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^a-z0-9_ -]`)
)

// anchorsOf returns the names by which GitHub links to the headings of a page.
func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := notInSlug.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestDocsLinkToWhatExists(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	testutil.NoError(t, err)
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchorsOf(readFile(t, target)), link[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, link[2])
			}
		}
	}
}

func TestTheManualListsEveryCode(t *testing.T) {
	findings := readFile(t, "docs/findings.md")
	for _, code := range regexp.MustCompile(`Code = "(.+?)"`).FindAllStringSubmatch(readFile(t, "diag/code.go"), -1) {
		if !strings.Contains(findings, "`"+code[1]+"`") && !strings.Contains(findings, "### "+code[1]+"\n") {
			t.Errorf("docs/findings.md lacks %s", code[1])
		}
	}
}
