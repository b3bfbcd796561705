package deck

import (
	"strconv"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// openLost offers the sessions that died with the machine or with tmux.
func openLost(pc *pressContext) {
	l := pc.words()
	pc.menu = menu{page: PageLost, title: l.Tr("Lost"), subject: l.Error(pc.snapshot.LostCount()), items: []item{
		{icon: iconResume, label: l.Tr("Reopen all"), hint: l.Tr("In SAFE, in their order"), choose: reopenLost},
		{icon: iconClose, label: l.Tr("Dismiss"), hint: l.Tr("They stay in Resume"), choose: dismissLost},
	}}
}

func reopenLost(pc *pressContext) {
	pc.request(session.Intent{Op: session.OpReopen}, message.New("deck_reopening", "Reopening…"))
}
func dismissLost(pc *pressContext) {
	pc.request(session.Intent{Op: session.OpDismissLost}, message.New("deck_dismissing", "Dismissing…"))
}

// appendLost appends, as in "Reopen 3 lost", the offer's label.
func appendLost(b []byte, l Language, s *session.Snapshot) []byte {
	b = appendWord(b, l.Tr("Reopen"))
	b = strconv.AppendInt(b, int64(s.Lost), 10)
	return append(append(b, ' '), l.Tr("lost")...)
}
