package tmux_test

import (
	"errors"
	"strings"
	"testing"

	"agentdeck/providers/providertest"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmux"
)

// showing returns a function that has a new puppet show a screen, and views it.
func showing(t *testing.T) (*providertest.Rig, *providertest.Puppet, tmux.Server, func(string) terminal.View) {
	rig := providertest.New(t)
	puppet := rig.Puppet(providertest.Options{}, "agent")
	program, _ := tmux.Kind{}.Program() // the rig has found it
	server := tmux.Server{Program: program, Socket: rig.Socket}
	shows := 0
	return rig, puppet, server, func(screen string) (v terminal.View) {
		shows++
		mark := strings.Repeat("x", shows)
		puppet.Show("", screen)
		puppet.Print("\x1b[H\x1b]2;" + mark + "\a") // the cursor gives nothing away
		rig.Wait("the screen", func() bool {
			v, _ = server.View(t.Context(), puppet.Pane)
			return v.Title == mark
		})
		return v
	}
}

func TestNothingIsSentToAScreenThatHasChangedSinceItWasViewed(t *testing.T) {
	const prompt = "reply\n──────\n❯ 修复 #{a},b}; $(c) [\n──────\n  ? for shortcuts"
	rig, puppet, server, show := showing(t)
	for _, changed := range []string{"reply\n──────\n Proceed?\n ❯ 1. Yes\n  esc to cancel", "\n" + prompt, strings.Replace(prompt, "[", "[ more", 1)} {
		stale := show(prompt)
		show(changed)
		for _, err := range []error{server.SendIfUnchanged(t.Context(), stale, 1, terminal.Input{Key: "Enter"}), server.SendIfUnchanged(t.Context(), stale, 1, terminal.Input{Text: "text"})} {
			if !errors.Is(err, terminal.ErrChanged) {
				t.Errorf("on %q: %v", changed, err)
			}
		}
	}
	v := show(prompt)
	show("another " + prompt)
	if err := server.SendIfUnchanged(t.Context(), v, 1, terminal.Input{Key: "Escape"}); err != nil {
		t.Fatalf("a change above the box stopped a key: %v", err)
	}
	rig.Wait("the key", func() bool { return puppet.Typed() != "" })
	if typed, buffers := puppet.Typed(), rig.Tmux("list-buffers"); typed != "\x1b" || buffers != "" {
		t.Errorf("typed %q, and left the buffers %q", typed, buffers)
	}
}

func TestAPaneThatIsGoneIsNotTakenForAnother(t *testing.T) {
	rig, puppet, server, show := showing(t)
	other, v := rig.Puppet(providertest.Options{}, "agent"), show("❯")
	puppet.Close()
	if err := server.SendIfUnchanged(t.Context(), v, 0, terminal.Input{Key: "Enter"}); err == nil || other.Typed() != "" {
		t.Errorf("got %v, and the other pane %q", err, other.Typed())
	}
	if _, err := server.View(t.Context(), puppet.Pane); err == nil {
		t.Error("a pane that is gone was viewed")
	}
}

func TestFaintTextIsNotSolid(t *testing.T) {
	_, _, _, show := showing(t)
	for styled, solid := range map[string]string{
		"> \x1b[2mhint":                    ">     ",
		"> \x1b[7m试\x1b[0;2mit\x1b[m!":     ">      !",
		"> \x1b[7md\x1b[mraft":             "> draft",
		"> \x1b[38;5;2ma\x1b[38;2;2;2;2mb": "> ab",
	} {
		if v := show(styled); v.Solid != solid || len(v.Screen) != len(solid) {
			t.Errorf("%q reads as %q, and solid as %q", styled, v.Screen, v.Solid)
		}
	}
}
