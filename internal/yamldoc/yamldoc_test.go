package yamldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

func read(text string) (string, diag.List) {
	f := yamldoc.Open("f", []byte(text))
	value := f.Root().JSON()
	return string(value.Append(nil)), f.Errors()
}

func TestReadsAsPyYAML(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"bools of YAML 1.1", "[yes, No, ON, off, y, 'yes']", `[true,false,true,false,"y","yes"]`},
		{"numbers", "[1_000, -3, +4, 1.10, 1e3, 1.0e+3, .5, '8']", `[1000,-3,4,1.1,"1e3",1000.0,0.5,"8"]`},
		{"nulls", "a:\nb: ~\nc: null\nd: ''", `{"a":null,"b":null,"c":null,"d":""}`},
		{"an empty item does not swallow the next key", "a:\n-\nb: 1", `{"a":[null],"b":1}`},
		{"own keys win, then earlier merges", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}", `{"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"x":0,"y":1,"z":2}}`},
		{"a merge at the top", "a: &a {b: 1}\n<<: *a", `{"a":{"b":1},"b":1}`},
		{"a later anchor replaces an earlier", "a: &x 1\nb: &x 2\nc: *x", `{"a":1,"b":2,"c":2}`},
		{"a colon inside braces", "{cluster:east: [cluster:a], b: http://x}", `{"b":"http://x","cluster:east":["cluster:a"]}`},
		{"JSON with tabs and no spaces", "{\n\t\"a\":1,\"b\":[\"\\ud83d\\ude80\",true]\n}", `{"a":1,"b":["\ud83d\ude80",true]}`},
		{"what looks like a merge key inside text", "a: x <<:y", `{"a":"x <<:y"}`},
		{"tabs inside text are kept", "a: x\ty\nb: \"x\t\ty\"\nc:\t1\t# z", `{"a":"x\ty","b":"x\t\ty","c":1}`},
		{"wrapped text", "a: x\n  y\n\n  z\nb: 'x\n  ''y'''\nc: \"x\\\n  \\ y\"", `{"a":"x y\nz","b":"x 'y'","c":"x y"}`},
		{"text wrapped inside brackets", "{a: 1, b: x\n  y}", `{"a":1,"b":"x y"}`},
		{"quotes that run through column 0", "a: \"x\nb: y\"\nc: 1", `{"a":"x b: y","c":1}`},
		{"brackets that run through column 0", "a: {x: 1,\ny: 2}\nc: 1", `{"a":{"x":1,"y":2},"c":1}`},
		{"literal blocks", "a: |\n  x\n   y \n\nb: |-\n  x \nc: |+\n  x\n\nd: |\ne: 1", `{"a":"x\n y \n","b":"x ","c":"x\n\n","d":"","e":1}`},
		{"folded blocks", "a: > # c\n  x\n  y\n\n  z\n    w\nb: >2-\n    x\n  y", `{"a":"x y\nz\n  w\n","b":"  x\ny"}`},
		{"tags", "[!!str 1.10, !!int '8']", `["1.10",8]`},
		{"markers", "%YAML 1.1\n--- # c\na: 1\nb: 2\n...\n# c\n", `{"a":1,"b":2}`},
		{"Windows", "\ufeffa: |\r\n  x\r\nb: 2\r\n", `{"a":"x\n","b":2}`},
		{"old Mac", "a: 1\rb: 2\r", `{"a":1,"b":2}`},
		{"indented as a whole", "  a: 1\n  b:\n  - 2", `{"a":1,"b":[2]}`},
		{"wrapped items do not fuse", "a:\n  b: [x\n    -y 1,\n    z\n    - w, v]", `{"a":{"b":["x -y 1","z - w","v"]}}`},
		{"a comment ends wrapped text", "a: [x\n  --y 2 # why\n  , z]\nb: x\n  -y # why", `{"a":["x --y 2","z"],"b":"x -y"}`},
		{"wrapped text may start with any mark", "a: x\n  \"y\n  [z] &w *v !u |t", `{"a":"x \"y [z] &w *v !u |t"}`},
		{"empty blocks swallow nothing", "- |\n- >-\n\n- |+\n\n- a: >\n  b: |2\n# c\n- x", `["","","\n",{"a":"","b":""},"x"]`},
		{"a block ends at the end of the document", "a: |+\n x\n...   # end\n\n", `{"a":"x\n"}`},
		{"a block with no last line break", "a: |\n x", `{"a":"x"}`},
		{"a block at its key's column", "a:\n|\n x\n", `{"a":"x\n"}`},
		{"a block that looks like keys", "--- |\n    a: 1\n    b: 2\n", `"a: 1\nb: 2\n"`},
		{"a block may hold what is refused outside it", "a: |\n \u00a0x\n \ty\n ```\n", "{\"a\":\"\\u00a0x\\n\\ty\\n```\\n\"}"},
		{"brackets in quotes do not nest", "'" + strings.Repeat("[", 2000) + "'", `"` + strings.Repeat("[", 2000) + `"`},
		{"every line break ends a comment", "a: 1 # x\u0085b: 2 # x\u2028c: 3 # x\u2029d: 4\u0085", `{"a":1,"b":2,"c":3,"d":4}`},
		{"text keeps separators and folds U+0085", "- x\u2028  y\u0085  z\n- 'x \u2029 y'\n- >\n x\u2028 y\u2029", `["x\u2028y z","x\u2029y","x\u2028y\u2029"]`},
		{"spaces at a break in quotes", "- \"x\\ \n y\t\n z\"\n- 'x\n '' y'", `["x  y z","x ' y"]`},
		{"explicit keys", "? a\n: - 1\n? b\n? |-\n  c\n: d: {? e\n  : 2}", `{"a":[1],"b":null,"c":{"d":{"e":2}}}`},
		{"anchors and tags of nothing", "- &a\n- [&b , *b, !!str , {c: &d}]", `[null,[null,null,"",{"c":null}]]`},
		{"an anchor above a mapping", "&a\nb: &c\n  !!map\n  &d e: 1\nf: [*c, *d]", `{"b":{"e":1},"f":[{"e":1},"e"]}`},
		{"tags that change the type", "[!!float 1, !!float 1e20, !!bool 'yEs', !!null x, !<tag:yaml.org,2002:str> 1]", `[1.0,1e+20,true,null,"1"]`},
		{"an unknown directive", "%FOO bar\n---\na: 1", `{"a":1}`},
		{"a directive inside quotes is text", "a: 'x\n%YAML 1.1'", `{"a":"x %YAML 1.1"}`},
		{"only comments", "# nothing\n", `null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, errs := read(c.text)
			testutil.NoError(t, errs.Err())
			testutil.Equal(t, "value", got, c.want)
		})
	}
}

func TestOneMistakeGivesOneError(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a key with no colon", "a:\nb", `f:2:1: expected "key: value"`},
		{"a bad escape", `a: "x\uZZZZ"`, "f:1:6: invalid escape"},
		{"half a surrogate pair", `a: "\ud83d"`, "f:1:5: invalid escape"},
		{"a colon in text", "a: Fix: it", `f:1:7: unquoted text cannot contain ": " (quote`},
		{"a leading star", "- *-b200", "f:1:3: *-b200 is an alias"},
		{"a lone star", "- *", "put it in quotes"},
		{"a backtick", "- `x` is new", "put it in quotes"},
		{"a bracket before text", "- [AMD] new", "f:1:9: unexpected text after the value"},
		{"a quote inside quotes", `- "a "b" c"`, "f:1:7: unexpected text after the closing quote"},
		{"an open quote", "a: \"x\nb: 1", "f:1:4: this quote is never closed"},
		{"an open quote closed by the next", "- \"x\n- \"y\"", "f:1:3: this quote runs on"},
		{"an open brace", "a:\n- {b: 1\n", "f:2:3: this { is never closed"},
		{"a missing comma", "a: {b: 1 c: 2}", "f:1:11: unexpected \":\" inside brackets (add the missing comma"},
		{"too much indentation", "a:\n  b: 1\n   c: 2", "f:3:5: unexpected \":\" in text that began on line 2"},
		{"too little indentation", "a:\n    b: 1\n  c: 2", "f:3:3: this line does not line up"},
		{"tabs throughout", "a:\n\tb: 1\nc:\n\td: 1", "f:2:1: a tab is used"},
		{"a tab that would continue text", "a: x\n\t\ty", "f:2:1: a tab is used"},
		{"no-break spaces as indentation", "a:\n\u00a0\u00a0b: 1", "f:2:1: an invisible character"},
		{"a no-break space after a colon", "a: 1\nb:\u00a02", "f:2:3: an invisible character"},
		{"a code fence", "```yaml\na: 1\nb: 2\n```", "f:1:1: a Markdown code fence"},
		{"a conflict over two keys", "a: 1\n<<<<<<< x\nb: 1\n=======\nc: 2\n>>>>>>> y", "f:2:1: unresolved merge conflict"},
		{"Latin-1 throughout", "a: caf\xe9\nb: \xe9", "f:1:7: the text is not UTF-8"},
		{"UTF-16", "\xff\xfea\x00:\x00", "UTF-16"},
		{"an escape character", "a: \x1b[2J", "f:1:4: control character U+001B"},
		{"a second document", "a: 1\n---\nb: 1\n---\n", "f:2:1: a second YAML document"},
		{"a duplicate names both places", "a: 1\nb: 2\n'a': 3", `f:3:1: "a" is already defined at f:1:1`},
		{"columns count characters, after CRLF and spaces", "x: 1  \r\né: {é: 1, é: 2}  \r\n", "f:2:11:"},
		{"an alias of what is broken", "a: &x [\"\\q\"]\nb: *x\nc: {<<: *x}", "f:1:9: invalid escape"},
		{"a merge of text", "a: {<<: b}", "f:1:9: \"<<\" can merge only mappings"},
		{"a list as a key", "? [a]\n: 1", "f:1:3: a list or mapping cannot be a key"},
		{"an empty key", "a: 1\n: 2", "f:2:1: the key before this colon is empty"},
		{"a value inside itself", "a: &x 1\nb: &x [*x]", "f:2:8: *x is an alias of a value that holds it"},
		{"a colon in an anchor", "a: &x:y 1", "f:1:4: & starts an anchor"},
		{"a tag of another kind", "a: !!int x", "f:1:4: the value is not what its tag"},
		{"a block that is not indented", ">\nx", "f:2:1: the text of a block is not indented"},
		{"text after the end", "a: 1\n...\nb: 2", "f:3:1: a second YAML document"},
		{"a key that looks like a directive", "%a: 1\nb: 2", "f:1:1: a value cannot start with %"},
		{"lines are counted at separators", "a: 1\u2028b: 2\u0085a: 3", "f:3:1:"},
		{"an octal", "a: 010", "plain decimal"},
		{"a tag of Python's", "a: !!python/object x", "is not supported"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, errs := read(c.text)
			testutil.Equal(t, fmt.Sprint("errors in ", errs), len(testutil.Diagnostics(t, errs.Err())), 1)
			testutil.Contains(t, errs.Error(), c.want)
		})
	}
}

func TestASyntaxErrorHidesNoneUnderAnotherKey(t *testing.T) {
	_, errs := read("a: x: y\nb: 1\nc: [1,,]\nd: \"\\q\"")
	testutil.Equal(t, "lines", []int{errs[0].Line, errs[1].Line, errs[2].Line, len(errs)}, []int{1, 3, 4, 3})
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for name, c := range map[string]struct{ text, want string }{
		"size":         {strings.Repeat("#", limit.FileSize+1), "larger than the limit of 8 MiB"},
		"marks":        {strings.Repeat("*", limit.Marks+1), "1,000,000 punctuation marks"},
		"brackets":     {strings.Repeat("[", 100_000), "nesting"},
		"dashes":       {strings.Repeat("- ", 100_000), "nesting"},
		"one too many": {strings.Repeat("[", limit.Nesting+1) + strings.Repeat("]", limit.Nesting+1), "nesting"},
		"aliases":      {bomb, "aliases expand"},
		"errors":       {strings.Repeat("a: 1\n", 2*limit.Errors), "more than 500 errors"},
	} {
		t.Run(name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(c.text))
			f.Root()
			last := f.Errors()[len(f.Errors())-1]
			testutil.Equal(t, "code", last.Code, diag.Limit)
			testutil.Contains(t, last.Message, c.want)
		})
	}
	deepest := yamldoc.Open("f", []byte(strings.Repeat("[", limit.Nesting)+strings.Repeat("]", limit.Nesting)))
	deepest.Root()
	testutil.NoError(t, deepest.Errors().Err())
}

func TestAFieldsTypeSettlesNumbersAndBools(t *testing.T) {
	const refused = "refused"
	for text, want := range map[string][2]any{
		"8": {8, refused}, "8.0": {8, refused}, "8.": {8, refused}, "'8.00'": {8, refused}, "1.6e+1": {16, refused}, "1_0.0": {10, refused},
		"1": {1, true}, "0": {0, false}, "'1'": {1, true}, "1.0": {1, true}, "0.0": {0, false},
		"y": {refused, true}, "F": {refused, false}, "'tRue'": {refused, true}, "off": {refused, false},
		"1.5": {refused, refused}, "048": {refused, refused}, "01": {refused, refused}, "0x10": {refused, refused}, "1e3": {refused, refused},
		"1:00": {refused, refused}, ".inf": {refused, refused}, "3.0e+9": {refused, refused}, "-1.0": {refused, refused}, "''": {refused, refused},
	} {
		number, flag := root(text), root(text)
		got := [2]any{number.Int(0), flag.Bool()}
		for i, v := range []yamldoc.Value{number, flag} {
			if v.Bad() {
				got[i] = refused
			}
		}
		testutil.Equal(t, text, got, want)
	}
}
