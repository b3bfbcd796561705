package rules

import (
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
)

const sample = `
name = "robo"
[process]
names = ["robo"]
paths = ['/robo-cli/cli\.js$']
except = ["login"]
[home]
env = "ROBO_HOME"
default = ".robo"
[[screen]]
name = "approval"
state = "needs_approval"
all = ['Allow\?', '(?m)^y/n$']
none = ['(?m)^>$']
lines = 3
[[title]]
state = "needs_approval|needs_input"
all = ['^!']
`

func TestProcessIsKnownInEveryLaunchShape(t *testing.T) {
	set := MustParse([]byte(sample))
	for line, want := range map[string]Match{
		"robo":                                   Program,
		"/opt/robo/bin/robo.exe --resume":        Program,
		"/nix/store/x/bin/.robo-wrapped":         Program,
		"node --no-warnings /usr/local/bin/robo": Script,
		"node /lib/robo-cli/cli.js":              Script,
		"python3.12 /home/a/.local/bin/robo":     Script,
		"robo login":                             NoMatch,
		"vim /src/robo":                          NoMatch,
		"/src/robo/server":                       NoMatch,
		"node /src/robo/index.js":                NoMatch,
		"bash -lc robo":                          NoMatch,
		"node":                                   NoMatch,
		"":                                       NoMatch,
	} {
		if got := set.Process.Match(strings.Fields(line)); got != want {
			t.Errorf("%q: match %d, want %d", line, got, want)
		}
	}
}

func TestOnlyADialogAtTheFootCounts(t *testing.T) {
	set := MustParse([]byte(sample))
	for screen, want := range map[string]bool{
		"Allow?\ny/n":                  true,
		"Allow?  \r\n\r\ny/n \r\n\n\n": true,
		"Allow?\ny/n\n>":               false,
		"Allow?\ny/n\nthen\nmore":      false,
	} {
		if c := set.ReadScreen(screen); (c.States == session.SetOf(session.NeedsApproval)) != want {
			t.Errorf("%q claims %q", screen, c.States)
		}
	}
	if c := set.ReadTitle("! robo"); c.States != session.Blocked || c.Source != session.OSC {
		t.Errorf("the title claims %q by %s", c.States, c.Source)
	}
}

func TestAUsersFileReplacesOnlyTheSectionsThatItHas(t *testing.T) {
	set := MustParse([]byte(sample)).With(MustParse([]byte("name = 'robo'\n[[screen]]\nstate = 'running'\nall = ['busy']")))
	if set.ReadScreen("Allow?\ny/n").States != 0 || set.ReadScreen("busy").States == 0 {
		t.Error("the screen rules were not replaced")
	}
	if set.ReadTitle("!").States == 0 || set.Process.Match([]string{"robo"}) != Program || set.Home.Default != ".robo" {
		t.Error("other sections were lost")
	}
	set = set.With(MustParse([]byte("name = 'robo'\nlabel = 'Robo 2'\ntested = '2.0'"))).With(MustParse([]byte("name = 'robo'")))
	if set.Label != "Robo 2" || set.Tested != "2.0" {
		t.Errorf("it is %s, tested at %s", set.Label, set.Tested)
	}
}

func TestABadRuleFileSaysWhy(t *testing.T) {
	for doc, want := range map[string]string{
		"name = 'My CLI'":                                      `f.toml: name "My CLI" must be`,
		"name = 'a'\n[[screen]]\nall = ['x']":                  "f.toml: screen rule 1 has no state",
		"name = 'a'\n[[title]]\nstate = 'done'":                "f.toml: title rule 1 has no pattern",
		"name = 'a'\n[[screen]]\nstate = 'busy'":               `f.toml:3: screen.state: "busy" is not a state`,
		"name = 'a'\n[[screen]]\nstate = 'done'\nall = ['(']":  "f.toml:4: screen.all: error parsing regexp",
		"name = 'a'\n[[screen]]\nstate = 'done'\nalll = ['x']": `f.toml:4: unknown key "screen.alll"; did you mean "screen.all"?`,
	} {
		if _, err := Parse("f.toml", []byte(doc)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", doc, err, want)
		}
	}
}

func FuzzAnyRuleFileThatParsesCanBeApplied(f *testing.F) {
	f.Add(sample, "Allow?\ny/n")
	f.Fuzz(func(t *testing.T, doc, text string) {
		if set, err := Parse("f.toml", []byte(doc)); err == nil {
			set.Process.Match(strings.Fields(text))
			if c := set.ReadScreen(text); (c.States == 0) != (c.Why == "") {
				t.Errorf("claim %q by %q", c.States, c.Why)
			}
		}
	})
}

func TestARuleFileReadsAsPeopleSaveIt(t *testing.T) {
	home := filepath.Join(t.TempDir(), "我的 家")
	for _, folder := range []string{"机器 人", "~/机器 人", filepath.Join(home, "机器 人")} {
		doc := "\ufeffname = 'robo'\n[home]\ndefault = '" + folder + "'\n[[screen]]\nstate = 'needs_approval'\nall = ['''允许\\?\ny/n''']\n"
		set, err := Parse("f.toml", []byte(strings.ReplaceAll(doc, "\n", "\r\n")))
		if err != nil {
			t.Fatal(err)
		}
		if got := set.Home.Resolve(nil, "", home); got != filepath.Join(home, "机器 人") {
			t.Errorf("%s is at %s", folder, got)
		}
		if set.ReadScreen("允许?\ny/n").States == 0 {
			t.Error("a pattern of two lines does not match")
		}
	}
}

func TestAReasonOrARetryMustSuitItsRule(t *testing.T) {
	for fields, want := range map[string]string{
		"state = 'done'\nretrying = true":     `retrying needs state = "running"`,
		"state = 'error'\nreason = 'tired'":   `"tired" is not a reason`,
		"state = 'running'\nreason = 'limit'": "a reason needs the state error",
	} {
		_, err := Parse("robo.toml", []byte("name = 'robo'\n[[screen]]\nall = ['a']\n"+fields))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", fields, err, want)
		}
	}
}
