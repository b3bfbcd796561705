package rules

import (
	"strings"
	"testing"
)

const answerRule = `name = "robo"
[[answer]]
options = '(?m)^((?:[> ] \d\) .*\n)+)pick one\z'
option = '(?m)^(> )? *\d\) (.*)'
top = '(?m)^---$'
restless = '\d+s'
escape = '\(esc\)'
`

func TestADialogsTextIsAllOfItThatStandsStill(t *testing.T) {
	const screen = "earlier\n---\nrm -r /tmp/x 4s\n> 1) Yes\n  2) No\n  3) Stop (esc)\npick one"
	set := MustParse([]byte(answerRule))
	shown, _ := ReadDialog(set.Answer, screen, nil)
	for edit, want := range map[[2]string]string{
		{"earlier", "later"}:                     "same",
		{"4s", "15s"}:                            "same",
		{"> 1) Yes\n  2)", "  1) Yes\n> 2)"}:     "same",
		{"/tmp/x", "/tmp/y"}:                     "other",
		{"/tmp/x", "/ tmp/x"}:                    "other",
		{"No", "Always"}:                         "other",
		{"---\n", ""}:                            "cut",
		{"> 1)", "> 1) Forged\n> 1)"}:            "none",
		{"> 1)", "  1)"}:                         "none",
		{"1) Yes", "1) [x] Yes"}:                 "none",
		{"pick one", "pick one\n$ and a prompt"}: "none",
	} {
		d, found := ReadDialog(set.Answer, strings.Replace(screen, edit[0], edit[1], 1), nil)
		if found != (want != "none") || (d.Text == shown.Text) != (want == "same") || d.Cut != (want == "cut") {
			t.Errorf("%q gives %q, want %s", edit, d.Text, want)
		}
	}
	for option, want := range []string{"Enter", "Down", "Escape"} {
		if key, _ := shown.Toward(option); key != want {
			t.Errorf("option %d takes %s, want %s", option+1, key, want)
		}
	}
}

func TestTheCursorIsTheOptionWithABackgroundOfItsOwn(t *testing.T) {
	const screen = "|  Yes  No  Stop"
	set := MustParse([]byte("name = 'robo'\n[[answer]]\noptions = '\\|(.*)'\noption = ' (\\w+)'"))
	for backgrounds, want := range map[string]int{
		"................": -1,
		".......###......": 1,
		"_.____.###._____": 1, // the others have that of the bar
		"_.____.___._____": -1,
		"..####.###......": -1,
	} {
		d, found := ReadDialog(set.Answer, screen, []byte(backgrounds))
		if found != (want >= 0) || found && d.Cursor != want {
			t.Errorf("%s: got %d, %t; want %d", backgrounds, d.Cursor, found, want)
		}
	}
}

func TestAnAnswerRuleNeedsItsGroups(t *testing.T) {
	for _, rule := range []string{"", "options = 'a'\noption = '(a)'", "options = '(a)'", "options = '(a)'\noption = 'a'"} {
		if _, err := Parse("robo.toml", []byte("name = 'robo'\n[[answer]]\n"+rule)); err == nil || !strings.Contains(err.Error(), "answer.option") {
			t.Errorf("%q gives %v", rule, err)
		}
	}
}
