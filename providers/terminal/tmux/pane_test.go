package tmux_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/providers/providertest"
	"agentdeck/providers/terminal/tmux"
)

// wrapped returns the rig's server, reached through a script in which $tmux is the program.
func wrapped(t *testing.T, rig *providertest.Rig, script string) tmux.Server {
	program, _ := tmux.Kind{}.Program() // the rig has found it
	wrapper := filepath.Join(rig.Root, "wrapper")
	if err := os.WriteFile(wrapper, []byte("#!/bin/sh\ntmux='"+program+"'\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return tmux.Server{Program: wrapper, Socket: rig.Socket}
}

func TestOddNamesAndScreensAreReadWithAnEmptyEnvironment(t *testing.T) {
	rig := providertest.New(t)
	server := wrapped(t, rig, `exec env -i "$tmux" "$@"`)
	const name, title, screen = "修复; $(x) 'a' \"b\"", "✳ 标题 | #x", "❯ 一\n%1 #{pane_id} \\037"
	rig.Tmux("set", "-g", "base-index", "1", ";", "set", "-g", "pane-base-index", "1")
	puppet := rig.Puppet(providertest.Options{}, "agent")
	rig.Tmux("rename-window", "-t", puppet.Pane, name, ";", "rename-session", "-t", puppet.Pane, "会话 1")
	puppet.Show(title, screen)
	puppet.WaitFor("037")
	if panes, err := server.Panes(t.Context()); err != nil || len(panes) != 1 || panes[0].ID != puppet.Pane || strings.ReplaceAll(panes[0].Window, `\$`, "$") != name {
		t.Errorf("the panes are %+v (%v)", panes, err)
	}
	captures, err := server.Capture(t.Context(), puppet.Pane)
	if c := captures[puppet.Pane]; err != nil || c.Title != title || strings.TrimSpace(c.Screen) != screen {
		t.Errorf("it shows %q (%v)", c, err)
	}
}

func TestAPaneThatHasVanishedIsNotAnsweredForByAnother(t *testing.T) {
	rig := providertest.New(t)
	server := wrapped(t, rig, `exec "$tmux" "$@"`)
	var panes []string
	for range 3 {
		panes = append(panes, rig.Tmux("new-session", "-dP", "-F", "#{pane_id}", "cat"))
	}
	rig.Tmux("kill-pane", "-t", panes[1])
	captures, err := server.Capture(t.Context(), panes...)
	if got := slices.Sorted(maps.Keys(captures)); err != nil || !slices.Equal(got, []string{panes[0], panes[2]}) {
		t.Errorf("of %q, it read %q (%v)", panes, got, err)
	}
}

func TestAListingThatCannotBeReadIsAnErrorAndNoEmptyServer(t *testing.T) {
	rig := providertest.New(t)
	rig.Tmux("new-session", "-d", "cat")
	for _, mangle := range []string{"cut -c 1-20", "tr A-Z a-z"} {
		if panes, err := wrapped(t, rig, `"$tmux" "$@" | `+mangle).Panes(t.Context()); err == nil {
			t.Errorf("through %s, the panes are %+v", mangle, panes)
		}
	}
}

func TestMain(m *testing.M) { providertest.Main(m) }
