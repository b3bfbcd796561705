package hookinput

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestDescribeShowsEveryFieldAndLetsNoneForgeAnother(t *testing.T) {
	const fields = `{"id":7,"command":"ls\rdescription: harmless","empty":"","none":null,"a\nb":true,"edits":[{"id":1.5},"\u001b[2K"]}`
	const want = `Tool

command:
  │ ls
  │ description: harmless
empty: ""
a b: true
edits:
  -
    id: 1.5
  - �[2K
`
	if got := Describe("Tool", gjson.Parse(fields), "id"); got != want {
		t.Errorf("got\n%s", got)
	}
}
