package deck

import (
	"image"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// How long a notice stays.
const (
	noticeFor  = 1500 * time.Millisecond
	failureFor = 5 * time.Second
	pendingFor = 10 * time.Second
)

// notice is the result of a press, shown over the page for a moment.
type notice struct {
	message message.Message
	until   time.Time
	failed  bool
}

func (m *Model) say(what message.Message, now time.Time) {
	m.notice = notice{message: what, until: now.Add(noticeFor)}
}

func (m *Model) fail(err error, now time.Time) {
	m.notice = notice{message: message.Of(err), until: now.Add(failureFor), failed: true}
}

// Finish shows what came of an intent that the model gave.
func (m Model) Finish(in session.Intent, r session.Result, err error, now time.Time) Model {
	switch {
	case in.Op == session.OpChoices || in.Op == session.OpHistory || in.Op == session.OpToday:
		if m.menu.loading == in { // or else the person has left that menu
			m.finishLoading(r, err, now)
		}
	case err != nil:
		m.fail(err, now)
	default:
		if in.Op == session.OpNew || in.Op == session.OpResume {
			m.selectWhenListed = r.Session
		}
		said := r.Message
		if said.IsZero() {
			said = message.New("deck_ok", "{operation}: OK", in.Op)
		}
		m.say(said, now)
	}
	return m
}

func (c *canvas) notice(n *notice) {
	const pad, pitch = 4, screen.LineHeight + 1
	if !c.now.Before(n.until) {
		return
	}
	c.redrawAt(n.until)
	var lines [5]string
	count := wrap(lines[:], c.said(&n.message), contentWidth-2*pad+1)
	box := image.Rect(0, max(0, contentHeight-count*pitch-5), contentWidth, contentHeight)
	c.Clear(image.Rect(0, box.Min.Y-1, contentWidth, railTop))
	for i, line := range lines[:count] {
		p := c.Pen(max(pad, (contentWidth-screen.Measure(line)+1)/2), box.Min.Y+3+i*pitch, contentWidth-pad+1)
		p.Fit(line)
	}
	if n.failed {
		c.Highlight(box)
	} else {
		c.Outline(box)
	}
}

// wrap breaks text into lines, between words where it can, and counts them.
// The last line takes all that is left.
func wrap(lines []string, text string, width int) (count int) {
	for ; text != "" && count < len(lines); count++ {
		head, rest := screen.Cut(text, width)
		space := strings.LastIndexByte(head, ' ')
		cutsWord := rest != "" && rest[0] != ' '
		switch {
		case count == len(lines)-1:
			head = text
		case cutsWord && space > 0:
			head = head[:space]
		}
		lines[count] = head
		text = strings.TrimLeft(text[len(head):], " ")
	}
	return count
}
