package deck

import (
	"image"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// The parts of the display, in pixels.
const (
	contentWidth  = 103
	contentHeight = 55
	bodyTop       = 11 // under the header
	footTop       = 47 // the last line that clears the rail
	railTop       = 56
	iconSize      = 7
	iconGap       = 3
	tagPad        = 3
)

const (
	blinkEvery = 500 * time.Millisecond
	stepEvery  = 160 * time.Millisecond // the rail, and text that scrolls
)

// Draw paints the whole frame. If the picture will move by itself, next says when.
func (m Model) Draw(f *screen.Frame, s *session.Snapshot, now time.Time) (next time.Time) {
	*f = screen.Frame{}
	viewEnds := m.refresh(s, now)
	c := canvas{
		Frame:    f,
		Language: m.words(),
		snapshot: s,
		view:     m.shown,
		menu:     m.menu,
		now:      now,
		shownAt:  m.shownAt,
		still:    m.Still,
		next:     viewEnds,
	}
	page := pages[m.shown.page]
	c.next = page.draw(c)
	c.notice(&m.notice)
	c.legend(page.buttons(m.shown, s), &m.buttons)
	c.rail(sessionIndex(s, m.shown.session))
	return c.next
}

// canvas is a frame while it is drawn. Whatever depends on the time tells it when to redraw.
type canvas struct {
	*screen.Frame
	Language
	snapshot *session.Snapshot
	view     view
	menu     menu
	now      time.Time
	shownAt  time.Time
	still    bool
	next     time.Time
}

func (c *canvas) redrawAt(at time.Time) { c.next = attention.Earliest(c.next, at) }

// ticks counts periods of absolute time, so that all displays move together. It is 0 when still.
func (c *canvas) ticks(period time.Duration) int64 {
	if c.still {
		return 0
	}
	c.redrawAt(c.now.Add(period - time.Duration(c.now.UnixNano())%period))
	return c.now.UnixNano() / int64(period)
}

// line starts a line of the content.
func (c *canvas) line(y int) screen.Pen { return c.Pen(0, y, contentWidth+1) }

// tag draws text as a rounded label.
func (c *canvas) tag(p *screen.Pen, text string) {
	left := p.X
	p.X += tagPad
	p.Text(text)
	p.X += tagPad - 1
	c.Highlight(image.Rect(left, p.Y, p.X, p.Y+screen.LineHeight))
}

// heading starts the top line with a tag, and returns a pen for the rest of it.
func (c *canvas) heading(tag string) screen.Pen {
	p := c.line(0)
	c.tag(&p, tag)
	p.X += iconGap
	return p
}

func tagWidth(text string) int { return screen.Measure(text) + 2*tagPad - 1 }

// scroll fills the rest of p's line with text. Text that is too long rests at
// its start, counting from when the page was shown, and then goes round.
func (c *canvas) scroll(p screen.Pen, text string) {
	const (
		stride = 3  // pixels in a step
		gap    = 24 // pixels before the text comes round again
		rest   = 15 // steps
	)
	width := screen.Measure(text)
	if c.still || width <= p.Room() {
		p.Fit(text)
		return
	}
	// A lap is a whole number of steps, which fall on the rail's, so that both share one frame.
	steps := (width + gap) / stride
	start := c.shownAt.Add(-time.Duration(c.shownAt.UnixNano()) % stepEvery)
	elapsed := max(0, c.now.Sub(start)/stepEvery)
	step := int(elapsed%time.Duration(rest+steps)) - rest
	c.redrawAt(start.Add((elapsed + time.Duration(max(1, 1-step))) * stepEvery))
	p = c.Pen(p.X, p.Y, contentWidth)
	left := p.X - max(0, step)*stride
	p.X = left
	p.Text(text)
	p.X = left + steps*stride
	p.Text(text)
}

func (c *canvas) hasProblem() bool { return len(c.snapshot.Problems) > 0 }

// problem puts AgentDeck's first fault on the last line. With none, the problem is a setting that waits for approval.
func (c *canvas) problem() {
	p := c.line(footTop)
	c.tag(&p, "!")
	p.X += iconGap
	if fault, found := c.snapshot.Fault(); found {
		c.scroll(p, c.said(&fault))
	} else {
		c.scroll(p, c.Tr("SETTINGS CHANGED: run agentdeck config apply"))
	}
}
