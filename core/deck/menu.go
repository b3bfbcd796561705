package deck

import (
	"image"
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// menu is a list to choose from. The zero menu is closed.
type menu struct {
	page    Page
	session string // what it acts on, if anything
	title   string
	subject string // what has been chosen so far, in a menu with no session
	warning string
	items   []item // shared between copies of the model, so never changed
	cursor  int
	parent  *menu // where Back leads; nil for HOME

	// awaits is the intent from whose result fill will make the items.
	awaits session.Intent
	fill   func(session.Choices, time.Time) ([]item, error)
}

// item is a line of a menu. Choosing it closes the menu, unless its action opens another.
type item struct {
	icon   screen.Icon
	label  string
	hint   string
	choose action
}

func (m *menu) open() bool { return len(m.items) > 0 }

func openActions(t *turn) {
	t.menu = menu{page: PageActions, session: t.view.session, title: "Actions", items: []item{
		{iconFocus, "Focus", "Go to its terminal", focus},
		{iconNew, "New", "Start an agent", openNew},
		{iconResume, "Resume", "Reopen a session", openResume},
		{iconClose, "Close", "End this agent", confirmClose},
	}}
	if t.snapshot.Lost > 0 { // last, so that the others keep their places
		t.menu.items = append(t.menu.items, item{iconResume, lostLabel(t.snapshot), "After a restart", openLost})
	}
}

// inMenu drops a press whose menu closed while the button was down.
func inMenu(act action) action {
	return func(t *turn) {
		if t.menu.page != t.view.page || t.menu.session != t.view.session {
			t.say("That menu has closed", t.now)
			return
		}
		act(t)
	}
}

func stepItem(by int) action {
	return func(t *turn) { t.menu.cursor = t.step(t.menu.cursor, by, len(t.menu.items), "No other choice") }
}

func chooseItem(t *turn) {
	from := t.menu
	if from.fill != nil {
		t.say("Still looking", t.now)
		return
	}
	t.menu = menu{}
	from.items[from.cursor].choose(t)
	if t.menu.open() {
		t.menu.parent = &from
	}
}

func back(t *turn) { t.closeMenu() }

func (m *Model) closeMenu() {
	parent := m.menu.parent
	m.menu = menu{}
	if parent != nil {
		m.menu = *parent
	}
}

func (c *canvas) menu(m *menu) {
	const visible, pitch = 3, screen.LineHeight + 2
	top := bodyTop + 1
	if m.session != "" {
		c.header(m.session, m.title)
	} else {
		p := c.line(0)
		c.tag(&p, m.title)
		p.X += iconGap
		c.scroll(p, m.subject)
	}
	if m.warning != "" {
		p := c.line(top)
		p.Fit(m.warning)
		top += pitch
	}
	first := max(0, m.cursor-visible+1)
	for i, it := range m.items[first:min(first+visible, len(m.items))] {
		p := c.Pen(3, top+i*pitch, contentWidth-4)
		p.Icon(it.icon)
		p.X += iconGap
		p.Fit(it.label)
		if first+i == m.cursor {
			c.Highlight(image.Rect(0, p.Y-1, contentWidth-3, p.Y-1+pitch))
		}
	}
	c.scrollBar(first, visible, len(m.items))
	if m.page != PageActions || !c.problem() {
		c.scroll(c.line(footTop), m.items[m.cursor].hint)
	}
}

// scrollBar shows that a menu has more items than are in view.
func (c *canvas) scrollBar(first, visible, all int) {
	const height = footTop - bodyTop - 3
	if all > visible {
		top, bottom := height*first/all, height*(first+visible)/all
		for y := range height {
			if c.Set(contentWidth-1, bodyTop+y); y >= top && y < bottom {
				c.Set(contentWidth-2, bodyTop+y)
			}
		}
	}
}
