// Package testutil holds the generators and helpers that tests share. Every
// test package imports it, so that "go test ./... -update" knows the flag.
package testutil

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/diag"
)

// Root returns the module's folder.
func Root() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Golden compares got with testdata/golden/<name>.golden.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	dir := filepath.Join(Root(), "testdata", "golden", filepath.Dir(name))
	goldie.New(t, goldie.WithFixtureDir(dir)).Assert(t, filepath.Base(name), []byte(got))
}

// Updating reports whether expected output is being rewritten, under -update.
func Updating() bool { return flag.Lookup("update").Value.String() == "true" }

// Go runs the go command in the module's folder, and returns its stdout.
func Go(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir = Root()
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// Property checks a property with a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		NoError(t, flag.Set("rapid.seed", "172"))
	}
	NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}

// T is what [testing.T] and [rapid.T] have in common.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// NoError stops the test if err is not nil.
func NoError(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// JSON returns v marshalled.
func JSON(t T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	NoError(t, err)
	return string(text)
}

// Contains stops the test if text lacks one of parts.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

// Diagnostics returns the list that err must hold. Each must have a remedy.
func Diagnostics(t T, err error) diag.List {
	t.Helper()
	var list diag.List
	if !errors.As(err, &list) {
		t.Fatalf("got error %v, want diagnostics", err)
	}
	for _, d := range list {
		if d.Hint == "" || d.Code == "" {
			t.Fatalf("diagnostic lacks a hint or code: %v", d)
		}
	}
	return list
}
