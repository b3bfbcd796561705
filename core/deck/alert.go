package deck

import (
	"cmp"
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
	lead, word := c.bannerWords(a.Kind, s.Reason)
	if s.FinishedFan != "" && a.Kind == session.Done {
		lead = c.Tr("WHOLE FAN")
	}
	c.banner(lead, word, i+1, len(c.snapshot.Alerts))

	var waitBuf, nameBuf scratch
	who := c.flushRight(footTop-2*pitch, string(c.appendElapsed(waitBuf[:0], a.Since, precise)), contentWidth)
	who.Fit(string(c.appendOthersAtLimit(appendName(nameBuf[:0], s.ID), s)))

	c.scroll(c.line(footTop-pitch), s.Title)

	if reset := c.snapshot.ResetOf(s); !reset.IsZero() {
		c.resetLine(footTop, reset)
		return
	}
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

// bannerWords returns the small and the large words that name an alert.
func (c *canvas) bannerWords(kind session.State, reason session.Reason) (lead, word string) {
	label := reason.In(kind).Label()
	whole := c.Phrase(cmp.Or(label, kind.Label()))
	if tall(whole) { // it is short, and leaves no room for a lead
		return "", whole
	}
	lead, word, hasLead := strings.Cut(kind.Label(), " ")
	if !hasLead {
		word = lead
		lead = "TURN"
	}
	const largeLetters = 8 // as many as fit
	switch {
	case label == "":
		return lead, word
	case len(label) <= largeLetters:
		return kind.Label(), label
	}
	return label, word
}

// banner names an alert, and says which of how many it is.
func (c *canvas) banner(lead, word string, nth, count int) {
	const pad, height = 4, 26
	small := c.Pen(pad, 1, contentWidth)
	large := c.Pen(pad, 8, contentWidth)
	if lead == "" {
		large.Y = (height - 2*screen.LineHeight) / 2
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
