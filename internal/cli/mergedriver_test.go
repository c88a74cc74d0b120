package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// The script merge-driver.txtar runs this command under git.
func TestTheManualShowsTheDriverCommand(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "changelog.md"))
	testutil.NoError(t, err)
	testutil.Contains(t, string(manual), "'"+driverCommand+"'")
}
