// Sweepplan decides which GPU benchmark jobs and accuracy-eval jobs a CI run
// starts. Run "sweepplan --help" for its commands.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/sweepplan/sweepplan/internal/cli"
)

func main() {
	// The collector waits for the heap to double. This block is never touched, so
	// it takes no memory, and spares a run of real size every collection.
	var ballast []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = "."
	}
	code := cli.Main(os.Args[1:], cli.Env{
		Dir:              dir,
		Version:          version,
		Stdin:            os.Stdin,
		Stdout:           os.Stdout,
		Stderr:           os.Stderr,
		LookupEnv:        os.LookupEnv,
		StdoutIsTerminal: isTerminal(os.Stdout),
		StderrIsTerminal: isTerminal(os.Stderr),
	})
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
