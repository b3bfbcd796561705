package deck

import "agentdeck/core/screen"

// empty draws HOME with no sessions: what to do about that.
func (c *canvas) empty() {
	const top, pitch = 2*screen.LineHeight + 4, screen.LineHeight + 3
	heading, advice := "No agents", "Start one anywhere."
	switch {
	case c.snapshot.Demo:
		heading, advice = "Demo", "Scripted agents are"
	case c.snapshot.NoTmux:
		heading, advice = "No tmux", "Terminals work too."
	}
	p := c.line(0)
	p.Large(heading)
	p = c.line(top)
	p.Fit(advice)
	if p = c.line(top + pitch); c.snapshot.Demo {
		p.Fit("on their way.")
	} else {
		c.offer(&p, "1", "New")
		c.offer(&p, "2", "Resume")
	}
	p = c.line(footTop)
	switch {
	case c.snapshot.Lost > 0: // the rail still shows any problem
		c.offer(&p, "3", lostLabel(c.snapshot))
	case !c.problem() && !c.snapshot.Demo:
		c.offer(&p, "3", "Try the demo")
	}
}

func (c *canvas) offer(p *screen.Pen, button, text string) {
	c.tag(p, button)
	p.X += iconGap
	p.Text(text)
	p.X += 2 * iconGap
}
