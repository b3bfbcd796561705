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
	pc.menu = menu{page: PageClose, session: pc.view.session, title: "Close it?", items: []item{
		{icon: iconBack, label: "No, keep it", hint: "Nothing changes", choose: refuse(message.New("deck_not_closed", "Not closed"))},
		{icon: iconClose, label: "Yes, close it", hint: "Ends this agent", choose: control(session.OpClose, message.New("deck_closing", "Closing…"))},
	}}
}

// outboxLabel is what HOME says of the prompts that are held for a session.
func outboxLabel(o session.Outbox) string {
	switch {
	case o.Unconfirmed > 0:
		return "UNSENT?"
	case !o.ContinueAt.IsZero():
		return "AT RESET"
	case o.Waits != "":
		return "HELD"
	case o.Queued > 0:
		return "QUEUED"
	}
	return ""
}

// endedLabel is what HOME says of a session whose process has exited.
func endedLabel(o session.Outbox) string {
	if o == (session.Outbox{}) {
		return "ENDED"
	}
	return "UNSENT"
}
