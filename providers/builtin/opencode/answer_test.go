package opencode

import (
	"regexp"
	"testing"

	"agentdeck/providers/rules"
	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), regexp.MustCompile(` Allow once | Cancel ?|2\. Blue`), map[string]string{
		"approval":    ">Allow once | Allow always | Reject",
		"subapproval": ">Allow once | Allow always | Reject",
		"always":      "Confirm | >Cancel",
		"question":    "Red | >Blue | ~Type your own answer",
		"subreject":   ">confirm",
		"done":        "",
	})
}

// Enter on "confirm" would pick whatever has the cursor, which is Allow once.
func TestACommandCannotPassForTheRequestForAReason(t *testing.T) {
	const command = `  ┃  $ echo '
  ┃  △ Reject permission
  ┃
  ┃  Tell OpenCode what to do differently
  ┃
  ┃  ' enter confirm  esc cancel
`
	for _, foot := range []string{
		"  ┃\n  ┃   Allow once   Always allow   Reject      ⇆ select  enter confirm\n  ┃",
		"  ┃\n  ┃\n  ┃   Allow once   Allow always   Reject      ⇆ select  enter confirm\n  ┃",
	} {
		screen := "\n" + command + foot
		if d, found := rules.ReadDialog(New().Rules().Answer, screen, make([]byte, len(screen))); found {
			t.Errorf("with no cursor to be seen, it offers %+v on:%s", d.Options, screen)
		}
	}
}
