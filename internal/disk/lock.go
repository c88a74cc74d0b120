package disk

import (
	"context"
	"errors"
	"io"
	"time"
)

var errLocked = errors.New("another process holds the lock")

// Lock waits until no other caller holds the lock of a folder, and takes it.
// Closing the result releases it. So does the end of the process, however it ends,
// because the operating system keeps the lock. Nothing is written in the folder.
func Lock(ctx context.Context, dir string) (io.Closer, error) {
	const pause = 10 * time.Millisecond
	for {
		lock, err := tryLock(dir)
		if !errors.Is(err, errLocked) {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}
