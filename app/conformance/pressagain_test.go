package conformance

import (
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestAnInterruptOfTwoKeysThatIsLostIsPressedAgain(t *testing.T) {
	box := "  ┃\n  ┃\n  ┃\n  ┃  Build · mock-model mock\n  ╹" + strings.Repeat("▀", 70) + "\n"
	resting, working := box+"   ~/shop          ctrl+p commands", box+"   ■■⬝⬝⬝⬝⬝⬝ esc interrupt          ctrl+p commands"
	s := &stage{rig: apptest.New(t, providertest.Build(t)), scenario: t.Name()}
	agent := s.rig.Puppet(providertest.Options{}, "opencode")
	agent.Show("OpenCode", resting)
	d := s.sitAt(agent.Terminal)
	agent.Show("OpenCode", working)
	d.is(session.Running)

	printed := make(chan string)
	go func() {
		out, _ := d.try("", "interrupt")
		printed <- out
	}()
	s.rig.Wait("a second pair of Escapes", func() bool { return agent.Typed() == "\x1b\x1b\x1b\x1b" })
	agent.Show("OpenCode", resting)
	if out := <-printed; !strings.Contains(out, "Interrupted") {
		t.Errorf("interrupt printed %q", out)
	}
}
