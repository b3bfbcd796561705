//go:build conformance

package conformance

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestTitles runs each command that makes, copies or renames a conversation, first with a model that names
// conversations and then with one that fails to. No prompt may show, and a name that was given must.
func TestTitles(t *testing.T) {
	onEach(t, plainCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		t.Run("generated", func(t *testing.T) { nameConversations(t, program, cli, false) })
		t.Run("failing", func(t *testing.T) { nameConversations(t, program, cli, true) })
	})
}

func nameConversations(t *testing.T, program string, cli *providertest.CLI, failing bool) {
	s := &stage{cli: cli, rig: apptest.New(t, program), scenario: "first prompt"}
	if failing {
		s.rig.Model.FailSideRequests()
	}
	a := s.rig.Start(cli, providertest.Options{Width: 120})
	d := s.sitAt(a.Terminal)
	d.converse(a)
	var kept []string // the titles that Resume must list
	if !failing && cli.NamesConversations {
		d.titled(mockmodel.Title)
		kept = append(kept, mockmodel.Title)
	}
	d.checkTitles()
	for _, command := range cli.NamingCommands() {
		s.scenario = command.Name
		command.Do(a)
		d.checkTitles()
		d.converse(a)
		if command.Title != "" {
			d.titled(command.Title)
		}
		if command.Title == providertest.LastName {
			kept = append(kept, command.Title)
		}
		d.checkTitles()
	}

	s.scenario = "resume"
	a.Close()
	d.gone()
	d.checkTitles()
	if cli.Reopen != nil { // it has no flag to resume with, and so no list
		kept = nil
	}
	s.await(func(*deck.Status) string {
		list := string(s.run("resume", cli.Provider, "--list"))
		for _, title := range kept {
			if !strings.Contains(list, title) {
				return fmt.Sprintf("Resume lacks the title %q:\n%s", title, list)
			}
		}
		return ""
	})
	d = s.sitAt(s.rig.Start(cli, providertest.Options{Resume: true}).Terminal)
	d.checkTitles()
}

// converse runs a turn whose prompt is long enough for any CLI to name the conversation by.
func (d *desk) converse(a *providertest.Agent) {
	turn := a.Turn(mockmodel.Say)
	a.Type(turn.Prompt)
	a.Submit(" on the login page")
	d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies > 0 })
	d.until("at rest", func(x *session.Session) bool { return session.AtRest.Has(x.State) })
}

func (d *desk) titled(title string) {
	d.until("titled "+title, func(x *session.Session) bool { return x.Title == title })
}

// checkTitles adds the status bars and Resume to the search for conversation text.
func (d *desk) checkTitles() {
	time.Sleep(dwell) // a CLI writes a name a moment after it shows it
	for _, command := range [][]string{
		{"status", "--format", "line"},
		{"status", "--format", "tmux"},
		{"status", "--format", "waybar"},
		{"resume", d.cli.Provider, "--list"},
		{"resume", d.cli.Provider, "--list", "--json"},
	} {
		if out := d.run(command...); bytes.Contains(bytes.ToLower(out), []byte(mockmodel.Marker)) {
			d.fail("conversation text is in %v:\n%s", command, out)
		}
	}
	d.checkPrivacy()
}
