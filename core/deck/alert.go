package deck

import (
	"image"
	"strings"
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

func drawAlert(c canvas) time.Time {
	if s := c.snapshot.Find(c.view.session); s != nil {
		c.alert(s, alertIndex(c.snapshot, s.ID))
	}
	return c.next
}

// alert draws the snapshot's i-th alert, which is about s.
func (c *canvas) alert(s *session.Session, i int) {
	const pitch = screen.LineHeight + 1
	a := &c.snapshot.Alerts[i]
	c.banner(a.Kind, i+1, len(c.snapshot.Alerts))

	var waitBuf, nameBuf scratch
	who := c.flushRight(footTop-2*pitch, string(c.appendElapsed(waitBuf[:0], a.Since, precise)), contentWidth)
	who.Fit(string(appendName(nameBuf[:0], s.ID)))

	c.scroll(c.line(footTop-pitch), s.Title)

	where := c.line(footTop)
	if titledByFolder(s) {
		where.Fit(s.Activity)
		return
	}
	if s.Activity != "" {
		spare := contentWidth - iconSize - 3*iconGap - screen.Measure(Folder(s.Dir))
		where = c.flushRight(footTop, s.Activity, max(spare, contentWidth/2))
	}
	if s.Dir != "" {
		where.Icon(iconFolder)
		where.X += iconGap
		where.Fit(Folder(s.Dir))
	}
}

// titledByFolder reports whether the title is the folder, perhaps with its branch.
func titledByFolder(s *session.Session) bool {
	rest, ok := strings.CutPrefix(s.Title, Folder(s.Dir))
	return ok && (rest == "" || strings.HasPrefix(rest, " ("))
}

// banner is the state in large letters, and which of how many alerts this is.
func (c *canvas) banner(kind session.State, nth, count int) {
	const pad, height = 4, 26
	small := c.Pen(pad, 1, contentWidth)
	large := c.Pen(pad, 8, contentWidth)
	lead, word, ok := strings.Cut(kind.Label(), " ")
	if !ok {
		word = lead
		lead = "TURN"
	}
	small.Text(lead)
	large.Large(word)
	var buf scratch
	place := string(appendPlace(buf[:0], nth, count))
	small.X = contentWidth - pad + 1 - screen.Measure(place)
	small.Text(place)
	c.Highlight(image.Rect(0, 0, contentWidth, height))
}

// flushRight ends a line with text, cut to limit, and returns a pen for the room before it.
func (c *canvas) flushRight(y int, text string, limit int) screen.Pen {
	p := c.line(y)
	p.X = contentWidth + 1 - min(screen.Measure(text), limit)
	before := c.Pen(0, y, p.X-iconGap)
	p.Fit(text)
	return before
}
