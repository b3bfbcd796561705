package deck

import (
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// secondColumn is where a row's second figure starts, unless the first is wider.
const secondColumn = 50

func drawHome(c canvas) time.Time {
	if s := c.snapshot.Find(c.view.session); s != nil {
		c.home(s)
	} else {
		c.empty()
	}
	return c.next
}

func (c *canvas) home(s *session.Session) {
	c.header(s.ID, s.Title)
	hasEndedTurn := !s.TurnStart.IsZero() && s.TurnEnd.After(s.TurnStart)
	hasTime := s.State.Blocked() || s.State == session.Running || hasEndedTurn
	hasTokens := s.Tokens != nil
	hasTimeOrCost := hasTime || s.CostUSD != nil
	hasChanges := s.Changes != nil
	hasModel := hasModelOrContext(s)

	// Only a full page is set tight, and there a row of figures parts any two that could be Chinese.
	full := hasTokens && hasTimeOrCost && hasChanges && hasModel
	pitch := screen.LineHeight + 2
	if full {
		pitch = screen.LineHeight
	}
	y := bodyTop
	row := func() screen.Pen {
		y += pitch
		return c.line(y)
	}
	c.state(c.line(y), s)
	if hasTokens {
		tokens(row(), s.Tokens)
	}
	if hasTimeOrCost {
		c.timeAndCost(row(), s, hasTime)
	}
	if hasChanges {
		c.changes(row(), s)
	}
	if hasModel {
		c.modelAndContext(row(), s)
	}
	if c.hasProblem() && y+screen.LineHeight < footTop {
		c.problem()
	}
}

// header names the session, more briefly if that leaves more of the title in view.
func (c *canvas) header(id, title string) {
	var buf scratch
	p := c.line(0)
	name := appendName(buf[:0], id)
	if tagWidth(string(name))+iconGap+screen.Measure(title) > p.Room() {
		name = appendShortName(buf[:0], id)
	}
	c.tag(&p, string(name))
	p.X += iconGap
	c.scroll(p, title)
}

func (c *canvas) state(p screen.Pen, s *session.Session) {
	if s.State != session.Running || c.ticks(blinkEvery)%2 == 0 {
		p.Icon(stateIcon(s))
	}
	p.X = iconSize + iconGap
	label := c.Phrase(s.Label())
	detail := s.Activity
	switch {
	case s.Offline:
		var buf scratch
		detail = string(c.appendElapsed(buf[:0], s.Since, rough))
	case s.Suspended:
		label = c.Tr("SUSPENDED")
		detail = ""
	case s.Ended:
		detail = c.endedLabel(s.Outbox)
	case s.MayBeWaiting:
		detail = "" // there is no room
	case s.Outbox != session.Outbox{} && !s.State.Blocked():
		detail = c.outboxLabel(s.Outbox)
	case s.State == session.Running && !s.QuietSince.IsZero():
		var buf scratch
		p.Text(label)
		quiet := c.appendElapsed(appendWord(buf[:0], c.Tr("QUIET")), s.QuietSince, rough)
		c.flushRight(p.Y, string(quiet), p.Room())
		return
	case s.State.Blocked():
		detail = "" // there is no room, so it follows the wait
	case detail == "":
		detail = c.restLabel(s)
	}
	p.Text(label)
	if detail != "" {
		p.Text(" · ")
		p.Fit(detail)
	}
}

// restLabel says what more there is to a session that runs no tool.
func (c *canvas) restLabel(s *session.Session) string {
	switch {
	case s.Background && s.Tasks > 0:
		return c.Tr("BG task")
	case s.Background:
		return c.Tr("BG shell")
	case s.Refusals > 0:
		return c.Tr("{count} refused", s.Refusals)
	}
	return ""
}

func tokens(p screen.Pen, t *session.Tokens) {
	var buf scratch
	p.Text(string(appendCount(append(buf[:0], "IN "...), t.Input)))
	tab(&p)
	p.Text(string(appendCount(append(buf[:0], "OUT "...), t.Output)))
}

// timeAndCost draws the time and the cost. A session that waits shows for how long, and on what.
func (c *canvas) timeAndCost(p screen.Pen, s *session.Session, hasTime bool) {
	var buf scratch
	if hasTime {
		p.Text(string(c.appendTime(buf[:0], s)))
		tab(&p)
	}
	var cost string
	if s.CostUSD != nil {
		cost = string(appendCost(buf[:0], *s.CostUSD))
	}
	if s.State.Blocked() && s.Activity != "" {
		tool := c.Pen(p.X, p.Y, contentWidth-screen.Measure(cost))
		if tool.Room() >= min(screen.Measure(s.Activity), screen.Measure("Tool…")) {
			tool.Fit(s.Activity)
			p.X = contentWidth + 1 - screen.Measure(cost)
		}
	}
	p.Fit(cost)
}

func (c *canvas) appendTime(b []byte, s *session.Session) []byte {
	switch {
	case s.State.Blocked():
		return c.appendElapsed(appendWord(b, c.Tr("WAIT")), s.Since, precise)
	case s.State != session.Running:
		b, _ = precise.append(b, s.TurnEnd.Sub(s.TurnStart))
		return b
	case s.TurnStart.IsZero() || !s.TurnEnd.IsZero(): // the turn on record is an earlier one
		return c.appendElapsed(b, s.Since, precise)
	}
	return c.appendElapsed(b, s.TurnStart, precise)
}

// appendElapsed appends the time since start, and wakes when that will read differently.
func (c *canvas) appendElapsed(b []byte, start time.Time, style durationStyle) []byte {
	if start.IsZero() {
		return append(b, '?')
	}
	elapsed := max(0, c.now.Sub(start))
	b, unit := style.append(b, elapsed)
	c.redrawAt(start.Add(elapsed.Truncate(unit) + unit))
	return b
}

// changes marks a session that has edited a file that another has too.
func (c *canvas) changes(p screen.Pen, s *session.Session) {
	var buf scratch
	if len(s.Collides) > 0 {
		p = c.flushRight(p.Y, c.Tr("CLASH"), p.Room())
	}
	p.Fit(string(appendChanges(buf[:0], s.Changes)))
}

func hasModelOrContext(s *session.Session) bool {
	_, hasContext := s.Context.Percent()
	return s.Model != "" || hasContext
}

// modelAndContext draws the model, and how full its context is. One that is nearly full is highlighted.
func (c *canvas) modelAndContext(p screen.Pen, s *session.Session) {
	percent, known := s.Context.Percent()
	if !known {
		p.Fit(s.Model)
		return
	}
	var buf scratch
	if !s.Context.NearlyFull() {
		p = c.flushRight(p.Y, string(appendPercent(buf[:0], percent)), p.Room())
		p.Fit(s.Model)
		return
	}
	figure := string(appendPercent(append(buf[:0], "CTX "...), percent))
	mark := c.line(p.Y)
	mark.X = contentWidth - tagWidth(figure)
	model := c.Pen(0, p.Y, mark.X-iconGap)
	model.Fit(s.Model)
	c.tag(&mark, figure)
}

func tab(p *screen.Pen) { p.X = max(p.X+iconGap, secondColumn) }
