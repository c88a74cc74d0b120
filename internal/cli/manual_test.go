package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestTheManualSaysWhichFlagsMayBeShortened(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "command-line.md"))
	testutil.NoError(t, err)
	_, section, _ := strings.Cut(string(manual), "### Shortened flags")
	section, _, _ = strings.Cut(section, "\n## ")

	code := regexp.MustCompile("`([^`]+)`")
	var listed []string
	for _, row := range regexp.MustCompile(`(?m)^\| (.*) \| (.*) \|$`).FindAllStringSubmatch(section, -1) {
		for _, command := range code.FindAllStringSubmatch(row[1], -1) {
			for _, f := range code.FindAllStringSubmatch(row[2], -1) {
				listed = append(listed, command[1]+" "+f[1])
			}
		}
	}
	var want []string
	for _, c := range commands() {
		for _, f := range c.flags(&options{}) {
			if f.abbreviable {
				want = append(want, c.name+" "+f.name)
			}
		}
	}
	if diff := cmp.Diff(want, listed, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("the manual's table (-want +got):\n%s", diff)
	}
}
