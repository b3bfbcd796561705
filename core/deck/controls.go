package deck

import "agentdeck/core/session"

var (
	resumeTurn = control(session.OpContinue, "Continuing…")
	interrupt  = control(session.OpInterrupt, "Interrupting…")
)

// control asks for op, or says why the session cannot do that now.
func control(op session.Op, meanwhile string) action {
	return func(t *turn) {
		if t.can(op) {
			t.ask(op, meanwhile)
		}
	}
}

func (t *turn) can(op session.Op) bool {
	err := t.snapshot.Find(t.view.session).Check(op)
	if err != nil {
		t.fail(err, t.now)
	}
	return err == nil
}

func confirmClose(t *turn) {
	if t.can(session.OpClose) {
		t.menu = menu{page: PageClose, session: t.view.session, title: "Close it?", items: []item{
			{iconBack, "No, keep it", "Nothing changes", refuse("Not closed")},
			{iconClose, "Yes, close it", "Ends this agent", control(session.OpClose, "Closing…")},
		}}
	}
}

// outboxLabel is what HOME says of the prompts that are held for a session.
func outboxLabel(o session.Outbox) string {
	switch {
	case o.Unconfirmed > 0:
		return "UNSENT?"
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
