package discover

import (
	"fmt"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
)

// Gaps says which of a session's sources are gone.
func (d *Discovery) Gaps(x session.Explanation) []session.Gap {
	s := x.Session
	a := d.agent(s.Key)
	cli := d.catalog().Named(s.Provider)
	if a == nil || a.selfReported || cli.RulesOnly() || s.Suspended {
		return nil
	}
	var gaps []session.Gap
	add := func(problem, fix string) { gaps = append(gaps, session.Gap{Session: s.ID, Problem: problem, Fix: fix}) }
	silent := func(source session.Source) bool {
		return !slices.ContainsFunc(x.Claims, func(c session.Claim) bool { return c.Source == source })
	}
	update := "if " + cli.Label + " was updated, update AgentDeck too"
	starting := x.Verdict.Source == session.Screen && s.State.Blocked() // a trust or sign-in screen comes before any file
	switch {
	case starting, !silent(session.Report):
	case cli.Expect.Report != "":
		add(fmt.Sprintf("its %s is gone or in a new format, so its state rests on %s", cli.Expect.Report, s.Source), "restart the agent; "+update)
	case silent(session.Transcript) && s.Conversation == "":
		add(fmt.Sprintf("no transcript under %s is known to be its own, so it has no numbers and its state rests on %s", a.Home, s.Source), transcriptFix(cli))
	}
	if s.Skipped > 0 {
		add(fmt.Sprintf("%d of its records were skipped as cut, huge or of unknown format, so its numbers may be low", s.Skipped), update)
	}
	if s.MayBeWaiting {
		add("it may be waiting at a dialog, which nothing shows in a plain terminal", "start it with agentdeck run "+cli.Name)
	}
	if a.untitled() {
		add("its pane title is off, so changes of state show later", cli.Expect.TitleFix)
	}
	return gaps
}

func transcriptFix(cli *catalog.CLI) string {
	const fix = "send it a first prompt"
	if _, ok := cli.Provider.(provider.Integrator); ok {
		return fix + ", or run agentdeck integration install " + cli.Name
	}
	return fix + ", or restart it"
}

func (a *agent) untitled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.screen.untitled
}
