// Sweepplan decides which GPU benchmark jobs and accuracy-eval jobs a CI run
// starts. Run "sweepplan --help" for its commands.
package main

import (
	"os"
	"runtime"

	"github.com/sweepplan/sweepplan/internal/cli"
)

func main() {
	// The collector waits for the heap to double. This block is never touched, so
	// it takes no memory, and spares a run of real size every collection.
	var ballast []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
	status := cli.RunProcess()
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
