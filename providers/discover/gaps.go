package discover

import (
	"slices"

	"agentdeck/core/message"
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
	add := func(problem, fix message.Message) {
		gaps = append(gaps, session.Gap{Session: s.ID, Problem: problem.Text, Fix: fix.Text, ProblemDetail: problem, FixDetail: fix})
	}
	silent := func(source session.Source) bool {
		return !slices.ContainsFunc(x.Claims, func(c session.Claim) bool { return c.Source == source })
	}
	update := message.New("fix_update", "if {cli} was updated, update AgentDeck too", cli.Label)
	starting := x.Verdict.Source == session.Screen && s.State.Blocked() // a trust or sign-in screen comes before any file
	switch {
	case starting, !silent(session.Report):
	case cli.Expect.Report != "":
		problem := message.New("gap_no_report",
			"its {report} is gone or in a new format, so its state comes only from: {source}", cli.Expect.Report, s.Source)
		add(problem, message.New("fix_restart_or_update", "restart the agent; {advice}", update))
	case silent(session.Transcript) && s.Conversation == "":
		problem := message.New("gap_no_transcript",
			"its transcript was not found under {home}, so it has no numbers, and its state comes only from: {source}", a.Home, s.Source)
		add(problem, transcriptFix(cli))
	}
	if s.Skipped > 0 {
		problem := message.New("gap_skipped", "{count} of its records were skipped as cut, huge or of unknown format, so its numbers may be low", s.Skipped)
		add(problem, update)
	}
	if s.MayBeWaiting {
		add(message.New("gap_may_wait", "it may be waiting at a dialog, which nothing shows in a plain terminal"),
			message.New("fix_use_run", "start it with agentdeck run {cli}", cli.Name))
	}
	if a.untitled() {
		add(message.New("gap_no_title", "its pane title is off, so changes of state show later"), message.Plain(cli.Expect.TitleFix))
	}
	return gaps
}

func transcriptFix(cli *catalog.CLI) message.Message {
	if _, ok := cli.Provider.(provider.Integrator); ok {
		return message.New("fix_prompt_or_integrate", "send it a first prompt, or run agentdeck integration install {cli}", cli.Name)
	}
	return message.New("fix_prompt_or_restart", "send it a first prompt, or restart it")
}

func (a *agent) untitled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.screen.untitled
}
