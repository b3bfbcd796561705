package rules

import "testing"

const boxRules = `name = "robo"
process.names = ["robo"]
prompt = { box = '(?s)> (.*)\n--\n.*\z', margin = '(?m)^:', suggestion = 'tab accepts', covered = 'Settings' }
`

func TestABoxIsEmptyUnderASuggestionAndGoneUnderAMenu(t *testing.T) {
	p := MustParse([]byte(boxRules)).Prompt
	for screen, want := range map[string]bool{
		"> run the tests\n--\ntab accepts": true,
		"> tab accepts\n--\nenter sends":   false,
		"Settings\n> \n--\nenter sends":    false,
	} {
		if in, found := p.Read(screen, screen); (found && in.Empty) != want {
			t.Errorf("%q: found %t, empty %t", screen, found, in.Empty)
		}
	}
}

func TestABoxHoldsTextThatHasScrolledOrLeftStaleCells(t *testing.T) {
	p := MustParse([]byte(boxRules)).Prompt
	for _, c := range []struct {
		shown, text string
		want        bool
	}{
		{shown: "\n:two\n:three", text: "one\n\ntwo\nthree", want: true},
		{shown: "two\n:three\n:", text: "one\ntwo\nthree"},
		{shown: "we 👨\u200d👩\u200d👧g.  , all", text: "we 👨\u200d👩\u200d👧, all", want: true},
		{shown: "we 👨\u200d👩\u200d👧draft, all", text: "we 👨\u200d👩\u200d👧, all"},
	} {
		screen := "> " + c.shown + "\n--\n"
		if in, _ := p.Read(screen, screen); in.Holds(c.text) != c.want {
			t.Errorf("%q holds %q: %t", c.shown, c.text, !c.want)
		}
	}
}

func TestLettersPickOptionsOnlyIfThereIsOneForEach(t *testing.T) {
	answers := MustParse([]byte(boxRules + `answer = [{ options = '\[(.*)\]', option = '(\w+)', letters = "yn" }]`)).Answer
	d, found := ReadDialog(answers, "[Run Skip]", nil)
	if !found {
		t.Fatal("the dialog was not read")
	}
	if key, step := d.Toward(1); key != "n" || step != 0 {
		t.Errorf("Skip is picked by %q, with a step of %d", key, step)
	}
	if _, found := ReadDialog(answers, "[Run Always Skip]", nil); found {
		t.Error("a dialog with another option was read")
	}
}
