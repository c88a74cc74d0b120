// Sweepplan decides which GPU benchmark jobs and accuracy-eval jobs a CI run
// starts. Run "sweepplan --help" for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/sweepplan/sweepplan/internal/cli"
)

func main() {
	// A run is short, and most of what the lexer allocates is garbage at once.
	// The soft limit brings collection back for a project far above real size.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(160 << 20)
	}
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = "."
	}
	os.Exit(cli.Main(os.Args[1:], cli.Env{
		Dir:              dir,
		Version:          version,
		Stdin:            os.Stdin,
		Stdout:           os.Stdout,
		Stderr:           os.Stderr,
		LookupEnv:        os.LookupEnv,
		StdoutIsTerminal: isTerminal(os.Stdout),
		StderrIsTerminal: isTerminal(os.Stderr),
	}))
}

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
