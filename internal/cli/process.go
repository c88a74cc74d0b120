package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"
)

// gracePeriod is how long a run may take to notice a signal, end its git
// processes and return. Planning itself does not look out for one.
const gracePeriod = 200 * time.Millisecond

// RunProcess runs [Main] with the arguments, streams and environment of this
// process, and returns the exit status.
//
// SIGINT, SIGTERM and SIGHUP cancel the run. Once it has cleaned up, the process
// dies of that signal, so that a shell or a CI runner sees the usual status.
func RunProcess() int {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // A parent such as nohup may have chosen to ignore it.
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	env := processEnv(ctx)

	finished := make(chan int, 1)
	go func() { finished <- Main(os.Args[1:], env) }()
	var received os.Signal
	select {
	case status := <-finished:
		return status
	case received = <-signals:
	}

	// Further signals are caught until the cleanup is done. The program timeout, for
	// one, sends each signal twice: to the process and to its group.
	cancel()
	select {
	case <-finished:
	case <-time.After(gracePeriod):
	}
	env.Cleanup.Lock()
	signal.Stop(signals)
	return dieOf(received.(syscall.Signal))
}

// dieOf sends a signal to this process. Where the process survives that, as on
// Windows or as the first process of a container, it returns the status that a
// shell gives for the signal.
func dieOf(s syscall.Signal) int {
	self, err := os.FindProcess(os.Getpid())
	if err == nil && self.Signal(s) == nil {
		time.Sleep(gracePeriod) // Another thread may be the one to receive it.
	}
	return 128 + int(s)
}

func processEnv(ctx context.Context) Env {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = "." // Opening the project will say what is wrong with the folder.
	}
	return Env{
		Context:          ctx,
		Cleanup:          new(sync.RWMutex),
		Dir:              dir,
		Version:          version,
		Stdin:            os.Stdin,
		Stdout:           os.Stdout,
		Stderr:           os.Stderr,
		LookupEnv:        os.LookupEnv,
		StdoutIsTerminal: isTerminal(os.Stdout),
		StderrIsTerminal: isTerminal(os.Stderr),
	}
}

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
