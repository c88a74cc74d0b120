package sweepplan_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepplan/sweepplan/internal/testutil"
)

const module = "github.com/sweepplan/sweepplan"

// imports returns what each package of the module imports, tests aside, with
// the module's own packages named from its root.
func imports(t *testing.T) map[string][]string {
	all := map[string][]string{}
	text := testutil.Go(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	text = strings.ReplaceAll(strings.ReplaceAll(text, module+"/", "./"), module, ".")
	for _, line := range strings.Split(strings.TrimSpace(text), "\n") {
		words := strings.Fields(line)
		all[words[0]] = words[1:]
	}
	return all
}

// The library, lowest first. A package may import only those before it.
var layers = []string{
	"./diag", "./internal/limit", "./internal/list", "./internal/parallel", "./internal/problem", "./internal/spell", "./internal/keymatch",
	"./internal/canonjson", "./internal/jsonfield", "./internal/marks", "./internal/layout", "./internal/yamldoc", "./internal/recipe",
	"./matrix", "./evalselect", "./jobsplit", "./internal/shard", "./changelog", "./priority", "./actions", "./internal/launcher", "./internal/lint", ".", "./verify", "./report",
}

func TestTheLibraryIsLayeredAndPure(t *testing.T) {
	// None of these reaches a file, a process, the environment, the clock or chance.
	pure := strings.Fields(`archive/zip bytes cmp crypto/sha256 encoding/binary encoding/hex encoding/json errors fmt index/suffixarray io io/fs iter maps math math/big
		path regexp runtime slices strconv strings sync sync/atomic unicode unicode/utf16 unicode/utf8`)
	all := imports(t)
	for i, pkg := range layers {
		allowed := slices.Concat(pure, layers[:i])
		if pkg == "./internal/yamldoc" {
			allowed = append(allowed, "github.com/goccy/go-yaml/scanner", "github.com/goccy/go-yaml/token")
		}
		for _, imported := range all[pkg] {
			if !slices.Contains(allowed, imported) {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
	for pkg, imported := range all {
		if strings.HasPrefix(pkg, "./examples/") && strings.Contains(fmt.Sprint(imported), "/internal/") {
			t.Errorf("%s imports an internal package", pkg)
		}
		if !regexp.MustCompile(`^\./(internal/|cmd/|examples)`).MatchString(pkg) && !slices.Contains(layers, pkg) && pkg != "./gitrev" {
			t.Errorf("public package %s has no layer", pkg)
		}
	}
}

func TestTheLibraryHasNoGlobalStateOrUndocumentedName(t *testing.T) {
	for _, pkg := range layers {
		paths, _ := filepath.Glob(pkg + "/*.go")
		for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			testutil.NoError(t, err)
			for _, decl := range file.Decls {
				checkDeclaration(t, path, decl)
			}
		}
	}
}

func checkDeclaration(t *testing.T, path string, decl ast.Decl) {
	needsComment := func(name *ast.Ident, comments ...*ast.CommentGroup) {
		if name.IsExported() && !strings.Contains(path, "internal") && cmp.Or(comments...) == nil {
			t.Errorf("%s: %s has no comment", path, name)
		}
	}
	if f, ok := decl.(*ast.FuncDecl); ok {
		if f.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")) {
			needsComment(f.Name, f.Doc)
		}
		return
	}
	group := decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			needsComment(spec.Name, group.Doc, spec.Doc)
		case *ast.ValueSpec:
			needsComment(spec.Names[0], group.Doc, spec.Doc, spec.Comment)
			constant := len(spec.Values) == 1 && regexp.MustCompile(`^(regexp.MustCompile|errors.New|sync.OnceValue)\(`).MatchString(types.ExprString(spec.Values[0]))
			if group.Tok == token.VAR && !constant {
				t.Errorf("%s: %s is global state", path, spec.Names[0])
			}
		}
	}
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	testutil.NoError(t, err)
	return string(data)
}

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// A text block after a block of commands or Go is its output.
func TestREADME(t *testing.T) {
	t.Setenv("GOBIN", t.TempDir())
	var output string
	ran := map[string]int{}
	for _, block := range codeBlock.FindAllStringSubmatch(readFile(t, "README.md"), -1) {
		ran[block[1]]++
		switch language, text := block[1], block[2]; language {
		case "sh":
			output = ""
			for _, line := range strings.Split(strings.TrimSpace(text), "\n") {
				command, _, _ := strings.Cut(line, "#")
				if command = strings.TrimSpace(command); command == "go test ./..." { // is running now
					testutil.Contains(t, readFile(t, ".ci/run"), "\n"+command+"\n")
				} else {
					output += testutil.Go(t, strings.Fields(strings.TrimPrefix(command, "go "))...)
				}
			}
		case "go":
			dir := t.TempDir()
			testutil.Files{"main.go": text}.Write(t, dir)
			output = testutil.Go(t, "run", filepath.Join(dir, "main.go"))
		case "text":
			testutil.Contains(t, output, strings.SplitAfter(text, "\n")...)
		}
	}
	testutil.Equal(t, "blocks", ran["sh"] > 0 && ran["go"] > 0 && ran["text"] > 0, true)
}

func TestDocsLinkToWhatExistsAndListEveryCode(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	for _, code := range regexp.MustCompile(`Code = "(.+?)"`).FindAllStringSubmatch(readFile(t, "diag/code.go"), -1) {
		testutil.Contains(t, readFile(t, "docs/findings.md"), code[1])
	}
}

// The files of the root package, lowest first. A file may use only those before it.
var storeys = strings.Fields(`doc
	settings site settingsfile project
	omission plan planjson scope resolve comparison appendonly fingerprint planner sweep verdict explanation explain
	change changeplan difference diffrows diff coverage check edit`)

func TestTheRootPackageFlowsOneWay(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(fset, path, nil, 0)
		testutil.NoError(t, err)
		files = append(files, file)
	}
	testutil.Equal(t, "files with a storey", len(storeys), len(files))

	// Imports fail without an importer, but the package's own names still resolve.
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check(module, fset, files, &info)
	storey := func(pos token.Pos) int {
		return slices.Index(storeys, strings.TrimSuffix(fset.Position(pos).Filename, ".go"))
	}
	for name, object := range info.Uses {
		if object.Pkg() == pkg && (storey(name.Pos()) < 0 || storey(object.Pos()) > storey(name.Pos())) {
			t.Errorf("%s uses %s from %s, which stands above it", fset.Position(name.Pos()), name, fset.Position(object.Pos()).Filename)
		}
	}
}

func TestTheCommandHasNoPowerThatImportersLack(t *testing.T) {
	helpers := strings.Fields("canonjson disk layout limit list problem shard spell")
	for _, imported := range imports(t)["./internal/cli"] {
		if name, ok := strings.CutPrefix(imported, "./internal/"); ok && !slices.Contains(helpers, name) {
			t.Errorf("the command imports %s", imported)
		}
	}
	paths, _ := filepath.Glob("internal/cli/*.go")
	more, _ := filepath.Glob("internal/disk/*.go")
	for _, path := range append(paths, more...) {
		// The one process that the command starts itself is the user's own.
		if strings.Contains(readFile(t, path), `"os/exec"`) && !strings.HasSuffix(path, "_test.go") && filepath.Base(path) != "fingerprint.go" {
			t.Errorf("%s starts a process; git is reached through gitrev", path)
		}
	}
}
