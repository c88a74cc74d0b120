package compare

import (
	"errors"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// unlikePyYAML matches text that yaml/v3 may read otherwise than PyYAML, which is our reference.
var unlikePyYAML = regexp.MustCompile(strings.Join([]string{
	`^(\x{FFFD}|\x00)`,                      // it reads UTF-16
	`(?s:.)\x{FEFF}`,                        // it skips a byte order mark on any line
	`[|>][-+1-9]*#`,                         // it takes a comment with no space before it in a block header
	`(?s)[\[{].*:[,\[\]{}]`,                 // in brackets, it keeps the colon of "a:," as text
	`\\'`,                                   // it knows this escape
	`!(<!>)?([\s\x{85}\x{2028}\x{2029}]|$)`, // it does not type quoted text after a lone "!"
	`(?s)\[.*\?([\s\x{85}\x{2028}\x{2029}]|#.*)*[,:\]]`, // in a list, it drops the mark after a "?" with no key
}, "|"))

// tabIndented text is read by yaml/v3 in places where PyYAML refuses it.
var tabIndented = regexp.MustCompile(`[\r\n\x{85}\x{2028}\x{2029}] *\t`)

// FuzzAgainstV3 wants the same tree wherever yaml/v3 reads one, or else a
// refusal that names the form.
func FuzzAgainstV3(f *testing.F) {
	for _, c := range suite(f) {
		f.Add(string(c.yaml))
	}
	for _, seed := range []string{
		"a:\n  b: [x\n    -y 1, # c\n    z]\n",
		"- |\n- >+\n\n- a: |-\n    x\n    # y\n...\n",
		"a: 1 # c\u2028b: x\u2029  y\u0085c: \"\\u00e9\\\n z\"\r\n",
		"- &a {x: 1, y: 2}\n- {<<: [*a, {z: 3}], x: 0}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := yamldoc.OpenForeign("f", []byte(text))
		root := file.Root()
		errs := file.Errors()
		if slices.ContainsFunc(errs, func(d diag.Diagnostic) bool { return d.Code == diag.Bug }) {
			t.Fatalf("%q: %v", text, errs)
		}
		if len(errs) == 0 && root.IsList() {
			checkItems(t, text, root)
		}
		want, ok := readWithV3(text)
		switch {
		case !ok || unlikePyYAML.MatchString(text):
		case len(errs) == 0:
			if got := ourTree(root); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q:\n got %q\nwant %q", text, got, want)
			}
		case !slices.ContainsFunc(errs, isOnPurpose) && !tabIndented.MatchString(text):
			t.Fatalf("%q: %v\nwant %q", text, errs, want)
		}
	})
}

func isOnPurpose(d diag.Diagnostic) bool { return d.Code == diag.Limit || refusedForm(d) != "" }

// checkItems wants a list to read the same when it is cut.
func checkItems(t *testing.T, text string, root yamldoc.Value) {
	file := yamldoc.OpenForeign("f", []byte(text))
	var items []yamldoc.Value
	for _, item := range file.Items() {
		items = append(items, item.Value("item"))
	}
	if errs := file.Errors(); len(errs) > 0 {
		if !slices.ContainsFunc(errs, func(d diag.Diagnostic) bool {
			return strings.Contains(d.Message, "is never closed") || d.Code == diag.Limit
		}) {
			t.Fatalf("%q: %v", text, errs)
		}
	} else if !slices.EqualFunc(items, root.List(), yamldoc.Value.Same) {
		t.Fatalf("%q: the items differ from the list", text)
	}
}

// ourTree keeps the text of scalars, as yaml/v3 types them by another version of YAML.
func ourTree(v yamldoc.Value) any {
	switch {
	case v.IsList():
		return yamldoc.Each(v.List(), ourTree)
	case v.IsMapping():
		object := map[string]any{}
		for _, p := range v.Pairs() {
			object[p.Key] = ourTree(p.Value)
		}
		return object
	case v.Scalar() == canonjson.Null:
		return nil
	}
	return v.Text()
}

// readWithV3 returns false unless text is one document that a tree can hold.
func readWithV3(text string) (tree any, ok bool) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	if decoder.Decode(&document) != nil || !errors.Is(decoder.Decode(&second), io.EOF) {
		return nil, false
	}
	w := walker{budget: 10_000}
	tree = w.tree(document.Content[0])
	return tree, w.budget > 0
}

// A walker gives up, by spending its budget, on what has no tree to compare.
type walker struct{ budget int }

// defaultTags holds the tags that change no value.
var defaultTags = map[yaml.Kind]string{yaml.ScalarNode: "!!str", yaml.SequenceNode: "!!seq", yaml.MappingNode: "!!map"}

func (w *walker) tree(n *yaml.Node) any {
	if n.Style&yaml.TaggedStyle != 0 && n.Tag != defaultTags[n.Kind] {
		w.budget = 0
	}
	w.budget--
	switch {
	case w.budget <= 0:
		return nil
	case n.Kind == yaml.AliasNode:
		return w.tree(n.Alias)
	case n.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, w.tree(item))
		}
		return items
	case n.Kind == yaml.MappingNode:
		return w.mapping(n)
	case n.Tag == "!!null":
		return nil
	}
	return n.Value
}

func (w *walker) mapping(n *yaml.Node) map[string]any {
	merged := map[string]any{}
	own := map[string]any{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		value := w.tree(pair[1])
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		w.tree(key) // This gives up on a key with a tag.
		if key.Tag != "!!merge" {
			own[key.Value] = value
			continue
		}
		sources, isList := value.([]any)
		if !isList {
			sources = []any{value}
		}
		for _, source := range slices.Backward(sources) {
			object, ok := source.(map[string]any)
			maps.Copy(merged, object)
			if !ok {
				w.budget = 0
			}
		}
	}
	maps.Copy(merged, own)
	return merged
}
