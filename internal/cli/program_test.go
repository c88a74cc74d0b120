package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

func TestAProgramsStderrIsPassedOnInLines(t *testing.T) {
	longest := strings.Repeat("x", maxProgramLine)
	tests := []struct {
		name   string
		writes []string
		want   string
	}{
		{name: "silence gives no line"},
		{name: "whole lines stay as they are", writes: []string{"a\n\nb\r\n"}, want: "a\n\nb\n"},
		{name: "a last line gets its break", writes: []string{"a\nb"}, want: "a\nb\n"},
		{name: "a command in two writes is broken", writes: []string{":", ":error::x\n"}, want: ": :error::x\n"},
		{name: "the longest line is whole", writes: []string{longest, "\n"}, want: longest + "\n"},
		{name: "a longer one is broken", writes: []string{longest, "y", "z"}, want: longest + "y\nz\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got strings.Builder
			w := &logWriter{out: &got}
			for _, text := range test.writes {
				n, err := w.Write([]byte(text))
				testutil.NoError(t, err)
				testutil.Same(t, "bytes taken", n, len(text))
			}
			w.flush()
			testutil.Same(t, "stderr", got.String(), test.want)
		})
	}
}

func TestAProgramMayPrintExactlyTheLimit(t *testing.T) {
	var cause error
	b := &limitedBuffer{
		data:   make([]byte, maxProgramOutput-1, maxProgramOutput),
		cancel: func(err error) { cause = err },
	}
	_, err := b.Write([]byte("x"))
	testutil.NoError(t, errors.Join(err, cause))
	_, err = b.Write([]byte("x"))
	testutil.Same(t, "errors of a byte more", []error{err, cause}, []error{errTooMuchOutput, errTooMuchOutput})
}

func TestIsTerminal(t *testing.T) {
	dir := sampleProject(t, testutil.Files{"file": ""})
	tests := []struct {
		name, path string
		closed     bool
		want       bool
	}{
		{name: "a file is none", path: filepath.Join(dir, "file")},
		{name: "nor is a stream that is closed", path: filepath.Join(dir, "file"), closed: true},
		{name: "nor is the null device", path: os.DevNull},
		{name: "any other character device counts as one", path: "/dev/zero", want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			file, err := os.Open(test.path)
			if err != nil {
				t.Skip("this system lacks the device:", err)
			}
			defer file.Close()
			if test.closed {
				file.Close()
			}
			testutil.Same(t, "isTerminal", isTerminal(file), test.want)
		})
	}
}
