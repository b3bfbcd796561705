package deck

import (
	"image"
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// openLimits shows the accounts' windows, one at a time. Each is an item, so that the buttons step as in a menu.
func openLimits(pc *pressContext) {
	m := menu{page: PageLimits, title: pc.words().Tr("Limits")}
	for _, l := range pc.snapshot.Limits() {
		name := l.Account
		name.Home = Folder(name.Home)
		m.items = append(m.items, item{label: name.String(), hint: pc.words().Error(l.Called()), limit: l})
	}
	pc.menu = m
}

var limitsLayout = layout{menuLayout[0], menuLayout[1], menuLayout[3], menuLayout[3]}

func limitsButtons(view, *session.Snapshot) *layout { return &limitsLayout }

func drawLimits(c canvas) time.Time {
	const pitch = screen.LineHeight + 1
	it := &c.menu.items[c.menu.cursor]
	l := c.newestReading(it.limit)
	var buf scratch

	c.scroll(c.heading(c.menu.title), it.label)
	name := c.line(bodyTop + 1)
	if len(c.menu.items) > 1 {
		name = c.flushRight(name.Y, string(appendPlace(buf[:0], c.menu.cursor+1, len(c.menu.items))), contentWidth)
	}
	name.Fit(it.hint)

	used := c.line(bodyTop + 2 + pitch)
	if c.now.Before(l.Expires()) {
		c.redrawAt(l.Expires())
		c.usedBar(used, l.Percent())
	} else {
		used.Fit(c.Tr("It has reset"))
	}
	if c.now.Before(l.ResetsAt) {
		c.resetLine(footTop-pitch, l.ResetsAt)
	}
	age := c.line(footTop)
	age.Text(string(c.appendElapsed(appendWord(buf[:0], c.Tr("Read")), l.At, rough)))
	age.Text(" ")
	age.Fit(c.Tr("ago"))
	return c.next
}

// newestReading returns the window as it stands now, or as it stood when the page opened if its sessions have ended.
func (c *canvas) newestReading(opened session.AccountLimit) session.Limit {
	for _, l := range c.snapshot.LimitsOf(opened.Account) {
		if l.WindowMinutes == opened.WindowMinutes && l.At.After(opened.At) {
			return l
		}
	}
	return opened.Limit
}

// usedBar fills p's line with a bar and its figure.
func (c *canvas) usedBar(p screen.Pen, percent int) {
	var buf scratch
	room := c.flushRight(p.Y, string(appendPercent(buf[:0], percent)), contentWidth)
	bar := image.Rect(0, p.Y, room.Room()-1, p.Y+screen.LineHeight-1)
	c.Outline(bar)
	inside := bar.Inset(2)
	for x := range inside.Dx() * min(percent, 100) / 100 {
		for y := inside.Min.Y; y < inside.Max.Y; y++ {
			c.Set(inside.Min.X+x, y)
		}
	}
}

// appendRemaining appends the time until end, which is still to come, and redraws when that will read differently.
func (c *canvas) appendRemaining(b []byte, end time.Time) []byte {
	left := end.Sub(c.now)
	b, unit := precise.append(b, left)
	if left < time.Second {
		c.redrawAt(end)
	} else {
		c.redrawAt(end.Add(-left.Truncate(unit) + 1))
	}
	return b
}

// railLimit warns in the rail of the fullest window of s's account, if that is nearly used. It returns as railWord does.
func (c *canvas) railLimit(right int, s *session.Session) int {
	var fullest session.Limit
	for _, l := range c.snapshot.LimitsOf(s.Account()) {
		if l.NearlyUsed(c.now) && l.UsedPercent > fullest.UsedPercent {
			fullest = l
		}
	}
	const leastRoom = 90 // for the words, and for some sessions
	if fullest.UsedPercent == 0 || right < leastRoom {
		return right
	}
	c.redrawAt(fullest.Expires())
	var buf scratch
	return c.railWord(right, string(appendPercent(appendWord(buf[:0], c.Tr("LIMIT")), fullest.Percent())))
}

const iconLimits screen.Icon = `
.......
#######
####..#
####..#
####..#
#######
.......`
