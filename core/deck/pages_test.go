package deck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestEveryPageHasARow(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "pages.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	named := 0
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || spec.Type == nil || types.ExprString(spec.Type) != "Page" {
			continue
		}
		named++
		row := pages[Page(strings.Trim(types.ExprString(spec.Values[0]), `"`))]
		if row.draw == nil || row.buttons == nil {
			t.Errorf("%s has no row in pages", spec.Names[0])
		}
	}
	if named != len(pages) {
		t.Errorf("%d pages are named, and the table has %d", named, len(pages))
	}
}
