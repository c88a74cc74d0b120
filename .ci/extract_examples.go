//go:build ignore

// Extract_examples writes each Example function under a folder as a program of its
// own, so that it can be built without the tests that share its file.
//
// Usage:
//
//	go run .ci/extract_examples.go FROM TO
package main

import (
	"bytes"
	"fmt"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run .ci/extract_examples.go FROM TO")
	}
	err := filepath.WalkDir(os.Args[1], func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		return extract(path, os.Args[2])
	})
	if err != nil {
		log.Fatal(err)
	}
}

// extract writes the examples of one test file into subfolders of to.
func extract(path, to string) error {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	for _, example := range doc.Examples(file) {
		if example.Play == nil {
			return fmt.Errorf("%s: Example%s does not stand on its own", path, example.Name)
		}
		var program bytes.Buffer
		if err := format.Node(&program, positions, example.Play); err != nil {
			return err
		}
		dir := filepath.Join(to, file.Name.Name+"-Example"+example.Name)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "main.go"), program.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
