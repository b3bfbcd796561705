package input

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

func TestControlsFollowTheKeysThatTheUserHasRebound(t *testing.T) {
	chat := func(bindings string) string {
		return `{"bindings": [{"context": "Help", "bindings": {"enter": null}}, {"context": "Chat", "bindings": {` + bindings + `}}]}`
	}
	for _, c := range []struct{ cli, file, settings, want string }{
		{"claude", "other.json", "", "{Enter [Escape]}"},
		{"claude", "keybindings.json", "{broken", "{Enter [Escape]}"},
		{"claude", "keybindings.json", chat(`"ctrl+y": "chat:submit"`), "{Enter [Escape]}"},
		{"claude", "keybindings.json", chat(`"enter": "chat:newline", "meta+enter": "chat:submit"`), "{M-Enter [Escape]}"},
		{"claude", "keybindings.json", chat(`"enter": "chat:newline", "ctrl+enter": "chat:submit"`), "{ [Escape]}"},
		{"claude", "keybindings.json", chat(`"escape": null, "ctrl+q": "chat:cancel"`), "{Enter [C-q]}"},
		{"claude", "keybindings.json", chat(`"escape": null, "ctrl+m": "chat:cancel", "ctrl+x ctrl+k": "chat:cancel"`), "{Enter []}"},
		{"codex", "config.toml", "model = 'a'", "{Enter [Escape]}"},
		{"codex", "config.toml", "[tui.keymap]\ncomposer.submit = ['f5', 'ctrl-y']\nchat.interrupt_turn = []", "{C-y []}"},
		{"gemini", "keybindings.json", `[{"command": "input.newline", "key": "enter"}] // mine`, "{ [Escape]}"},
		{"gemini", "keybindings.json", `[{"command": "-input.submit", "key": "enter"}, {"command": "input.submit", "keys": ["ctrl+y"]}]`, "{C-y [Escape]}"},
		{"opencode", ".config/opencode/tui.json", `{"keybinds": {"input_submit": "ctrl+return, ctrl+s", "session_interrupt": {"key": "ctrl+q"}}}`, "{C-s [C-q C-q]}"},
		{"opencode", ".config/opencode/tui.jsonc", `{"keybinds": {"session_interrupt": "none"}}`, "{Enter []}"},
		{"pi", "keybindings.json", `{"tui.input.submit": ["ctrl+c", "alt+enter"], "app.interrupt": "ctrl+q"}`, "{M-Enter [C-q]}"},
	} {
		home := t.TempDir()
		path := filepath.Join(home, c.file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(c.settings), 0o600); err != nil {
			t.Fatal(err)
		}
		k := catalog.Builtin().Named(c.cli)
		b := k.Provider.(provider.Rebinder).Bindings(provider.Agent{Home: home, Env: map[string]string{"HOME": home}})
		if got := fmt.Sprint(newKeymap(k.Prompt, b)); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.cli, c.settings, got, c.want)
		}
	}
}

// faultyParser panics as it reads the settings.
type faultyParser struct{}

func (faultyParser) Bindings(provider.Agent) provider.Bindings { panic("its settings") }

func TestAPanicInReadingKeyBindingsLeavesNoKeyToPress(t *testing.T) {
	prompt := &rules.Prompt{Interrupt: []string{"Escape"}}
	if m := newKeymap(prompt, readBindings(faultyParser{}, provider.Agent{})); m.submit != "" || m.interrupt != nil {
		t.Errorf("the keys are %+v", m)
	}
}
