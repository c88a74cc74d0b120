package examples

import (
	"path/filepath"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("*/main.go")
	testutil.NoError(t, err)
	testutil.Equal(t, "programs", len(paths), 4)
	for _, path := range paths {
		name := filepath.Dir(path)
		t.Run(name, func(t *testing.T) {
			testutil.Golden(t, "examples/"+name, testutil.Go(t, "run", "./examples/"+name))
		})
	}
}
