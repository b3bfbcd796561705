package deck

import (
	"strconv"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// slotWidth holds a shape and the pointer that selects it.
const slotWidth = iconSize + 5

// rail draws a shape for each session. If they do not all fit, it keeps the selected one in view.
func (c *canvas) rail(selected int) {
	all := c.snapshot.Sessions
	first, slots := railSlots(c.railWords(selected), len(all), selected)
	if len(all) > slots {
		c.overflow(slots*slotWidth, all[:first], all[first+slots:])
	}
	for i := range min(slots, len(all)) {
		p := c.Pen(i*slotWidth, railTop, screen.Width)
		if first+i == selected {
			p.Icon(iconSelected)
		}
		p.X = i*slotWidth + 4
		p.Icon(c.shape(&all[first+i]))
	}
}

// railWords draws the words at the rail's end, and returns the width that they leave.
func (c *canvas) railWords(selected int) int {
	right := screen.Width + 1
	if c.snapshot.Demo {
		right = c.railWord(right, c.Tr("DEMO"))
	}
	if _, found := c.snapshot.Fault(); found {
		right = c.railWord(right, c.Tr("FAULT"))
	} else if c.hasProblem() {
		right = c.railWord(right, c.Tr("APPLY"))
	}
	all := c.snapshot.Sessions
	if c.snapshot.Lost > 0 && len(all) > 0 { // Actions has the offer
		right = c.railWord(right, c.Tr("LOST"))
	}
	if selected >= 0 && all[selected].Mode == session.Auto {
		right = c.railWord(right, c.Tr("AUTO"))
	}
	if selected >= 0 {
		right = c.railLimit(right, &all[selected])
	}
	return right
}

// railSlots returns the first of count sessions that is in view, and how many fit.
func railSlots(width, count, selected int) (first, slots int) {
	if count <= width/slotWidth {
		return 0, width / slotWidth
	}
	slots = (width - screen.Measure("+00!") - 2) / slotWidth
	return max(0, selected-slots+1), slots
}

// railWord draws a word that ends at right, and returns where the room before it ends.
func (c *canvas) railWord(right int, word string) int {
	left := right - screen.Measure(word)
	p := c.Pen(left, railTop, right)
	if tall(word) {
		p.Y--
	}
	p.Text(word)
	return left - iconGap
}

// overflow counts the sessions out of view, and adds "!" if one of them wants the person.
func (c *canvas) overflow(x int, before, after []session.Session) {
	var buf scratch
	p := c.Pen(x+2, railTop, screen.Width)
	p.Text(string(strconv.AppendInt(append(buf[:0], '+'), int64(len(before)+len(after)), 10)))
	if c.anyNeedsPerson(before) || c.anyNeedsPerson(after) {
		p.Text("!")
	}
}

func (c *canvas) anyNeedsPerson(sessions []session.Session) bool {
	for i := range sessions {
		if c.needsPerson(&sessions[i]) {
			return true
		}
	}
	return false
}

// needsPerson reports whether s is blocked, or has an alert that is not yet read.
func (c *canvas) needsPerson(s *session.Session) bool {
	unread := s.State.Alerts() && c.snapshot.HasAlert(s.ID)
	return s.State.Blocked() || unread || c.sharesAlert(s)
}

// shape is solid for a session that wants the person.
func (c *canvas) shape(s *session.Session) screen.Icon {
	switch {
	case s.State == session.Running && s.QuietSince.IsZero() && !s.MayBeWaiting:
		return runningSteps[c.ticks(stepEvery)%int64(len(runningSteps))]
	case s.State == session.Done && c.needsPerson(s):
		return iconDoneUnread
	case s.State == session.Error && c.needsPerson(s):
		return iconErrorUnread
	}
	return stateIcon(s)
}
