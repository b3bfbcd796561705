package deck

import (
	"agentdeck/core/screen"
)

// empty draws HOME with no sessions: what to do about that.
func (c *canvas) empty() {
	const top, pitch = 2*screen.LineHeight + 4, screen.LineHeight + 3
	heading, advice := c.emptyText()
	p := c.line(0)
	p.Large(heading)
	p = c.line(top)
	p.Fit(advice)
	p = c.line(top + pitch)
	if c.snapshot.Demo {
		p.Fit(c.Tr("on their way."))
	} else {
		c.offer(&p, "1", c.Tr("New"))
		c.offer(&p, "2", c.Tr("Resume"))
	}
	p = c.line(footTop)
	switch {
	case c.snapshot.Lost > 0: // the rail still shows any problem
		var buf scratch
		c.offer(&p, "3", string(appendLost(buf[:0], c.Language, c.snapshot)))
	case c.hasProblem():
		c.problem()
	case !c.snapshot.Demo:
		c.offer(&p, "3", c.Tr("Try the demo"))
	}
}

func (c *canvas) emptyText() (heading, advice string) {
	if c.snapshot.Demo {
		return c.Tr("Demo"), c.Tr("Scripted agents are")
	}
	return c.Tr("No agents"), c.Tr("Start one anywhere.")
}

func (c *canvas) offer(p *screen.Pen, button, text string) {
	c.tag(p, button)
	p.X += iconGap
	p.Text(text)
	p.X += 2 * iconGap
}
