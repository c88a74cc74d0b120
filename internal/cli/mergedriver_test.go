package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

// TestMain lets plan run the test binary as the fingerprint command.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "fingerprints" {
		os.Exit(fingerprints(os.Args[2]))
	}
	os.Exit(m.Run())
}

// The script merge-driver.txtar runs this command under git.
func TestTheManualShowsTheDriverCommand(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testutil.Root(), "docs", "changelog.md"))
	testutil.NoError(t, err)
	testutil.Contains(t, string(manual), "'"+driverCommand+"'")
}
