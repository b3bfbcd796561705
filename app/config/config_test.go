package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/providers/catalog"
)

func load(t *testing.T, doc string) (Config, error) {
	t.Helper()
	f := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.WriteFile(f.Path, []byte(doc), 0o600); err != nil {
		t.Fatal(err)
	}
	return f.Load(catalog.Builtin().Check)
}

func TestPathsReadAsPeopleTypeThem(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	c, err := load(t, "\ufeff[tmux]\r\nsockets = ['~/我的 套接字/']\r\n[bridge]\r\nport = 9_000\r\n[focus]\r\ncommand = ['~/go']\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := c.Focus.Command[0]; got != filepath.Join(home, "go") {
		t.Errorf("focus.command runs %q", got)
	}
	if got, want := c.Tmux.Sockets[0].Name, filepath.Join(home, "我的 套接字"); got != want || c.Bridge.Port.Number != 9000 || !c.Deck.Motion {
		t.Errorf("got %+v, want the socket %q, port 9000 and the other defaults", c, want)
	}
}

func TestABadConfigNamesFileLineAndKey(t *testing.T) {
	for doc, want := range map[string]string{
		"[deck]\nmotoin = false":              `config.toml:2: unknown key "deck.motoin"; did you mean "deck.motion"?`,
		"[[hosts]]\nname = 'a'\nssh = 'a:22'": "use ssh://a:22",
		"[bridge]\nport = 70000":              "config.toml:2: port: 70000 is not a port",
		"[bridge]\nport = {}":                 "config.toml:2: bridge.port: want a single value, not this table",
		"[grants]\nclaude = ['wirte']":        `config.toml:2: grants.claude: there is no grant "wirte"; use read, write`,
		"[grants]\ncluade = ['read']":         `config.toml:2: grants.cluade: unknown provider "cluade"`,
		"[tmux]\nsockets = ['work']":          `config.toml:2: tmux.sockets: "work" is not an absolute path`,
		"\n[providers.cluade]\nhomes=[]":      `config.toml:2: providers.cluade: unknown provider "cluade"; use one of claude`,
		"[providers.claude]\nhome = '/a'":     `config.toml:2: unknown key "providers.claude.home"; did you mean "providers.claude.homes"?`,
	} {
		if _, err := load(t, doc); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", doc, err, want)
		}
	}
}

func TestOnlyTheUsualFileMayBeMissing(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "none.toml")}
	if _, err := f.Load(nil); err == nil || !strings.Contains(err.Error(), f.Path) {
		t.Errorf("a named file: %v", err)
	}
	f.Optional = true
	if _, err := f.Load(nil); err != nil {
		t.Errorf("the usual file: %v", err)
	}
}
