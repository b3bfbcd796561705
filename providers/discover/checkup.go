package discover

import (
	"fmt"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
)

// Gaps says which of a session's sources are gone.
func (d *Discovery) Gaps(x session.Explanation) (gaps []session.Gap) {
	s, a := x.Session, d.agent(x.Session.Key)
	k := d.catalog().Named(s.Provider)
	if a == nil || a.volunteer || k.RulesOnly() || s.Suspended {
		return nil
	}
	gap := func(problem, fix string) { gaps = append(gaps, session.Gap{Session: s.ID, Problem: problem, Fix: fix}) }
	silent := func(source session.Source) bool {
		return !slices.ContainsFunc(x.Claims, func(c session.Claim) bool { return c.Source == source })
	}
	update := "if " + k.Label + " was updated, update AgentDeck too"
	switch starting := x.Verdict.Source == session.Screen && s.State.Blocked(); {
	case starting, !silent(session.Report): // a trust or sign-in screen comes before any file
	case k.Expect.Report != "":
		gap(fmt.Sprintf("its %s is gone or in a new format, so its state rests on %s", k.Expect.Report, s.Source), "restart the agent; "+update)
	case silent(session.Transcript) && s.Conversation == "":
		gap(fmt.Sprintf("no transcript under %s is known to be its own, so it has no numbers and its state rests on %s", a.Home, s.Source), transcriptFix(k))
	}
	if s.Skipped > 0 {
		gap(fmt.Sprintf("%d of its records were skipped as cut, huge or of unknown format, so its numbers may be low", s.Skipped), update)
	}
	if a.untitled() {
		gap("its pane title is off, so changes of state show later", k.Expect.TitleFix)
	}
	return gaps
}

func transcriptFix(k *catalog.CLI) string {
	const fix = "send it a first prompt"
	if _, ok := k.Provider.(provider.Integrator); ok {
		return fix + ", or run agentdeck integration install " + k.Name
	}
	return fix + ", or restart it"
}

func (a *agent) untitled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sight.untitled
}
