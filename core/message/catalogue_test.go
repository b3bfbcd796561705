package message

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var placeholder = regexp.MustCompile(`\{([a-z_]+)(:q)?\}`)

// placeholders lists the names in a code's English, sorted.
func placeholders(c Code) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(c.English(), -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// declared returns the constants of codes.go by their Go names.
func declared(t *testing.T) map[string]Code {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "codes.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	codes := map[string]Code{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			codes[spec.Names[0].Name] = Code(stringValue(spec.Values[0]))
		}
	}
	return codes
}

func stringValue(e ast.Expr) string {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value)
	return value
}

func TestEveryCodeHasOneText(t *testing.T) {
	codes := declared(t)
	listed := Codes()
	if len(listed) != len(codes) {
		t.Errorf("there are %d codes and %d texts", len(codes), len(listed))
	}
	names := map[Code]string{}
	for name, code := range codes {
		if other, taken := names[code]; taken {
			t.Errorf("%s and %s are the same code", name, other)
		}
		names[code] = name
		if !slices.Contains(listed, code) {
			t.Errorf("%s has no English", name)
		}
		if rest := placeholder.ReplaceAllString(code.English(), ""); strings.ContainsAny(rest, "{}") {
			t.Errorf("%s has a malformed placeholder: %s", name, code.English())
		}
	}
}

// use is one place where a code is named.
type use struct {
	name string
	// args are the names that With is given there, sorted.
	args []string
	// tested is set where the code is only compared with another, and so needs no arguments.
	tested bool
}

// usesIn finds each message.Name in a file.
func usesIn(file *ast.File) []use {
	var uses []use
	ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			return true
		}
		if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "message" {
			uses = append(uses, useOf(selector.Sel.Name, parents))
		}
		return true
	})
	return uses
}

func useOf(name string, parents []ast.Node) use {
	u := use{name: name}
	switch parent := parents[len(parents)-1].(type) {
	case *ast.BinaryExpr, *ast.CaseClause:
		u.tested = true
	case *ast.CallExpr:
		function, ok := parent.Fun.(*ast.SelectorExpr)
		u.tested = ok && function.Sel.Name == "Is"
	case *ast.SelectorExpr:
		if call, ok := parents[len(parents)-2].(*ast.CallExpr); ok && parent.Sel.Name == "With" {
			u.args = argumentNames(call)
		}
	}
	return u
}

func argumentNames(call *ast.CallExpr) []string {
	var names []string
	for pair := range slices.Chunk(call.Args, 2) {
		if len(pair) < 2 {
			return []string{"(a name with no value)"}
		}
		names = append(names, stringValue(pair[0]))
	}
	slices.Sort(names)
	return names
}

// usesInTree returns the uses in each Go file of the project but the tests, whatever its build constraints.
func usesInTree(t *testing.T) map[string][]use {
	t.Helper()
	const root = "../.."
	uses := map[string][]use{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			uses[path] = usesIn(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func (u use) agreesWith(code Code) bool { return u.tested || slices.Equal(u.args, placeholders(code)) }

func TestEveryUseGivesTheArgumentsOfItsText(t *testing.T) {
	codes := declared(t)
	for path, uses := range usesInTree(t) {
		for _, u := range uses {
			code, ok := codes[u.name]
			if ok && !u.agreesWith(code) {
				t.Errorf("%s gives %s the arguments %q, and its text has %q", path, u.name, u.args, placeholders(code))
			}
		}
	}
}

func TestWrongArgumentsAreCaught(t *testing.T) {
	for source, right := range map[string]bool{
		`message.HostOffline.With("host", h)`:           true,
		`errors.Is(err, message.HostOffline)`:           true,
		`message.HostOffline`:                           false,
		`message.HostOffline.With("host")`:              false,
		`message.HostOffline.With("name", h)`:           false,
		`message.HostOffline.With("host", h, "why", w)`: false,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; var _ = "+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		if uses := usesIn(file); len(uses) != 1 || uses[0].agreesWith(HostOffline) != right {
			t.Errorf("%s is misjudged: %+v", source, uses)
		}
	}
}
