package deck

import (
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// openToday asks for today's totals. The menu's items are the lines of the page.
func openToday(pc *pressContext) {
	pc.load(PageToday, pc.words().Tr("Today"), session.Intent{Op: session.OpToday}, nil)
}

// todayLayout has nothing to choose, so every button goes back.
var todayLayout = layout{menuLayout[3], menuLayout[3], menuLayout[3], menuLayout[3]}

func todayButtons(view, *session.Snapshot) *layout { return &todayLayout }

// finishToday takes the answer to [openToday]. An item's label goes on the left of its line, and its hint on the right.
func (m *Model) finishToday(day session.DaySummary) {
	l := m.words()
	turns := l.Tr("{count} turns", day.Turns)
	if day.Turns == 1 {
		turns = l.Tr("1 turn")
	}
	cost := "$ ?"
	if day.CostUSD != nil {
		cost = Cost(*day.CostUSD) + plusIf(day.MoreCost)
	}
	m.menu.items = []item{
		{label: l.Tr("Waited"), hint: Elapsed(day.Waited)},
		{label: l.Tr("Worked"), hint: Elapsed(day.Worked)},
		{label: turns, hint: cost},
	}
	if day.Tokens != nil {
		tokens := Count(day.Tokens.Input + day.Tokens.Output)
		m.menu.items = append(m.menu.items, item{label: l.Tr("Tokens"), hint: tokens + plusIf(day.MoreTokens)})
	}
	if day.HostMissing {
		m.menu.subject = l.Tr("Host missing")
	}
}

// plusIf marks a figure of which a part is not known.
func plusIf(more bool) string {
	if more {
		return "+"
	}
	return ""
}

func drawToday(c canvas) time.Time {
	const pitch = screen.LineHeight + 1
	header := c.heading(c.menu.title)
	header.Fit(c.menu.subject)
	for i := range c.menu.items {
		line := &c.menu.items[i]
		left := c.flushRight(bodyTop+1+i*pitch, line.hint, contentWidth)
		left.Fit(line.label)
	}
	return c.next
}

const iconToday screen.Icon = `
.......
....#..
....#.#
..#.#.#
#.#.#.#
#.#.#.#
#######`
