package compare

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A suiteCase is a valid document of the YAML test suite.
type suiteCase struct {
	name       string
	yaml, json []byte // json is nil if JSON cannot hold the value
}

// suite reads the copy that goccy/go-yaml's module carries.
func suite(t testing.TB) (cases []suiteCase) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/goccy/go-yaml").Output()
	if err != nil {
		t.Fatal(err)
	}
	files := os.DirFS(filepath.Join(strings.TrimSpace(string(dir)), "testdata", "yaml-test-suite"))
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		c := suiteCase{name: path.Dir(name)}
		if _, absent := fs.Stat(files, c.name+"/error"); err == nil && path.Base(name) == "in.yaml" && absent != nil {
			c.json, _ = fs.ReadFile(files, c.name+"/in.json")
			c.yaml, err = fs.ReadFile(files, name)
			cases = append(cases, c)
		}
		return err
	})
	if err != nil || len(cases) < 300 {
		t.Fatalf("found %d valid documents: %v", len(cases), err)
	}
	return cases
}

// refusedForm returns the words by which d names a form that is refused on purpose.
func refusedForm(d diag.Diagnostic) string {
	for _, form := range []string{
		"a second YAML document", "a list or mapping cannot be a key", "is not supported",
		"the key before this colon is empty", "starts an anchor or alias, whose name",
		"a tab is used for indentation", "a key cannot wrap over lines",
		"the text of a block is not indented", "is already defined", "unresolved merge conflict",
	} {
		if strings.Contains(d.Message+" "+d.Hint, form) {
			return form
		}
	}
	return ""
}

// ownAnswers stand in for the suite's.
func ownAnswers() map[string]string {
	return map[string]string{
		// PyYAML 6 reads these otherwise.
		"question-mark-at-start-of-flow-key":        `{"foo":"bar","bar":42}`,
		"scalars-in-flow-start-with-syntax-char/01": `[{"x":null}]`,
		"spec-example-6-28-non-specific-tags":       `["12",12,12]`,
		"trailing-line-of-spaces/01":                `{"foo":"x\n "}`,
		"trailing-whitespace-in-streams/02":         `[""]`,
		// These have no JSON. An empty key is the empty text here.
		"anchors-on-empty-scalars":               `[null,"a",{"":"a","b":null},{"":null},{"":null},{"":null}]`,
		"flow-mapping-separate-values":           `{"http://foo.com":null,"omitted value":null,"unquoted":"separate"}`,
		"spec-example-7-16-flow-mapping-entries": `{"":null,"explicit":"entry","implicit":"entry"}`,
		"syntax-character-edge-cases/02":         `null`,
		"tags-on-empty-scalars":                  `["",{"":"a","b":""},{"":null}]`,
	}
}

func TestTheYAMLTestSuite(t *testing.T) {
	counts := map[string]int{}
	for _, c := range suite(t) {
		f := yamldoc.Open(c.name, c.yaml)
		root := f.Root()
		if errs := f.Errors(); len(errs) > 0 {
			if !slices.ContainsFunc(errs, func(d diag.Diagnostic) bool { return refusedForm(d) != "" }) {
				t.Errorf("refused without naming the form: %v", errs)
			}
			counts["refused: "+refusedForm(errs[0])]++
			continue
		}
		if text, ok := ownAnswers()[c.name]; ok {
			c.json = []byte(text)
		}
		var want any
		if c.json == nil || len(bytes.TrimSpace(c.json)) > 0 {
			if err := json.Unmarshal(c.json, &want); err != nil {
				t.Errorf("%s: %v", c.name, err)
				continue
			}
		}
		if got := typed(t, root); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %q\n got %#v\nwant %#v", c.name, c.yaml, got, want)
		}
		counts["read"]++
	}
	if counts["read"] < 241 {
		t.Errorf("only %d documents are read", counts["read"])
	}
	t.Log(counts)
}

// typed returns v as encoding/json would decode it.
func typed(t *testing.T, v yamldoc.Value) (value any) {
	switch {
	case v.IsList():
		return yamldoc.Each(v.List(), func(item yamldoc.Value) any { return typed(t, item) })
	case v.IsMapping():
		object := map[string]any{}
		for _, p := range v.Pairs() {
			object[p.Key] = typed(t, p.Value)
		}
		return object
	}
	if err := json.Unmarshal(v.Scalar().Append(nil), &value); err != nil {
		t.Fatal(err)
	}
	return value
}
