package deck

import (
	"agentdeck/core/session"

	"agentdeck/core/message"
)

var (
	continueTurn = control(session.OpContinue, message.New("deck_continuing", "Continuing…"))
	interrupt    = control(session.OpInterrupt, message.New("deck_interrupting", "Interrupting…"))
)

// control asks for op, or says why the session cannot do that now.
func control(op session.Op, meanwhile message.Message) action {
	return func(pc *pressContext) {
		if err := pc.snapshot.Find(pc.view.session).Check(op); err != nil {
			pc.fail(err, pc.now)
			return
		}
		pc.requestForSession(op, meanwhile)
	}
}

func confirmClose(pc *pressContext) {
	if err := pc.snapshot.Find(pc.view.session).Check(session.OpClose); err != nil {
		pc.fail(err, pc.now)
		return
	}
	l := pc.words()
	keep := refuse(message.New("deck_not_closed", "Not closed"))
	closeAgent := control(session.OpClose, message.New("deck_closing", "Closing…"))
	pc.menu = menu{page: PageClose, session: pc.view.session, title: l.Tr("Close it?"), items: []item{
		{icon: iconBack, label: l.Tr("No, keep it"), hint: l.Tr("Nothing changes"), choose: keep},
		{icon: iconClose, label: l.Tr("Yes, close it"), hint: l.Tr("Ends this agent"), choose: closeAgent},
	}}
}

// outboxLabel is what HOME says of the prompts that are held for a session.
func (c *canvas) outboxLabel(o session.Outbox) string {
	switch {
	case o.Unconfirmed > 0:
		return c.Tr("UNSENT?")
	case !o.ContinueAt.IsZero():
		return c.Tr("AT RESET")
	case o.Waits != "":
		return c.Tr("HELD")
	case o.Queued > 0:
		return c.Tr("QUEUED")
	}
	return ""
}

// endedLabel is what HOME says of a session whose process has exited.
func (c *canvas) endedLabel(o session.Outbox) string {
	if o == (session.Outbox{}) {
		return c.Tr("ENDED")
	}
	return c.Tr("UNSENT")
}
