// Package recipe reads the launcher's recipe files. They are other people's
// YAML, so it reads only what it is asked for and accepts the rest.
//
// A file with a top-level "base" is a bundle. Its variants are that base alone,
// or with an "override_NAME" block merged over it, or with one column of the
// lists in a "zip_override_NAME" block. A reference is the path of a file,
// optionally followed by a colon and a selector that names variants.
package recipe

import (
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/keymatch"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A File is a recipe file that has been read, or why it could not be.
type File struct {
	Name string // as positions have it

	// ReadErr is why there is no text, and Errors why the text is not YAML.
	ReadErr error
	Errors  diag.List

	// Repeats are the keys that hide an earlier one with another value.
	Repeats []yamldoc.Repeat

	data    []byte // until it is parsed
	text    string // with LF for every line end
	root    yamldoc.Value
	schema  yamldoc.Value   // the top-level field of that name
	digests func() *digests // made when the file is first compared

	// The remaining fields are set only for a bundle.
	base      yamldoc.Value
	blocks    map[string]block // by name, the base among them
	overrides []string         // the names of the blocks other than the base, in order

	// The set indexes the overrides as it is used, which the mutex makes safe.
	overrideSet   *keymatch.Set
	overrideMutex sync.Mutex
}

// A block is a top-level key of a bundle that gives variants.
type block struct {
	over     yamldoc.Value // what is merged over the base
	zipped   bool
	variants int
}

const baseName = "base"

func newFile(name string, data []byte, readErr error) *File {
	return &File{Name: name, ReadErr: readErr, data: data, text: yamldoc.Normalize(data)}
}

func (f *File) parse() {
	doc := yamldoc.OpenForeign(f.Name, f.data)
	f.data = nil
	f.root = doc.Root()
	f.Errors = doc.Errors()
	f.Repeats = doc.Repeats()
	f.schema = f.root.Lookup("schema")
	f.base = f.root.Lookup(baseName)
	f.digests = sync.OnceValue(f.takeDigests)
	if !f.IsBundle() {
		return
	}
	f.blocks = map[string]block{baseName: {variants: 1}}
	for _, p := range f.root.Pairs() {
		switch {
		case strings.HasPrefix(p.Key, "override_"):
			f.blocks[p.Key] = block{over: p.Value, variants: 1}
		case strings.HasPrefix(p.Key, "zip_override_"):
			f.blocks[p.Key] = block{over: p.Value, zipped: true, variants: longestList(p.Value)}
		default:
			continue
		}
		f.overrides = append(f.overrides, p.Key)
	}
	f.overrideSet = keymatch.NewSet(f.overrides, func(name string) bool {
		_, found := f.blocks[name]
		return found && name != baseName
	})
}

// longestList returns the length of the longest list in v, not counting lists inside lists.
func longestList(v yamldoc.Value) int {
	if v.IsList() {
		return len(v.List())
	}
	longest := 0
	for _, p := range pairs(v) {
		longest = max(longest, longestList(p.Value))
	}
	return longest
}

// OK reports whether the file was read and is YAML.
func (f *File) OK() bool { return f.ReadErr == nil && len(f.Errors) == 0 }

// IsBundle reports whether the file has a top-level "base".
func (f *File) IsBundle() bool { return present(f.base) }

// HasOverrides reports whether the file is a bundle with an override_ or zip_override_ block.
func (f *File) HasOverrides() bool { return len(f.overrides) > 0 }

// SameText reports whether both files were read, and have the same text. Line
// ends and a byte order mark do not count.
func (f *File) SameText(other *File) bool {
	return f.ReadErr == nil && other.ReadErr == nil && f.text == other.text
}
