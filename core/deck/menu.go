package deck

import (
	"image"
	"time"

	"agentdeck/core/message"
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

	// loading is the intent from whose result fill will make the items.
	loading session.Intent
	fill    itemMaker
}

// itemMaker turns what New or Resume has to offer into the items of a menu.
type itemMaker func(Language, session.Choices, time.Time) ([]item, error)

// item is a line of a menu. Choosing it closes the menu, unless its action opens another.
type item struct {
	icon   screen.Icon
	label  string
	hint   string
	choose action
	limit  session.AccountLimit // what it shows, on PageLimits
}

func (m *menu) open() bool { return len(m.items) > 0 }

// inMenu drops a press whose menu closed while the button was down.
func inMenu(act action) action {
	return func(pc *pressContext) {
		if pc.menu.page != pc.view.page || pc.menu.session != pc.view.session {
			pc.say(message.New("deck_menu_closed", "That menu has closed"), pc.now)
			return
		}
		act(pc)
	}
}

func stepItem(by int) action {
	return func(pc *pressContext) {
		pc.menu.cursor = pc.step(pc.menu.cursor, by, len(pc.menu.items), message.New("deck_no_other_choice", "No other choice"))
	}
}

func chooseItem(pc *pressContext) {
	from := pc.menu
	if from.fill != nil {
		pc.say(message.New("deck_still_looking", "Still looking"), pc.now)
		return
	}
	pc.menu = menu{}
	from.items[from.cursor].choose(pc)
	if pc.menu.open() {
		pc.menu.parent = &from
	}
}

func back(pc *pressContext) { pc.closeMenu() }

func (m *Model) closeMenu() {
	parent := m.menu.parent
	m.menu = menu{}
	if parent != nil {
		m.menu = *parent
	}
}

// load opens a menu at once, and asks for what fill makes its items from.
func (pc *pressContext) load(page Page, title string, in session.Intent, fill itemMaker) {
	pc.intent = &in
	pc.menu = menu{page: page, title: title, loading: in, fill: fill}
	pc.menu.items = []item{{icon: iconUnknown, label: pc.words().Tr("Looking…")}}
}

// finishLoading takes the answer to a load. If there is nothing to choose from, it says why and goes back.
func (m *Model) finishLoading(r session.Result, err error, now time.Time) {
	switch {
	case err != nil:
	case m.menu.page == PageToday:
		m.finishToday(r.Today)
	default:
		m.menu.items, err = m.menu.fill(m.words(), r.Choices, now)
	}
	m.menu.loading = session.Intent{}
	m.menu.fill = nil
	m.lastMotion = now
	if err != nil {
		m.closeMenu()
		m.fail(err, now)
	}
}

func drawMenu(c canvas) time.Time {
	const visible, pitch = 3, screen.LineHeight + 2
	m := &c.menu
	top := bodyTop + 1
	if m.session != "" {
		c.header(m.session, m.title)
	} else {
		c.scroll(c.heading(m.title), m.subject)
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
	if m.page == PageActions && c.hasProblem() {
		c.problem()
	} else {
		c.scroll(c.line(footTop), m.items[m.cursor].hint)
	}
	return c.next
}

// scrollBar shows that a menu has more items than are in view.
func (c *canvas) scrollBar(first, visible, all int) {
	const height = footTop - bodyTop - 3
	if all <= visible {
		return
	}
	top := height * first / all
	bottom := height * (first + visible) / all
	for y := range height {
		c.Set(contentWidth-1, bodyTop+y)
		if y >= top && y < bottom {
			c.Set(contentWidth-2, bodyTop+y)
		}
	}
}
