package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentdeck/core/message"
)

var (
	placeholder = regexp.MustCompile(`\{([a-z_]+)(:q)?\}`)
	codeForm    = regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`)
)

// usage collects what the sources say.
type usage struct {
	// constants are the codes that have a name, as in "message.NoSession".
	constants map[string]string
	// english is the text of each key of the catalogue.
	english  map[string]string
	mistakes []string
}

// read checks each call of message.New, message.Phrase and Tr in a file.
func (u *usage) read(file *ast.File) {
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		called := types.ExprString(call.Fun)
		if called == "message.New" {
			u.addMessage(call.Args)
		} else if called == "message.Phrase" || strings.HasSuffix(called, ".Tr") {
			text, _ := literal(call.Args[0])
			u.add(text, call.Args)
		}
	}
}

func (u *usage) addMessage(args []ast.Expr) {
	code, isLiteral := literal(args[0])
	if !isLiteral {
		code = u.constants[types.ExprString(args[0])]
	}
	if !codeForm.MatchString(code) {
		u.mistakes = append(u.mistakes, types.ExprString(args[0])+" is not a fixed code in snake case")
		return
	}
	u.add(codeKey(message.Code(code)), args[1:])
}

// add takes the English and its values.
func (u *usage) add(key string, args []ast.Expr) {
	text, isLiteral := literal(args[0])
	earlier, seen := u.english[key]
	mistake := ""
	switch {
	case !isLiteral:
		mistake = "is not a fixed text, so nobody can translate it"
	case strings.ContainsAny(placeholder.ReplaceAllString(text, ""), "{}"):
		mistake = "has a malformed placeholder"
	case len(names(text)) != len(args)-1:
		mistake = "needs one value for each placeholder"
	case strings.Contains(key, " = "):
		mistake = "has the catalogue's separator in it"
	case seen && earlier != text:
		mistake = "has the same code as: " + earlier
	default:
		u.english[key] = text
		return
	}
	u.mistakes = append(u.mistakes, types.ExprString(args[0])+" "+mistake)
}

// names returns a template's placeholders, sorted, each once.
func names(template string) []string {
	var all []string
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		all = append(all, match[1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// literal returns the value of a string literal, or of a sum of them.
func literal(e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftOK := literal(e.X)
		right, rightOK := literal(e.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}

func parse(t *testing.T, path string, source any) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func readSources(t *testing.T) *usage {
	t.Helper()
	const root = "../.."
	u := &usage{constants: map[string]string{}, english: map[string]string{}}
	for node := range ast.Preorder(parse(t, "../message/codes.go", nil)) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			u.constants["message."+spec.Names[0].Name], _ = literal(spec.Values[0])
		}
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			u.read(parse(t, path, nil))
		}
		return nil
	})
	if err != nil || len(u.english) == 0 {
		t.Fatalf("found %d texts; error: %v", len(u.english), err)
	}
	return u
}

func TestTheCatalogueHasAllThatIsSaidAndNoMore(t *testing.T) {
	u := readSources(t)
	for _, mistake := range u.mistakes {
		t.Error(mistake)
	}
	u.english[codeKey(message.Several)] = "{first}\n{second}" // package message says this one itself
	missing := maps.Clone(u.english)
	for e := range entries() {
		english, used := u.english[e.key]
		_, first := missing[e.key]
		delete(missing, e.key)
		switch {
		case !used:
			t.Errorf("%s: remove %q, which nothing says", e.file, e.key)
		case !first:
			t.Errorf("%s: remove %q, which has another line already", e.file, e.key)
		case e.translation == "" || !slices.Equal(names(e.translation), names(english)):
			t.Errorf("%s: %q needs a translation with the placeholders %q", e.file, e.key, names(english))
		}
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(missing)) {
		lines = append(lines, strings.ReplaceAll(key+" = "+missing[key], "\n", `\n`))
	}
	if len(lines) > 0 {
		t.Errorf("add these lines to a file in core/language/zh, with the right side in Chinese:\n%s", strings.Join(lines, "\n"))
	}
}

func TestMistakesAreCaught(t *testing.T) {
	for source, wrong := range map[string]bool{
		`message.New("gone", "{host} is gone", h)`:    false,
		`message.New("gone", "{host} is gone")`:       true,
		`message.New("gone", "{host} is gone", h, w)`: true,
		`message.New("gone", "{host is gone", h)`:     true,
		`message.New("gone", h+" is gone")`:           true,
		`message.New(code, "gone")`:                   true,
		`message.New("taken", "other words")`:         true,
		`l.Tr("{host} is gone", h)`:                   false,
		`l.Tr("{host} is gone")`:                      true,
		`w.l.Tr(label)`:                               true,
	} {
		u := usage{english: map[string]string{"@taken": "words"}}
		u.read(parse(t, "", "package p; var _ = "+source))
		if (len(u.mistakes) > 0) != wrong {
			t.Errorf("%s is misjudged: %q", source, u.mistakes)
		}
	}
}
