package message

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	placeholder = regexp.MustCompile(`\{[a-z_]+(:q)?\}`)
	codeForm    = regexp.MustCompile(`^("[a-z]+(_[a-z]+)*"|message\.\w+)$`)
)

// mistakesIn checks each call of message.New in a file. english has the text of each code seen so far.
func mistakesIn(file *ast.File, english map[string]string) []string {
	var mistakes []string
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || types.ExprString(call.Fun) != "message.New" {
			continue
		}
		code := types.ExprString(call.Args[0])
		text, isLiteral := literal(call.Args[1])
		earlier, seen := english[code]
		english[code] = text
		switch {
		case !codeForm.MatchString(code) || !isLiteral:
			mistakes = append(mistakes, code+" needs a fixed code in snake case and a fixed text, or nobody can translate it")
		case strings.ContainsAny(placeholder.ReplaceAllString(text, ""), "{}"):
			mistakes = append(mistakes, code+" has a malformed placeholder")
		case len(placeholders(text)) != len(call.Args)-2:
			mistakes = append(mistakes, code+" needs one value for each placeholder")
		case seen && earlier != text:
			mistakes = append(mistakes, code+" also stands for: "+earlier)
		}
	}
	return mistakes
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

func TestEveryCodeHasOneTextAndItsValues(t *testing.T) {
	const root = "../.."
	english := map[string]string{}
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
		if err != nil {
			return err
		}
		for _, mistake := range mistakesIn(file, english) {
			t.Errorf("%s: %s", path, mistake)
		}
		return nil
	})
	if err != nil || len(english) == 0 {
		t.Fatalf("found %d codes; error: %v", len(english), err)
	}
}

func TestMistakesAreCaught(t *testing.T) {
	for source, wrong := range map[string]bool{
		`message.New("gone", "{host} is gone", h)`:    false,
		`message.New("gone", "{host} is gone")`:       true,
		`message.New("gone", "{host} is gone", h, w)`: true,
		`message.New("gone", "{host is gone", h)`:     true,
		`message.New("gone", h+" is gone")`:           true,
		`message.New("taken", "other words")`:         true,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; var _ = "+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := mistakesIn(file, map[string]string{`"taken"`: "words"}); (len(got) > 0) != wrong {
			t.Errorf("%s is misjudged: %q", source, got)
		}
	}
}
