package disk

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestLock(t *testing.T) {
	dir := t.TempDir()
	first, err := Lock(t.Context(), dir)
	testutil.NoError(t, err)
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("the lock left %v in the folder", files)
	}

	impatient, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := Lock(impatient, dir); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("taking a lock that is held gives %v, want it to wait until its context ends", err)
	}

	other, err := Lock(t.Context(), t.TempDir())
	testutil.NoError(t, err)
	testutil.NoError(t, other.Close())

	time.AfterFunc(30*time.Millisecond, func() { first.Close() })
	second, err := Lock(t.Context(), dir)
	testutil.NoError(t, err)
	testutil.NoError(t, second.Close())
}
