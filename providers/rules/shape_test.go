package rules

import (
	"testing"

	"agentdeck/core/session"
)

var dialogShapes = map[string]string{
	"a numbered list":          "Out of credits\n❯ 1. Wait\n  2. Buy more",
	"the cursor further down":  "  1) Wait\n     Until noon\n> 2) Buy more\n     With the saved card",
	"a list with a hint":       "Pick\n\n› 1. Wait\n  2. Buy more\n\n  esc to go back",
	"a rebound hint":           "Pick\n\n› 1. Wait\n  2. Buy more\n\n  ctrl+q to cancel",
	"a list with no numbers":   "? Which branch\n  main\n❯ next\n  old",
	"radio buttons":            "Go on?\n● Yes\n○ No",
	"a box with notes":         "╭────────╮\n│ ● 1. A │\n│   2. B │\n│ A note │\n╰────────╯",
	"a box above a footer":     "╭────────╮\n│ ● 1. A │\n│   2. B │\n╰────────╯\n⠏ Waiting\n~/shop  model",
	"hints between rules":      "──────\n Name\n>\n\n enter submit  esc cancel\n──────\n~/shop",
	"hints that wrap":          "Sure?\n\nPress enter to\nconfirm or esc to\ncancel",
	"a pause":                  "Update installed.\nPress any key to continue...",
	"y or n":                   "Run it? [y/N] ",
	"y or n, and more":         "Overwrite a.txt (yes/no/all)?",
	"y or n, with a default":   "Add it to the chat? (Y)es/(N)o/(D)on't ask again [Yes]:",
	"y or n in a box":          "┌───────────────┐\n│ Delete? (y/n) │\n└───────────────┘",
	"y or n below an old rule": "──────\n> fix it\n\nRun it? [y/n]",
}

var inputBoxes = map[string]string{
	"a bare prompt":  "robo> ",
	"a ruled box":    "──────────────\n❯ \n──────────────\n  Enter to submit · Esc to cancel",
	"an empty frame": "──────────────\n\n──────────────\n~/shop",
	"a round box":    "╭────────────╮\n│ > Ask away │\n╰────────────╯\n  ? for help",
	"an open box":    "──────────────\n Plan mode\n > Ask away\n ~/shop",
	"a shaded box":   "\n› Ask away\n\n  model · ~/shop",
}

func TestADialogIsKnownByItsShapeUnlessItIsQuoted(t *testing.T) {
	set := MustParse([]byte("name = 'robo'"))
	for name, dialog := range dialogShapes {
		if got := set.ReadScreen("earlier output\n\n" + dialog + "\n\n\n").States; got != session.SetOf(session.NeedsInput) {
			t.Errorf("%s: got %q", name, got)
		}
		for kind, box := range inputBoxes {
			if set.ShowsDialog(dialog + "\n" + box) {
				t.Errorf("%s counts above %s", name, kind)
			}
		}
	}
}

func TestWhatOnlyResemblesADialogIsNone(t *testing.T) {
	set := MustParse([]byte("name = 'robo'"))
	for name, screen := range map[string]string{
		"nothing":                    "",
		"a list with no cursor":      "Steps:\n1. Build\n2. Test",
		"bullets":                    "Found these:\n* one\n* two",
		"an answered question":       "Run it? [y/n] y",
		"an obeyed pause":            "Press Enter to continue\n⠋ Working",
		"a list that was answered":   "❯ 1. Yes\n  2. No\nRunning the tests",
		"a spinner":                  "⠙ Thinking... (esc to cancel, 4s)",
		"a draft that asks":          "> should I say [y/n]",
		"a draft of several lines":   "What next?\n> first this\n  then that",
		"a draft that is a list":     "──────\n❯ 1. Yes\n  2. No\n──────\n  ? for help",
		"completions below the box":  "──────\n@a\n──────\n→ a.txt\n  ab.txt\n~/shop",
		"a hint on how to send text": "Type here\n\nEnter to submit · Shift+Enter for a new line",
	} {
		if set.ShowsDialog(screen) {
			t.Errorf("%s is taken for a dialog", name)
		}
	}
}

func TestACLIsOwnRuleKnowsBetterThanTheShape(t *testing.T) {
	set := MustParse([]byte(`name = 'robo'
		screen = [{state = 'needs_approval', all = ['Run it']}, {state = 'idle', all = ['Rate this']}]
		menu = [{all = ['Themes']}]`))
	for heading, want := range map[string]string{"Run it": "needs_approval", "Rate this": "idle", "Themes": "", "Other": "needs_input"} {
		screen := heading + "\n❯ 1. A\n  2. B"
		if got := set.ReadScreen(screen).States.String(); got != want || !set.ShowsDialog(screen) {
			t.Errorf("%s: got %q, want %q, and the shape for the guard", heading, got, want)
		}
	}
}

func TestATitleProvesNoDialogOverATurnInPlainView(t *testing.T) {
	set := MustParse([]byte(sample + "[[screen]]\nstate = 'running'\nall = ['busy']"))
	if got := set.Read("busy", "! robo").Title.States.String(); got != "running" {
		t.Errorf("over a turn, the title claims %q", got)
	}
	if got := set.Read("unknown", "! robo").Title.States; got != session.Blocked {
		t.Errorf("over an unknown screen, the title claims %q", got)
	}
}

func FuzzAnyScreenCanBeRead(f *testing.F) {
	for _, screen := range dialogShapes {
		f.Add(screen)
	}
	set := MustParse([]byte("name = 'robo'\nprompt = {box = '(?m)^─+\\n(.*)\\n─+\\z', ruled = true}"))
	f.Fuzz(func(t *testing.T, screen string) {
		if r := set.Read(screen, ""); r.Shaped != set.ShowsDialog(screen) {
			t.Errorf("read as %+v", r)
		}
	})
}
