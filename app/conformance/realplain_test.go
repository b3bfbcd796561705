//go:build conformance

package conformance

import (
	"path/filepath"
	"slices"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func inPlainTerminal(s *stage) { withNoScreen(s, "sh %s") }

func inScreen(s *stage) {
	withNoScreen(s, "SCREENDIR="+filepath.Join(s.rig.Root, "screen")+" screen -U -q sh %s")
}

func inZellij(s *stage) {
	s.rig.Write(".config/zellij/config.kdl", []byte("show_startup_tips false\nshow_release_notes false\ndefault_mode \"locked\"\npane_frames false\n"))
	withNoScreen(s, "zellij options --default-shell %s")
}

// withNoScreen wants states, numbers and an approval from a CLI whose terminal AgentDeck cannot read.
// The rig types into it through a tmux that AgentDeck does not know of.
func withNoScreen(s *stage, inside string) {
	s.rig.HideTmux()
	s.plain = true
	s.started++
	a := &agent{stage: s, number: s.started}
	s.world.start(a, providertest.Options{Inside: providertest.WithoutTmux + inside})
	s.agents = append(s.agents, a)
	// Some CLIs write no file before their first prompt.
	fresh := session.SetOf(session.Idle, session.Unknown)
	a.expect(expectation{states: fresh, passing: fresh})
	s.slack = fresh
	a.turns = append(a.turns, a.real.Prompt(mockmodel.Say))
	a.becomes(session.Done)
	s.slack = 0

	a.turns = append(a.turns, a.real.Prompt(mockmodel.Bash))
	a.becomes(session.NeedsApproval, activity(s.cli.Activity))
	a.stays()
	a.do(s.cli.Approve)
	a.becomes(session.Done)

	s.rig.Run("close", a.id, "--yes")
	s.rig.Sees("")
}

// oneOffInPlainTerminal wants a run with -p left out. An agent that starts after it shows that the search has passed.
func oneOffInPlainTerminal(s *stage) {
	s.rig.HideTmux()
	env, args := s.cli.Configure(s.rig.Rig, providertest.Options{Dir: s.rig.Dir})
	turn := s.rig.Model.Turn(mockmodel.Slow, s.cli.Tools, s.rig.Dir)
	s.rig.Pane(providertest.Options{}, slices.Concat(env, []string{s.cli.Provider}, args, []string{"-p", turn.Prompt})...)
	s.rig.Wait("the one-off run's request", turn.Held)
	other := s.rig.Start(s.cli, providertest.Options{Inside: providertest.WithoutTmux + "sh %s"})
	s.await(func(st *deck.Status) string {
		if len(st.Sessions) != 1 || st.Sessions[0].PID != other.PID {
			return "want only the agent that a person uses"
		}
		return ""
	})
	turn.Release()
}
