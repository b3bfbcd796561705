//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// searching returns a rig whose panes are plain terminals to AgentDeck, and which knows a CLI called robo that prints a prompt.
// These tests search processes, so they run only in the namespaces of this build tag.
func searching(t *testing.T) *apptest.Rig {
	rig := apptest.New(t, providertest.Build(t))
	rig.HideTmux()
	rig.Write(".config/agentdeck/rules/robo.toml", []byte("name = 'robo'\nprocess.names = ['robo']\nhome = {env = 'ROBO_HOME', default = '.robo'}"))
	rig.Must(os.WriteFile(filepath.Join(rig.Root, "bin", "robo"), []byte("#!/bin/sh\nprintf '> '\nread line\n"), 0o700))
	return rig
}

func TestSearchFindsAgentsThatStartBeforeAndAfterItAndInAnOldTerminal(t *testing.T) {
	rig := searching(t)
	first := rig.Pane(providertest.Options{}, "robo")
	rig.StartApp("daemon")
	rig.Sees("robo-1:unknown")
	rig.Pane(providertest.Options{}, "robo")
	rig.Sees("robo-1:unknown robo-2:unknown")

	first.Keys("C-z")
	rig.Await("the first to be suspended", func(s deck.Status) bool { return s.Sessions[0].Suspended })
	first.Keys("robo", "Enter")
	rig.Sees("robo-1:unknown robo-2:unknown robo-3:unknown")
}

func TestSearchLeavesOutOtherHomesHelpersAndProcessesWithNoTerminal(t *testing.T) {
	rig := searching(t)
	rig.StartApp("daemon")
	elsewhere := filepath.Join(rig.Root, "elsewhere")
	rig.Pane(providertest.Options{}, "ROBO_HOME="+elsewhere, "robo").WaitFor(">")
	rig.Pane(providertest.Options{}, "HOME="+filepath.Join(rig.Root, "tmp"), "robo").WaitFor(">")
	rig.Pane(providertest.Options{}, "-u", "HOME", "robo").WaitFor(">")
	background := rig.Command(filepath.Join(rig.Root, "bin", "robo"))
	_, err := background.StdinPipe()
	rig.Must(err)
	rig.Background(background)
	rig.Write("outer/robo", []byte("#!/bin/sh\nscript -qc robo /dev/null\nexit\n"))
	outer := rig.Pane(providertest.Options{}, "sh", filepath.Join(rig.Home, "outer", "robo"))
	outer.WaitFor(">")

	last := rig.Pane(providertest.Options{}, "robo")
	status := rig.Sees("robo-1:unknown robo-2:unknown")
	for _, s := range status.Sessions {
		if s.PID != outer.PID && s.PID != last.PID {
			t.Errorf("process %d is listed", s.PID)
		}
	}
	rig.Configure(fmt.Sprintf("providers.robo.homes = [%q]", elsewhere))
	rig.Sees("robo-1:unknown robo-2:unknown robo-3:unknown")
}

func TestSearchSaysThatASilentCallMayBeWaitingAndWhatToDo(t *testing.T) {
	rig := searching(t)
	agent := rig.StandIn(providertest.Options{})
	rig.StartApp("daemon")
	agent.Set(session.NeedsApproval)
	rig.Sees("claude-1:needs_approval")
	rig.Must(os.RemoveAll(filepath.Join(rig.Home, ".claude", "sessions"))) // which leaves only the open call in its transcript
	rig.Await("the mark", func(s deck.Status) bool { return s.Sessions[0].MayBeWaiting })
	if out := rig.Run("status"); !strings.Contains(out, "MAY BE WAITING") || !strings.Contains(out, "agentdeck run claude") {
		t.Errorf("status printed %s", out)
	}
}
