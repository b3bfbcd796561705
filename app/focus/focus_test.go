//go:build unix

package focus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
)

func TestTheTabIsSelectedThoughACommandRaisesTheWindow(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "wezterm"), []byte("#!/bin/sh\necho \"$@\" >>\"$0.calls\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	f := New(nil, func() []string { return []string{"true"} })
	for name, c := range map[string]struct {
		terminal session.Terminal
		want     string
	}{
		"a tab that can be picked": {session.Terminal{Programs: []string{dir + "/wezterm-gui"}, Env: map[string]string{"WEZTERM_PANE": "7"}}, "Focused"},
		"the only tab":             {session.Terminal{OnlyTab: true}, "Focused"},
		"one of several tabs":      {session.Terminal{}, "Window raised"},
	} {
		result, err := f.Raise(t.Context(), new(session.Session), c.terminal)
		if err != nil || !strings.HasPrefix(result.Message.Error(), c.want) {
			t.Errorf("%s: %q and %v, want %s", name, result.Message, err, c.want)
		}
	}
	if calls, _ := os.ReadFile(filepath.Join(dir, "wezterm.calls")); !strings.Contains(string(calls), "activate-pane --pane-id 7") {
		t.Errorf("WezTerm was asked %q", calls)
	}
}
