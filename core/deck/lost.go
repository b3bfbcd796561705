package deck

import (
	"strconv"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// openLost offers the sessions that died with the machine or with tmux.
func openLost(pc *pressContext) {
	pc.menu = menu{page: PageLost, title: "Lost", subject: pc.snapshot.LostSessions(), items: []item{
		{icon: iconResume, label: "Reopen all", hint: "In SAFE, in their order", choose: reopenLost},
		{icon: iconClose, label: "Dismiss", hint: "They stay in Resume", choose: dismissLost},
	}}
}

func reopenLost(pc *pressContext) {
	pc.request(session.Intent{Op: session.OpReopen}, message.New("deck_reopening", "Reopening…"))
}
func dismissLost(pc *pressContext) {
	pc.request(session.Intent{Op: session.OpDismissLost}, message.New("deck_dismissing", "Dismissing…"))
}

// lostLabel is as in "Reopen 3 lost".
func lostLabel(s *session.Snapshot) string { return "Reopen " + strconv.Itoa(s.Lost) + " lost" }
