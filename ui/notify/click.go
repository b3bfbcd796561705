package notify

import (
	"strings"

	"agentdeck/core/session"
)

// A desktop hands back a target when a notification is clicked: a session's id, [session.Human], or one of these. No id has such a form.
const (
	lostTarget = "lost"
	// atResetTarget comes before the id of a session that a limit has stopped.
	atResetTarget = "at reset "
)

// clickOn returns what a click on a notification does.
func clickOn(target string) session.Intent {
	if target == lostTarget {
		return session.Intent{Op: session.OpReopen}
	}
	if target == session.Human {
		return session.Intent{Op: session.OpShowWindow, Target: target}
	}
	if id, ok := strings.CutPrefix(target, atResetTarget); ok {
		return session.Intent{Op: session.OpContinueAtReset, Target: id}
	}
	return session.Intent{Op: session.OpFocus, Target: target}
}

// action names what a click does.
func (n notice) action() string {
	if n.session == lostTarget {
		return n.language.Tr("Reopen")
	}
	if n.session == session.Human {
		return n.language.Tr("Read it")
	}
	return n.language.Tr("Focus")
}
