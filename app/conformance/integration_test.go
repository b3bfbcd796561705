//go:build conformance

package conformance

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// integrate installs the CLI's integration as a person would, into settings that they already have.
func (s *stage) integrate() {
	s.cli.Configure(s.rig.Rig, providertest.Options{})
	s.run("integration", "install", s.cli.Provider, "--yes")
}

var complaint = regexp.MustCompile(`(?i).*(invalid|settings (error|warning)|hook.*(fail|error)).*`)

// checkIntegration wants what no recording can hold: that the CLI takes the
// settings in silence and calls AgentDeck, and that a cost is the CLI's own.
func (s *stage) checkIntegration() {
	s.play(scenario{"integration", func(_ *stage, a *agent) {
		a.prompt(mockmodel.Bash)
		a.becomes(session.NeedsApproval)
		a.do(s.cli.Approve)
		a.becomes(session.Done)
		if line := complaint.FindString(s.rig.Tmux("capture-pane", "-p", "-S", "-", "-t", a.Pane)); line != "" {
			s.fail("the CLI complains: %s", line)
		}
		if status := s.run("integration", "status", s.cli.Provider); !bytes.Contains(status, []byte(": working")) {
			s.fail("integration status says %s", status)
		}
		if report := string(s.run("doctor")); !strings.Contains(report, "as tested") || regexp.MustCompile(`warning +session`).MatchString(report) {
			s.fail("doctor says\n%s", report)
		}
		if s.cli.SavedCost != nil {
			a.checkCost()
		}
	}})
}

func (a *agent) checkCost() {
	s := a.stage
	a.stays() // a status line is redrawn a moment after the turn
	a.stays()
	var shown session.Session
	s.await(func(st *deck.Status) string {
		if shown = *a.in(st); shown.CostUSD == nil || shown.Context == nil || shown.Context.Size == 0 {
			return fmt.Sprint("no live cost or context size in ", shown.Facts)
		}
		return ""
	})
	saved := s.cli.SavedCost(a.real)
	a.ends(0)
	if math.Abs(*shown.CostUSD-saved) > 1e-9 {
		s.fail("showed a cost of %v, but the CLI saved %v", *shown.CostUSD, saved)
	}
}
