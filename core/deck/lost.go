package deck

import (
	"strconv"

	"agentdeck/core/session"
)

// openLost offers the sessions that died with the machine or with tmux.
func openLost(t *turn) {
	t.menu = menu{page: PageLost, title: "Lost", subject: t.snapshot.LostSessions(), items: []item{
		{iconResume, "Reopen all", "In SAFE, in their order", askOfLost(session.OpReopen, "Reopening…")},
		{iconClose, "Dismiss", "They stay in Resume", askOfLost(session.OpDismissLost, "Dismissing…")},
	}}
}

func askOfLost(op session.Op, meanwhile string) action {
	return func(t *turn) {
		t.intent = &session.Intent{Op: op}
		t.notice = notice{text: meanwhile, until: t.now.Add(pendingFor)}
	}
}

// lostLabel is as in "Reopen 3 lost".
func lostLabel(s *session.Snapshot) string { return "Reopen " + strconv.Itoa(s.Lost) + " lost" }
