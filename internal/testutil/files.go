package testutil

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// Files is a project as text by path.
type Files map[string]string

// Sample returns the project in examples/project.
func Sample(t T) Files { return Example(t, "project") }

// Recipes returns the project in examples/recipes.
func Recipes(t T) Files { return Example(t, "recipes") }

// Example returns the project in a folder of examples.
func Example(t T, dir string) Files {
	t.Helper()
	files := Files{}
	root := os.DirFS(filepath.Join(Root(), "examples", dir))
	read := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	}
	NoError(t, fs.WalkDir(root, ".", read))
	return files
}

// Paths in a project.
const (
	AMD       = "configs/amd-master.yaml"
	NVIDIA    = "configs/nvidia-master.yaml"
	Runners   = "configs/runners.yaml"
	Changelog = "perf-changelog.yaml"
	Settings  = ".sweepplan.yaml"

	// The recipes of [Recipes].
	Fixed      = "benchmarks/single_node/srt-slurm-recipes/heron/mi355x/fixed.yaml"
	Bundle     = "benchmarks/multi_node/srt-slurm-recipes/heron/gb200/variants.yaml"
	Aggregated = "benchmarks/multi_node/srt-slurm-recipes/heron/gb200/aggregated.yaml"
	Disagg     = "benchmarks/multi_node/srt-slurm-recipes/wren/gb200/disagg.yaml"
)

// With returns a copy in which a file has that text.
func (f Files) With(name, text string) Files {
	out := Files{name: text}
	for other, text := range f {
		if other != name {
			out[other] = text
		}
	}
	return out
}

// Without returns a copy that lacks a file.
func (f Files) Without(name string) Files {
	out := maps.Clone(f)
	delete(out, name)
	return out
}

// In returns a copy with every file in a subfolder.
func (f Files) In(dir string) Files {
	out := Files{}
	for name, text := range f {
		out[dir+"/"+name] = text
	}
	return out
}

// Replace returns a copy with the first occurrence of old in a file replaced.
// It panics if there is none, as the test would then test nothing.
func (f Files) Replace(name, old, replacement string) Files {
	if !strings.Contains(f[name], old) {
		panic(fmt.Sprintf("%s lacks %q", name, old))
	}
	return f.With(name, strings.Replace(f[name], old, replacement, 1))
}

// Patch returns a copy with the edits of a diff in the manual. "@@ name" starts a
// hunk, whose "+" lines replace its "-" lines or, if it has none, are appended.
func (f Files) Patch(diff string) Files {
	for _, hunk := range strings.Split(diff, "@@ ")[1:] {
		name, body, _ := strings.Cut(hunk, "\n")
		linesBySign := map[byte]string{}
		for line := range strings.Lines(body) {
			linesBySign[line[0]] += line[1:]
		}
		if linesBySign['-'] == "" {
			f = f.With(name, f[name]+linesBySign['+'])
		} else {
			f = f.Replace(name, linesBySign['-'], linesBySign['+'])
		}
	}
	return f
}

// Adding returns a copy whose changelog ends with more entries.
func (f Files) Adding(entries ...string) Files {
	return f.With(Changelog, strings.Join(slices.Concat([]string{f[Changelog]}, entries), "\n"))
}

// Entry returns the text of a changelog entry. Keys are separated by commas, and
// each of fields is a further line.
func Entry(keys, description string, fields ...string) string {
	lines := append([]string{
		fmt.Sprintf(`- config-keys: ["%s"]`, strings.ReplaceAll(keys, ",", `", "`)),
		fmt.Sprintf("description: [%q]", description),
		"pr-link: https://github.com/example/bench/pull/10",
	}, fields...)
	return strings.Join(lines, "\n  ") + "\n"
}

// FS returns the files as a file system.
func (f Files) FS() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// Write writes the files under dir.
func (f Files) Write(t T, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
}
