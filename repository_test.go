package sweepplan_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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

// The public packages, lowest first. Each may import only those before it.
var publicPackages = []string{
	"./diag",
	"./matrix",
	"./evalselect",
	"./jobsplit",
	"./changelog",
	"./priority",
	"./actions",
	"./rule",
	".",
	"./verify",
	"./report",
	"./gitrev",
}

// impure matches the packages that may reach files, processes and the environment.
var impure = regexp.MustCompile(`^\./(gitrev|cmd|examples|internal/(cli|disk|git|action|testutil))(/|$)`)

func TestImportsFlowOneWay(t *testing.T) {
	for pkg, imported := range imports(t) {
		level := slices.Index(publicPackages, pkg)
		isPublic := !regexp.MustCompile(`^\./(internal|cmd|examples)(/|$)`).MatchString(pkg)
		if isPublic && level < 0 {
			t.Errorf("public package %s is not in publicPackages", pkg)
		}
		for _, other := range imported {
			if isPublic && slices.Index(publicPackages, other) > level {
				t.Errorf("%s imports %s, which stands above it", pkg, other)
			}
			if strings.HasPrefix(pkg, "./examples/") && strings.HasPrefix(other, "./internal/") {
				t.Errorf("%s imports %s, which users cannot", pkg, other)
			}
		}
	}
}

func TestTheLibraryIsPure(t *testing.T) {
	const outside = "os|net|syscall|log|path/filepath|math/rand|crypto/rand|golang.org/x/sys"
	reachesOutside := regexp.MustCompile("^(" + outside + ")(/|$)")
	readsClock := regexp.MustCompile(`\btime\.(Now|Since|Until|Sleep|After|Tick|New)`)
	for pkg, imported := range imports(t) {
		if impure.MatchString(pkg) {
			continue
		}
		for _, other := range imported {
			if reachesOutside.MatchString(other) || impure.MatchString(other) {
				t.Errorf("%s imports %s", pkg, other)
			}
		}
		for _, path := range sourceFiles(t, pkg) {
			if readsClock.MatchString(readFile(t, path)) {
				t.Errorf("%s reads the clock", path)
			}
		}
	}
}

// sourceFiles returns the Go files of a package, less its tests.
func sourceFiles(t *testing.T, pkg string) []string {
	paths, err := filepath.Glob(pkg + "/*.go")
	testutil.NoError(t, err)
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") })
}

func TestEveryPublicNameHasAComment(t *testing.T) {
	for _, pkg := range publicPackages {
		for _, path := range sourceFiles(t, pkg) {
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
		if name.IsExported() && cmp.Or(comments...) == nil {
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
		}
	}
}
