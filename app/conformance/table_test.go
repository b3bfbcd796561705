package conformance

import (
	"os"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// A scenario gets one agent at rest, and leaves one, so that they can share a process.
type scenario struct {
	name string
	play func(s *stage, a *agent)
}

var scenarios = []scenario{
	{"fresh", func(_ *stage, a *agent) {
		a.stays()
	}},
	{"streaming", func(_ *stage, a *agent) {
		a.hold(mockmodel.Slow)
		a.becomes(session.Running)
		a.finish()
	}},
	{"tool", func(s *stage, a *agent) {
		a.hold(mockmodel.Tool)
		a.becomes(session.Running, activity(s.cli.Activity))
		a.stays()
		a.finish()
	}},
	{"approval", approval},
	{"approved", func(s *stage, a *agent) {
		a.prompt(mockmodel.SlowBash)
		a.becomes(session.NeedsApproval)
		a.do(s.cli.Approve)
		a.held()
		a.becomes(session.Running, activity(s.cli.Activity))
		a.stays()
		a.finish()
	}},
	{"denied", func(s *stage, a *agent) {
		a.prompt(mockmodel.Bash)
		a.becomes(session.NeedsApproval)
		a.do(s.cli.Deny)
		if s.cli.GoesOnDenied {
			a.becomes(session.Done)
		} else {
			a.becomes(session.Idle)
		}
		a.stays()
		a.ran(false)
	}},
	{"question", func(s *stage, a *agent) {
		a.do(s.cli.BeforeAsk)
		a.prompt(mockmodel.Ask)
		a.becomes(session.NeedsInput)
		a.do(s.cli.Answer)
		a.becomes(session.Done)
		a.do(s.cli.AfterAsk)
	}},
	{"open-question", func(s *stage, a *agent) {
		a.prompt(mockmodel.AskLater)
		a.served(2)
		a.becomes(session.NeedsInput, counted)
		a.stays()
		a.do(s.cli.AnswerLater)
		a.becomes(session.Done)
	}},
	{"interrupt", func(s *stage, a *agent) {
		for _, during := range []mockmodel.Keyword{mockmodel.Slow, mockmodel.Tool} {
			a.hold(during)
			a.becomes(session.Running)
			a.stays() // so that the CLI has taken in the start of the reply
			a.do(s.cli.Interrupt)
			if s.cli.ForgetsCutTool {
				a.do(func(*providertest.Agent) { a.turns = a.turns[:len(a.turns)-1] })
			}
			a.becomes(session.Idle)
		}
		a.stays()
	}},
	{"api-error", func(_ *stage, a *agent) {
		a.prompt(mockmodel.Fail)
		a.becomes(session.Error)
		a.say()
	}},
	{"subagent", func(_ *stage, a *agent) {
		a.hold(mockmodel.Sub)
		a.becomes(session.Running)
		a.stays()
		a.finish()
		a.stays()
	}},
	{"edits", func(_ *stage, a *agent) {
		a.prompt(mockmodel.Edit)
		a.served(4)
		a.becomes(session.Done)
	}},
	{"clear", func(s *stage, a *agent) {
		a.say()
		a.do(s.cli.Clear)
		a.turns = nil
		a.settles()
		a.say()
	}},
	{"resume", func(s *stage, a *agent) {
		a.say()
		a.Close()
		a.ends(0)
		b := s.start(providertest.Options{Resume: true})
		b.turns = a.turns
		b.say()
	}},
	{"two-in-one-folder", func(s *stage, a *agent) {
		b := s.start(providertest.Options{})
		a.hold(mockmodel.Slow)
		a.becomes(session.Running)
		approval(s, b)
		a.finish()
		b.Close()
		b.ends(0)
	}},
	{"narrow-pane", func(s *stage, a *agent) {
		s.rig.Tmux("resize-window", "-t", a.Pane, "-x", "40")
		approval(s, a)
		s.rig.Tmux("resize-window", "-t", a.Pane, "-x", "100")
	}},
	{"already-blocked", func(s *stage, a *agent) {
		s.forget()
		a.prompt(mockmodel.Bash)
		a.do(func(cli *providertest.Agent) { cli.WaitFor(s.cli.Dialog) })
		s.moment(s.watch)
		a.found(session.NeedsApproval)
		a.do(s.cli.Approve)
		a.becomes(session.Done)
	}},
	// This one leaves no agent, so it comes last.
	{"kill-9", func(s *stage, a *agent) {
		a.hold(mockmodel.Slow)
		a.becomes(session.Running)
		a.do(s.cli.EndWorker)
		a.Kill()
		if s.cli.Outlives {
			a.ends(1)
		} else {
			a.dies()
		}
	}},
}

func approval(s *stage, a *agent) {
	a.prompt(mockmodel.Bash)
	a.becomes(session.NeedsApproval, activity(s.cli.Activity))
	a.stays()
	a.ran(false)
	a.do(s.cli.Approve)
	a.becomes(session.Done)
	a.ran(true)
}

// say is a whole turn.
func (a *agent) say() {
	a.prompt(mockmodel.Say)
	a.served(1)
	a.becomes(session.Done)
}

// hold starts a turn, and waits until the mock holds it.
func (a *agent) hold(k mockmodel.Keyword) {
	a.prompt(k)
	a.held()
}

// finish lets a held turn end.
func (a *agent) finish() {
	a.do(func(*providertest.Agent) { a.turn().Release() })
	a.becomes(session.Done)
}

func (a *agent) prompt(k mockmodel.Keyword) {
	a.do(func(cli *providertest.Agent) { a.turns = append(a.turns, cli.Prompt(k)) })
}

func (a *agent) held() {
	a.do(func(*providertest.Agent) { a.stage.rig.Wait("the turn to be held", a.turn().Held) })
}

func (a *agent) served(replies int) {
	a.do(func(*providertest.Agent) {
		a.stage.rig.Wait("the turn's replies", func() bool { return a.turn().Served().Replies >= replies })
	})
}

// ran checks whether the command that needed approval has run.
func (a *agent) ran(want bool) {
	a.do(func(*providertest.Agent) {
		if _, err := os.Stat(a.turn().Proof); (err == nil) != want {
			a.stage.fail("the command has run: %t, want %t", err == nil, want)
		}
	})
}
