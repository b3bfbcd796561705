package deck

import (
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// empty draws HOME with no sessions: what to do about that.
func (c *canvas) empty() {
	const top, pitch = 2*screen.LineHeight + 4, screen.LineHeight + 3
	heading, advice := emptyText(c.snapshot)
	p := c.line(0)
	p.Large(heading)
	p = c.line(top)
	p.Fit(advice)
	p = c.line(top + pitch)
	if c.snapshot.Demo {
		p.Fit("on their way.")
	} else {
		c.offer(&p, "1", "New")
		c.offer(&p, "2", "Resume")
	}
	p = c.line(footTop)
	switch {
	case c.snapshot.Lost > 0: // the rail still shows any problem
		c.offer(&p, "3", lostLabel(c.snapshot))
	case c.hasProblem():
		c.problem()
	case !c.snapshot.Demo:
		c.offer(&p, "3", "Try the demo")
	}
}

func emptyText(s *session.Snapshot) (heading, advice string) {
	switch {
	case s.Demo:
		return "Demo", "Scripted agents are"
	case s.NoTmux:
		return "No tmux", "Terminals work too."
	}
	return "No agents", "Start one anywhere."
}

func (c *canvas) offer(p *screen.Pen, button, text string) {
	c.tag(p, button)
	p.X += iconGap
	p.Text(text)
	p.X += 2 * iconGap
}
