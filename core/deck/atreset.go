package deck

import (
	"strconv"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// limitAlertLayout is an alert's, where holding 3 offers to continue at the reset. A menu asks first, since a slow press is a hold.
var limitAlertLayout = layout{
	alertLayout[0],
	alertLayout[1],
	{tap: focus, icon: iconFocus, hold: openAtReset, holdIcon: iconResume, caption: Caption{Tap: KeyFocus, Hold: KeyAtReset}},
	alertLayout[3],
}

// openAtReset offers to continue the sessions that one limit has stopped, once that resets.
func openAtReset(pc *pressContext) {
	stop := pc.snapshot.LimitStopOf(pc.view.session)
	if !stop.OffersContinue() {
		pc.say(message.New("deck_nothing_to_continue", "Nothing to continue"), pc.now)
		return
	}
	l := pc.words()
	hint := l.Tr("Now: it has reset")
	if pc.now.Before(stop.ResetsAt) {
		hint = l.Tr("In {time}", Elapsed(stop.ResetsAt.Sub(pc.now)))
	}
	pc.menu = menu{page: PageAtReset, title: l.Tr("Limit"), subject: l.Tr("At the reset"), items: []item{
		{icon: iconPlay, label: l.Tr("Continue {count}", len(stop.Sessions)), hint: hint, choose: continueAtReset(pc.view.session)},
		{icon: iconBack, label: l.Tr("No, leave it"), hint: l.Tr("Nothing is sent"), choose: refuse(message.New("deck_not_queued", "Not queued"))},
	}}
}

func continueAtReset(id string) action {
	return func(pc *pressContext) {
		pc.request(session.Intent{Op: session.OpContinueAtReset, Target: id}, message.New("deck_queueing", "Queueing…"))
	}
}

// appendOthersAtLimit appends, as in " +4", how many more sessions the alert of s stands for.
func (c *canvas) appendOthersAtLimit(b []byte, s *session.Session) []byte {
	others := 0
	for i := range c.snapshot.Sessions {
		if other := &c.snapshot.Sessions[i]; other != s && c.snapshot.AtSameLimit(s, other) {
			others++
		}
	}
	if others == 0 {
		return b
	}
	return strconv.AppendInt(append(b, " +"...), int64(others), 10)
}

// resetLine counts down to a limit's reset.
func (c *canvas) resetLine(y int, reset time.Time) {
	var buf scratch
	p := c.line(y)
	if c.now.Before(reset) {
		p.Fit(string(c.appendRemaining(appendWord(buf[:0], c.Tr("Resets in")), reset)))
	} else {
		p.Fit(c.Tr("Limit has reset"))
	}
}

// sharesAlert reports whether the alert of another session at the same limit stands for s.
func (c *canvas) sharesAlert(s *session.Session) bool {
	if !s.StoppedAtLimit() {
		return false
	}
	for i := range c.snapshot.Alerts {
		if other := c.snapshot.Find(c.snapshot.Alerts[i].Session); other != nil && c.snapshot.AtSameLimit(other, s) {
			return true
		}
	}
	return false
}
