package yamldoc_test

import (
	"fmt"
	"slices"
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
	tests := []struct{ name, text, want string }{
		{name: "bools of YAML 1.1", text: "[yes, No, ON, off, y, 'yes']", want: `[true,false,true,false,"y","yes"]`},
		{
			name: "numbers",
			text: "[1_000, -3, +4, 1.10, 1e3, 1.0e+3, .5, '8']",
			want: `[1000,-3,4,1.1,"1e3",1000.0,0.5,"8"]`,
		},
		{name: "nulls", text: "a:\nb: ~\nc: null\nd: ''", want: `{"a":null,"b":null,"c":null,"d":""}`},
		{name: "an empty item does not swallow the next key", text: "a:\n-\nb: 1", want: `{"a":[null],"b":1}`},
		{
			name: "own keys win, then earlier merges",
			text: "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}",
			want: `{"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"x":0,"y":1,"z":2}}`,
		},
		{name: "a merge at the top", text: "a: &a {b: 1}\n<<: *a", want: `{"a":{"b":1},"b":1}`},
		{name: "a later anchor replaces an earlier", text: "a: &x 1\nb: &x 2\nc: *x", want: `{"a":1,"b":2,"c":2}`},
		{
			name: "a colon inside braces",
			text: "{cluster:east: [cluster:a], b: http://x}",
			want: `{"b":"http://x","cluster:east":["cluster:a"]}`,
		},
		{
			name: "JSON with tabs and no spaces",
			text: "{\n\t\"a\":1,\"b\":[\"\\ud83d\\ude80\",true]\n}",
			want: `{"a":1,"b":["\ud83d\ude80",true]}`,
		},
		{name: "what looks like a merge key inside text", text: "a: x <<:y", want: `{"a":"x <<:y"}`},
		{
			name: "tabs inside text are kept",
			text: "a: x\ty\nb: \"x\t\ty\"\nc:\t1\t# z",
			want: `{"a":"x\ty","b":"x\t\ty","c":1}`,
		},
		{
			name: "wrapped text",
			text: "a: x\n  y\n\n  z\nb: 'x\n  ''y'''\nc: \"x\\\n  \\ y\"",
			want: `{"a":"x y\nz","b":"x 'y'","c":"x y"}`,
		},
		{name: "text wrapped inside brackets", text: "{a: 1, b: x\n  y}", want: `{"a":1,"b":"x y"}`},
		{name: "quotes that run through column 0", text: "a: \"x\nb: y\"\nc: 1", want: `{"a":"x b: y","c":1}`},
		{name: "brackets that run through column 0", text: "a: {x: 1,\ny: 2}\nc: 1", want: `{"a":{"x":1,"y":2},"c":1}`},
		{
			name: "literal blocks",
			text: "a: |\n  x\n   y \n\nb: |-\n  x \nc: |+\n  x\n\nd: |\ne: 1",
			want: `{"a":"x\n y \n","b":"x ","c":"x\n\n","d":"","e":1}`,
		},
		{
			name: "folded blocks",
			text: "a: > # c\n  x\n  y\n\n  z\n    w\nb: >2-\n    x\n  y",
			want: `{"a":"x y\nz\n  w\n","b":"  x\ny"}`,
		},
		{name: "tags", text: "[!!str 1.10, !!int '8']", want: `["1.10",8]`},
		{name: "markers", text: "%YAML 1.1\n--- # c\na: 1\nb: 2\n...\n# c\n", want: `{"a":1,"b":2}`},
		{name: "Windows", text: "\ufeffa: |\r\n  x\r\nb: 2\r\n", want: `{"a":"x\n","b":2}`},
		{name: "old Mac", text: "a: 1\rb: 2\r", want: `{"a":1,"b":2}`},
		{name: "indented as a whole", text: "  a: 1\n  b:\n  - 2", want: `{"a":1,"b":[2]}`},
		{
			name: "wrapped items do not fuse",
			text: "a:\n  b: [x\n    -y 1,\n    z\n    - w, v]",
			want: `{"a":{"b":["x -y 1","z - w","v"]}}`,
		},
		{
			name: "a comment ends wrapped text",
			text: "a: [x\n  --y 2 # why\n  , z]\nb: x\n  -y # why",
			want: `{"a":["x --y 2","z"],"b":"x -y"}`,
		},
		{
			name: "wrapped text may start with any mark",
			text: "a: x\n  \"y\n  [z] &w *v !u |t",
			want: `{"a":"x \"y [z] &w *v !u |t"}`,
		},
		{
			name: "empty blocks swallow nothing",
			text: "- |\n- >-\n\n- |+\n\n- a: >\n  b: |2\n# c\n- x",
			want: `["","","\n",{"a":"","b":""},"x"]`,
		},
		{name: "a block ends at the end of the document", text: "a: |+\n x\n...   # end\n\n", want: `{"a":"x\n"}`},
		{name: "a block with no last line break", text: "a: |\n x", want: `{"a":"x"}`},
		{name: "a block at its key's column", text: "a:\n|\n x\n", want: `{"a":"x\n"}`},
		{name: "a block that looks like keys", text: "--- |\n    a: 1\n    b: 2\n", want: `"a: 1\nb: 2\n"`},
		{
			name: "a block may hold what is refused outside it",
			text: "a: |\n \u00a0x\n \ty\n ```\n",
			want: "{\"a\":\"\\u00a0x\\n\\ty\\n```\\n\"}",
		},
		{
			name: "brackets in quotes do not nest",
			text: "'" + strings.Repeat("[", 2000) + "'",
			want: `"` + strings.Repeat("[", 2000) + `"`,
		},
		{
			name: "every line break ends a comment",
			text: "a: 1 # x\u0085b: 2 # x\u2028c: 3 # x\u2029d: 4\u0085",
			want: `{"a":1,"b":2,"c":3,"d":4}`,
		},
		{
			name: "text keeps separators and folds U+0085",
			text: "- x\u2028  y\u0085  z\n- 'x \u2029 y'\n- >\n x\u2028 y\u2029",
			want: `["x\u2028y z","x\u2029y","x\u2028y\u2029"]`,
		},
		{name: "spaces at a break in quotes", text: "- \"x\\ \n y\t\n z\"\n- 'x\n '' y'", want: `["x  y z","x ' y"]`},
		{
			name: "explicit keys",
			text: "? a\n: - 1\n? b\n? |-\n  c\n: d: {? e\n  : 2}",
			want: `{"a":[1],"b":null,"c":{"d":{"e":2}}}`,
		},
		{name: "an explicit key may end its item", text: "- ? a\n- b", want: `[{"a":null},"b"]`},
		{
			name: "anchors and tags of nothing",
			text: "- &a\n- [&b , *b, !!str , {c: &d}]",
			want: `[null,[null,null,"",{"c":null}]]`,
		},
		{
			name: "an anchor above a mapping",
			text: "&a\nb: &c\n  !!map\n  &d e: 1\nf: [*c, *d]",
			want: `{"b":{"e":1},"f":[{"e":1},"e"]}`,
		},
		{
			name: "tags that change the type",
			text: "[!!float 1, !!float 1e20, !!bool 'yEs', !!null x, !<tag:yaml.org,2002:str> 1]",
			want: `[1.0,1e+20,true,null,"1"]`,
		},
		{name: "an unknown directive", text: "%FOO bar\n---\na: 1", want: `{"a":1}`},
		{name: "a directive inside quotes is text", text: "a: 'x\n%YAML 1.1'", want: `{"a":"x %YAML 1.1"}`},
		{name: "a pair in brackets is a mapping", text: "[a: 1, ? b, c]", want: `[{"a":1},{"b":null},"c"]`},
		{name: "a key in braces needs no value", text: "{a, b:, c: }", want: `{"a":null,"b":null,"c":null}`},
		{name: "a colon in braces may be on the next line", text: "{'a'\n: 1}", want: `{"a":1}`},
		{name: "a bare tag takes the quotes away", text: "[! '1', ! [a]]", want: `[1,["a"]]`},
		{name: "a tag makes a merge key", text: "{!!merge x: {a: 1}}", want: `{"a":1}`},
		{name: "a quoted merge key is text", text: "{'<<': {a: 1}}", want: `{"<<":{"a":1}}`},
		{name: "a tagged float keeps its digits", text: "[!!float '1.50', !!float 1_0]", want: `[1.5,10.0]`},
		{
			name: "a directive may define a tag that is not used",
			text: "%TAG !e! tag:x\n%TAG\n---\na: 1",
			want: `{"a":1}`,
		},
		{name: "an anchor may have any letter and digit", text: "[&azAZ09-_ 1, *azAZ09-_]", want: `[1,1]`},
		{name: "an anchor given again inside its value", text: "[&a [&a 1], *a]", want: `[[1],1]`},
		{name: "a block may be indented by nine", text: "a: |9\n          x\n", want: `{"a":" x\n"}`},
		{name: "a tab may follow a dash", text: "-\ta", want: `["a"]`},
		{name: "escapes", text: `"\x41\u00e9\U0001F680\t\0"`, want: `"A\u00e9\ud83d\ude80\t\u0000"`},
		{name: "single quotes keep a backslash", text: `'a\'`, want: `"a\\"`},
		{name: "the replacement character is text", text: "a~\ufffd", want: `"a~\ufffd"`},
		{
			name: "what is almost a conflict marker is text",
			text: "<<<<<<<<\n======\n=======x",
			want: `"<<<<<<<< ====== =======x"`,
		},
		{name: "what is almost a document marker is text", text: "---a", want: `"---a"`},
		{name: "one sign of a conflict marker is text", text: "<abcdef g", want: `"<abcdef g"`},
		{name: "a no-break space may follow a colon in a value", text: "a: b:\u00a0c", want: `{"a":"b:\u00a0c"}`},
		{name: "and in an item of several words", text: "- a b:\u00a0c", want: `["a b:\u00a0c"]`},
		{name: "zero and long integers", text: "[0, -0, +99999999999999999999]", want: `[0,0,99999999999999999999]`},
		{
			name: "every bracket ends an empty value",
			text: "[{a:}, [b:], {c:[1]}, {d:{}}, {e:,f}]",
			want: `[{"a":null},[{"b":null}],{"c":[1]},{"d":{}},{"e":null,"f":null}]`,
		},
		{name: "text in brackets may start with a colon", text: "[:a, :b, {c: :d}]", want: `[":a",":b",{"c":":d"}]`},
		{name: "a tag and an anchor may wrap inside brackets", text: "[!!str\n&a 1, *a]", want: `["1","1"]`},
		{name: "an anchor may end the text", text: "a: &x", want: `{"a":null}`},
		{name: "the version needs no marker after it", text: "%YAML 1.1\na: 1", want: `{"a":1}`},
		{name: "a document may end twice", text: "a: |+\n x\n...\n...\n", want: `{"a":"x\n"}`},
		{name: "an empty document may end", text: "...\n", want: `null`},
		{name: "only comments", text: "# nothing\n", want: `null`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, errs := read(test.text)
			testutil.NoError(t, errs.Err())
			testutil.Same(t, "value", got, test.want)
		})
	}
}

func TestOneMistakeGivesOneError(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{name: "a key with no colon", text: "a:\nb", want: `f:2:1: expected "key: value"`},
		{name: "a bad escape", text: `a: "x\uZZZZ"`, want: "f:1:6: invalid escape"},
		{name: "half a surrogate pair", text: `a: "\ud83d"`, want: "f:1:5: invalid escape"},
		{name: "a colon in text", text: "a: Fix: it", want: `f:1:7: unquoted text cannot contain ": " (quote`},
		{name: "a leading star", text: "- *-b200", want: "f:1:3: *-b200 is an alias"},
		{name: "a lone star", text: "- *", want: "put it in quotes"},
		{name: "a backtick", text: "- `x` is new", want: "put it in quotes"},
		{name: "a bracket before text", text: "- [AMD] new", want: "f:1:9: unexpected text after the value"},
		{name: "a quote inside quotes", text: `- "a "b" c"`, want: "f:1:7: unexpected text after the closing quote"},
		{name: "an open quote", text: "a: \"x\nb: 1", want: "f:1:4: this quote is never closed"},
		{name: "an open quote closed by the next", text: "- \"x\n- \"y\"", want: "f:1:3: this quote runs on"},
		{name: "an open brace", text: "a:\n- {b: 1\n", want: "f:2:3: this { is never closed"},
		{
			name: "a missing comma",
			text: "a: {b: 1 c: 2}",
			want: "f:1:11: unexpected \":\" inside brackets (add the missing comma",
		},
		{
			name: "too much indentation",
			text: "a:\n  b: 1\n   c: 2",
			want: "f:3:5: unexpected \":\" in text that began on line 2",
		},
		{name: "too little indentation", text: "a:\n    b: 1\n  c: 2", want: "f:3:3: this line does not line up"},
		{name: "tabs throughout", text: "a:\n\tb: 1\nc:\n\td: 1", want: "f:2:1: a tab is used"},
		{name: "a tab that would continue text", text: "a: x\n\t\ty", want: "f:2:1: a tab is used"},
		{name: "no-break spaces as indentation", text: "a:\n\u00a0\u00a0b: 1", want: "f:2:1: an invisible character"},
		{name: "a no-break space after a colon", text: "a: 1\nb:\u00a02", want: "f:2:3: an invisible character"},
		{name: "one in wrapped text", text: "a: x\n  b:\u00a0c", want: "f:2:5: an invisible character"},
		{name: "a code fence", text: "```yaml\na: 1\nb: 2\n```", want: "f:1:1: a Markdown code fence"},
		{
			name: "a conflict over two keys",
			text: "a: 1\n<<<<<<< x\nb: 1\n=======\nc: 2\n>>>>>>> y",
			want: "f:2:1: unresolved merge conflict",
		},
		{name: "Latin-1 throughout", text: "a: caf\xe9\nb: \xe9", want: "f:1:7: the text is not UTF-8"},
		{name: "UTF-16", text: "\xff\xfea\x00:\x00", want: "f:1:1: the text is not UTF-8 (it looks like UTF-16"},
		{name: "an escape character", text: "a: \x1b[2J", want: "f:1:4: control character U+001B"},
		{name: "one in a file of comments", text: "# \x1b", want: "f:1:3: control character U+001B"},
		{name: "a second document", text: "a: 1\n---\nb: 1\n---\n", want: "f:2:1: a second YAML document"},
		{
			name: "a duplicate names both places",
			text: "a: 1\nb: 2\n'a': 3",
			want: `f:3:1: "a" is already defined at f:1:1`,
		},
		{
			name: "columns count characters, after CRLF and spaces",
			text: "x: 1  \r\né: {é: 1, é: 2}  \r\n",
			want: "f:2:11:",
		},
		{
			name: "an alias of what is broken",
			text: "a: &x [\"\\q\"]\nb: *x\nc: {<<: *x}",
			want: "f:1:9: invalid escape",
		},
		{name: "a merge of text", text: "a: {<<: b}", want: "f:1:9: \"<<\" can merge only mappings"},
		{name: "a list as a key", text: "? [a]\n: 1", want: "f:1:3: a list or mapping cannot be a key"},
		{name: "an empty key", text: "a: 1\n: 2", want: "f:2:1: the key before this colon is empty"},
		{name: "an empty key in braces", text: "{: 1}", want: "f:1:2: the key before this colon is empty"},
		{
			name: "a colon left of its explicit key",
			text: "a:\n  ? b\n: 1",
			want: "f:3:1: the key before this colon is empty",
		},
		{
			name: "a value inside itself",
			text: "a: &x 1\nb: &x [*x]",
			want: "f:2:8: *x is an alias of a value that holds it",
		},
		{name: "a colon in an anchor", text: "a: &x:y 1", want: "f:1:4: & starts an anchor"},
		{name: "a tag of another kind", text: "a: !!int x", want: "f:1:4: the value is not what its tag"},
		{name: "a block that is not indented", text: ">\nx", want: "f:2:1: the text of a block is not indented"},
		{name: "text after the end", text: "a: 1\n...\nb: 2", want: "f:3:1: a second YAML document"},
		{name: "text after an empty document", text: "...\na: 1", want: "f:2:1: a second YAML document"},
		{name: "a key that looks like a directive", text: "%a: 1\nb: 2", want: "f:1:1: a value cannot start with %"},
		{name: "lines are counted at separators", text: "a: 1\u2028b: 2\u0085a: 3", want: "f:3:1:"},
		{name: "two anchors", text: "a: &x &y 1", want: "f:1:7: a value can have only one anchor and one tag"},
		{name: "two tags", text: "a: !!str !!str 1", want: "f:1:10: a value can have only one anchor and one tag"},
		{
			name: "an anchor on an alias",
			text: "a: &x 1\nb: &y *x",
			want: "f:2:7: an alias cannot have an anchor or a tag",
		},
		{name: "text that touches a block's mark", text: "a: >x", want: "f:1:4: a value cannot start with > here"},
		{name: "text after a block's mark", text: "a: > 5", want: "f:1:4: a value cannot start with > here"},
		{name: "a block inside brackets", text: "[ |\n x\n]", want: "f:1:3: a value cannot start with | here"},
		{name: "a block with two signs", text: "a: |+-\n x", want: "f:1:4: a value cannot start with | here"},
		{name: "a block with two digits", text: "a: |12\n x", want: "f:1:4: a value cannot start with | here"},
		{name: "a block indented by zero", text: "a: |0\n x", want: "f:1:4: a value cannot start with | here"},
		{
			name: "a colon after a block's mark",
			text: "- |:\n           x",
			want: "f:1:3: a value cannot start with | here",
		},
		{name: "a question mark as a value", text: "a: ? b", want: "f:1:4: a value cannot start with ? here"},
		{name: "a closing bracket as a value", text: "a: ]", want: "f:1:4: a value cannot start with ] here"},
		{name: "two commas", text: "[a,,b]", want: "f:1:4: expected a value here"},
		{name: "a dash as a value", text: "a: - b", want: "f:1:4: expected a value here"},
		{
			name: "the wrong closing bracket",
			text: "a: [b\n  }",
			want: "f:2:3: expected a comma, or ] to close the [ of line 1",
		},
		{name: "an open bracket before the next item", text: "- ['a'\n- b", want: "f:1:3: this [ is never closed"},
		{
			name: "a comma missing at the end of a line",
			text: "{a: 1\n b: 2}",
			want: "f:2:3: unexpected \":\" inside brackets (add the missing comma or",
		},
		{name: "a comma missing within a line", text: "{a: 1 b: 2}", want: "(add the missing comma before the field"},
		{name: "a key that wraps inside brackets", text: "[a\n b: 2]", want: "a key cannot wrap over lines"},
		{name: "a key that wraps inside braces", text: "{a\n b: 2}", want: "a key cannot wrap over lines"},
		{name: "an item among keys", text: "a: 1\n- b", want: "f:2:1: this line does not line up"},
		{name: "a tab after spaces", text: "a:\n  \tb: 1", want: "f:2:3: a tab is used"},
		{name: "a zero-width space as indentation", text: "a:\n\u200bb: 1", want: "f:2:1: an invisible character"},
		{name: "a byte order mark in the middle", text: "a: 1\n\ufeffb: 1", want: "f:2:1: an invisible character"},
		{
			name: "a no-break space after an item's first key",
			text: "- a:\u00a0b",
			want: "f:1:5: an invisible character",
		},
		{name: "a conflict's middle alone", text: "a: 1\n=======", want: "f:2:1: unresolved merge conflict"},
		{name: "a conflict's ancestor alone", text: "a: 1\n||||||| x", want: "f:2:1: unresolved merge conflict"},
		{name: "a conflict's end alone", text: "a: 1\n>>>>>>> x", want: "f:2:1: unresolved merge conflict"},
		{name: "UTF-16 with the high byte first", text: "\xfe\xff\x00a", want: "UTF-16"},
		{name: "UTF-16 with no mark", text: "a\x00:\x00", want: "UTF-16"},
		{name: "a zero byte further on", text: "a:\x00", want: "f:1:3: control character U+0000"},
		{name: "a delete character", text: "a: \x7f", want: "f:1:4: control character U+007F"},
		{name: "a reversed byte order mark", text: "a: \ufffe", want: "f:1:4: control character U+FFFE"},
		{name: "the last code point of the plane", text: "a: \uffff", want: "f:1:4: control character U+FFFF"},
		{name: "an escape that is cut short", text: `a: "\u12`, want: "f:1:5: invalid escape"},
		{name: "an open quote that ends in an escape", text: `a: "\x41`, want: "f:1:4: this quote is never closed"},
		{
			name: "a surrogate pair of two kinds of escape",
			text: `a: "\U0000d83d\U0000de80"`,
			want: "f:1:5: invalid escape",
		},
		{name: "two first halves of a surrogate pair", text: `a: "\ud83d\ud83d"`, want: "f:1:5: invalid escape"},
		{
			name: "a directive that redefines the standard tags",
			text: "%TAG !! tag:x\n---\na: 1",
			want: "f:1:1: a %TAG directive",
		},
		{name: "one that gives them no prefix", text: "%TAG !!\n---\na: 1", want: "f:1:1: a %TAG directive"},
		{name: "one with no marker after it", text: "%TAG !! x\n", want: "f:1:1: a value cannot start with %"},
		{name: "two merge keys", text: "a: {<<: {}, <<: {}}", want: `f:1:13: "<<" is already defined at f:1:5`},
		{
			name: "two mappings that ran together",
			text: "x:\n  a: 1\n  b: 1\n  a: 2\n  b: 2",
			want: "f:2:3 (2 keys in a row are repeated",
		},
		{name: "a list's tag on a mapping", text: "!!seq {}", want: "is not what its tag"},
		{name: "a mapping's tag on a list", text: "!!map []", want: "is not what its tag"},
		{name: "a text's tag on a list", text: "!!str []", want: "is not what its tag"},
		{name: "an integer's tag on a fraction", text: "!!int 1.5", want: "is not what its tag"},
		{name: "a float's tag on a word", text: "!!float x.y", want: "is not what its tag"},
		{name: "a bool's tag on a word", text: "!!bool x", want: "is not what its tag"},
		{name: "binary data", text: "!!binary aGk=", want: `tag "!!binary" is not supported`},
		{name: "a float in base 60", text: "a: !!float 1:30", want: `must be a plain decimal number, not "1:30.0"`},
		{
			name: "one with a fraction",
			text: "a: !!float 1:30.5",
			want: `must be a plain decimal number, not "1:30.5"`,
		},
		{name: "digits that are no octal", text: "a: 09", want: "plain decimal"},
		{name: "a hexadecimal", text: "a: 0x10", want: "plain decimal"},
		{name: "a value after the end's marker", text: "... a", want: "f:1:1: a second YAML document"},
		{name: "a star before a dot", text: "- *.x", want: "f:1:3: * starts an anchor or alias, whose name"},
		{name: "a dot in an anchor", text: "- &a.b 1", want: "f:1:3: & starts an anchor or alias, whose name"},
		{
			name: "a brace that touches an anchor",
			text: "- &a{}",
			want: "f:1:3: & starts an anchor or alias, whose name",
		},
		{
			name: "a bracket that touches an anchor",
			text: "- &a[]",
			want: "f:1:3: & starts an anchor or alias, whose name",
		},
		{name: "a lone ampersand", text: "- & 1", want: "f:1:3: a value cannot start with & here"},
		{name: "a first key that wraps", text: "a\n b: 1", want: `f:2:3: unexpected ":" in text that began on line 1`},
		{name: "a later key that wraps", text: "- a: 1\n  'b\n  c': 1", want: `f:2:3: expected "key: value"`},
		{name: "an open bracket after a comma", text: "- [a,\n- b", want: "f:1:3: this [ is never closed"},
		{name: "a line out of place after quotes", text: "a: 'x'\n  b", want: "f:2:3: this line does not line up"},
		{name: "a line out of place after a block", text: "|\n x\ny", want: "f:3:1: this line does not line up"},
		{name: "quotes after an empty block", text: ">\n'x'", want: "f:2:1: this line does not line up"},
		{
			name: "text after a comment ends a block",
			text: "a: |\n# c\n  x",
			want: "f:3:3: this line does not line up",
		},
		{name: "a long tag that is not closed", text: "!<tag:yaml.org,2002:str 1", want: "is not supported"},
		{name: "a float's tag on infinity", text: "!!float inf", want: "is not what its tag"},
		{
			name: "a list as a key after an empty one",
			text: "'': 1\n? []\n: 2",
			want: "f:2:3: a list or mapping cannot be a key",
		},
		{name: "an octal", text: "a: 010", want: "plain decimal"},
		{name: "a tag of Python's", text: "a: !!python/object x", want: "is not supported"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, errs := read(test.text)
			if len(testutil.Diagnostics(t, errs.Err())) != 1 {
				t.Fatalf("want one error, got:\n%v", errs)
			}
			testutil.Contains(t, errs.Error(), test.want)
		})
	}
}

func TestASyntaxErrorHidesNoneUnderAnotherKey(t *testing.T) {
	tests := []struct {
		name, text string
		wantLines  []int
	}{
		{name: "each key has its own error", text: "a: x: y\nb: 1\nc: [1,,]\nd: \"\\q\"", wantLines: []int{1, 3, 4}},
		{name: "the keys may be indented", text: "# c\n a: x: y\n\n b: x: y", wantLines: []int{2, 4}},
		{name: "a key may be explicit", text: "a: x: y\n? b\n: [1,,]", wantLines: []int{1, 3}},
		{name: "a list at the key's column stays with it", text: "a: x: y\nb:\n- c: 1", wantLines: []int{1}},
		{name: "an anchor serves later keys", text: "a: &x 1\nb: x: y\nc: *x", wantLines: []int{2}},
		{name: "a broken key still counts", text: "a: 1\n'b': x: y\nb: 2", wantLines: []int{2, 3}},
		{name: "unless it is empty", text: "'': 1\n'': x: y", wantLines: []int{2}},
		{name: "a line that is no key is named", text: "a: x: y\nb:c", wantLines: []int{1, 2}},
		{name: "a list is not cut", text: "- x: y: z\n- x: y: z", wantLines: []int{1}},
		{name: "braces are not cut", text: "{a: 1,\nb: [1,,],\nc: 2}", wantLines: []int{2}},
		{name: "keys that do not line up are not cut", text: "  a: x: y\nb: x: y", wantLines: []int{1}},
		{name: "repeats at the top are each named", text: "a: 1\nb: 1\na: 2\nb: 2", wantLines: []int{3, 4}},
		{name: "repeats apart are each named", text: "- a: 1\n  a: 2\n  b: 1\n  b: 2", wantLines: []int{2, 4}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, errs := read(test.text)
			var lines []int
			for _, d := range errs {
				lines = append(lines, d.Line)
			}
			testutil.Same(t, "lines of "+errs.Error(), lines, test.wantLines)
		})
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// aliases returns a list with a text, and aliases of it that weigh the limit together.
func aliases() string {
	const count = 64
	text := strings.Repeat("x", limit.AliasSize/count-limit.ValueSize)
	return "- &a " + text + strings.Repeat("\n- *a", count)
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	const tooManyMarks = "1,000,000 punctuation marks"
	tests := []struct{ name, text, want string }{
		{name: "a byte too many", text: strings.Repeat("#", limit.FileSize+1), want: "larger than the limit of 8 MiB"},
		{name: "a mark too many", text: strings.Repeat("*", limit.Marks+1), want: tooManyMarks},
		{
			name: "dashes and pairs of quotes are marks",
			text: strings.Repeat("*", limit.Marks-2) + `- ""''`,
			want: tooManyMarks,
		},
		{name: "brackets without end", text: strings.Repeat("[", 100_000), want: "nesting"},
		{name: "dashes without end", text: strings.Repeat("- ", 100_000), want: "nesting"},
		{name: "a level too many", text: nested(limit.Nesting + 1), want: "nesting"},
		{name: "aliases of aliases", text: bomb, want: "aliases expand to more than the limit of 16 MiB"},
		{name: "an alias too many", text: aliases() + "\n- &b\n- *b", want: "aliases expand"},
		{name: "an error too many", text: strings.Repeat("a: 1\n", limit.Errors+2), want: "more than 500 errors"},
		{
			name: "syntax errors without end",
			text: strings.Repeat("a: x: y\n", 2*limit.Errors),
			want: "more than 500 errors",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(test.text))
			f.Root()
			errs := testutil.Diagnostics(t, f.Errors())
			last := errs[len(errs)-1]
			testutil.Same(t, "code", last.Code, diag.Limit)
			testutil.Contains(t, last.Message, test.want)
		})
	}
}

func TestAFileMayReachEachLimit(t *testing.T) {
	tests := []struct {
		name, text string
		wantErrors int
	}{
		{name: "bytes", text: strings.Repeat("#", limit.FileSize)},
		{name: "marks", text: "#" + strings.Repeat("*", limit.Marks-1) + `"'`},
		{name: "levels", text: nested(limit.Nesting)},
		{name: "aliases", text: aliases()},
		{name: "errors", text: strings.Repeat("a: 1\n", limit.Errors+1), wantErrors: limit.Errors},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := yamldoc.Open("f", []byte(test.text))
			f.Root()
			want := slices.Repeat([]diag.Code{diag.DuplicateKey}, test.wantErrors)
			testutil.Same(t, "codes", testutil.Codes(f.Errors()), want)
			testutil.Same(t, "Full", f.Full(), false)
		})
	}
}

func TestRawLinesKeepTheirBreaks(t *testing.T) {
	got := yamldoc.RawLines([]byte("\ufeffa\r\nb\rc\n\né\u0085e\u2028f\u2029g"))
	testutil.Same(t, "lines", got, []string{"a\r\n", "b\r", "c\n", "\n", "é\u0085", "e\u2028", "f\u2029", "g"})
	testutil.Same(t, "lines that end in a break", yamldoc.RawLines([]byte("a\n")), []string{"a\n"})
}
