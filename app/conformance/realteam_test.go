//go:build conformance

package conformance

import (
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestTeam has Claude Code start a teammate in a pane, which must be a session with a state and numbers of its own.
func TestTeam(t *testing.T) {
	t.Run("claude", func(t *testing.T) {
		s := &stage{cli: providertest.Claude(), rig: apptest.New(t, providertest.Build(t)), scenario: "team"}
		s.rig.Write(".claude/settings.json", []byte(`{"teammateMode":"tmux","env":{"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS":"1"}}`))
		s.rig.Env = append(s.rig.Env, s.rig.Headless(s.cli)...) // a new pane has only the server's variables
		s.rig.Tmux("set", "-g", "default-size", "200x50")
		a := s.rig.Start(s.cli, providertest.Options{})
		lead := s.sitAt(a.Terminal)

		work := a.Turn(mockmodel.Slow)
		spawn := mockmodel.Tools{Guarded: func(string) mockmodel.Call {
			return mockmodel.Call{Name: "Agent", Args: mockmodel.JSON(`{"description":"Mock job","name":"tester","team_name":"shop","prompt":%s}`, work.Prompt)}
		}}
		a.Submit(s.rig.Model.Turn(mockmodel.Bash, spawn, a.Dir).Prompt)
		var mate session.Session
		s.await(func(st *deck.Status) string {
			if len(st.Sessions) != 2 || !work.Held() {
				return "want two sessions, and the teammate at work"
			}
			mate = st.Sessions[1]
			return ""
		})
		if mate.Provider != s.cli.Provider || mate.Pane == "" || mate.Pane == a.Pane {
			s.fail("the teammate is %+v", mate)
		}
		d := &desk{stage: s, Terminal: providertest.Terminal{PID: mate.PID}, id: mate.ID}
		d.is(session.Running)
		work.Release()
		d.is(session.Done)
		d.totals(work.Served())
		lead.is(session.Done) // although its status file says busy for as long as it has a teammate
		d.until("titled with its name", func(x *session.Session) bool { return x.Title == "tester" })

		// Its approvals open in the lead's pane. Claude Code drops one while it rewrites the team's file, as each turn begins.
		tester := s.rig.Adopt(s.cli, mate.PID, mate.Pane)
		command := tester.Turn(mockmodel.Bash)
		command.After(func() {
			tester.Submit(command.Prompt)
			s.rig.Wait("the team's file to say that it works", func() bool {
				return s.rig.Command("/bin/sh", "-c", `grep -q '"isActive": true' ~/.claude/teams/*/config.json`).Run() == nil
			})
		})
		lead.is(session.NeedsApproval)
		d.is(session.Running)
		s.checkPrivacy()
	})
}
