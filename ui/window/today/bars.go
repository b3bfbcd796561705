//go:build !darwin || cgo

package today

import (
	"reflect"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/history"
	"agentdeck/ui/window/kit"
)

// bars draws each day's work, with its waits on top. A click or the left and right arrows choose a day.
type bars struct {
	widget.BaseWidget
	kit.Keyboard
	env    *kit.Env
	choose func(day int)

	days            []history.Day
	chosen, hovered int
	focused         bool
	columns         [dayCount]column
	highest         *kit.Text
}

type column struct {
	back, worked, waited *kit.Box
	date                 *kit.Text
}

func newBars(env *kit.Env, choose func(day int)) *bars {
	b := &bars{Keyboard: env.Keyboard(), env: env, choose: choose, hovered: -1, highest: kit.Clipped("", kit.Small.Trailing())}
	b.days = make([]history.Day, dayCount)
	for i := range b.columns {
		b.columns[i] = column{
			back: kit.NewBox("", "", 4), worked: kit.NewBox(workedColor, "", 1), waited: kit.NewBox(waitedColor, "", 1),
			date: kit.NewText("", kit.Small),
		}
	}
	b.ExtendBaseWidget(b)
	return b
}

func (b *bars) titled() fyne.CanvasObject {
	heading := kit.Fill(1, kit.NewText(b.env.Tr("Last 14 days"), kit.Strong), b.highest)
	return kit.Inset(kit.Column(4, heading, b), 4, 0)
}

func (b *bars) show(days []history.Day, chosen int) {
	if chosen == b.chosen && reflect.DeepEqual(days, b.days) {
		return
	}
	b.days = days
	b.chosen = chosen
	if b.most() > 0 {
		b.highest.SetText(b.env.Tr("Busiest: {time} · click a day", length(b.env, b.most())))
	}
	b.Refresh()
}

func (b *bars) most() (most history.Seconds) {
	for _, day := range b.days {
		most = max(most, day.Worked+day.Waited)
	}
	return most
}

func (b *bars) dayAt(at fyne.Position) int {
	return max(0, min(dayCount-1, int(at.X/b.Size().Width*dayCount)))
}

// Tapped implements [fyne.Tappable].
func (b *bars) Tapped(e *fyne.PointEvent) { b.choose(b.dayAt(e.Position)) }

// TypedKey implements [fyne.Focusable].
func (b *bars) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyLeft:
		b.choose(max(0, b.chosen-1))
	case fyne.KeyRight:
		b.choose(min(dayCount-1, b.chosen+1))
	default:
		b.Keyboard.TypedKey(key)
	}
}

// FocusGained implements [fyne.Focusable].
func (b *bars) FocusGained() {
	b.focused = true
	b.Refresh()
	b.env.Reveal(b)
}

// FocusLost implements [fyne.Focusable].
func (b *bars) FocusLost() {
	b.focused = false
	b.Refresh()
}

// MouseIn implements [desktop.Hoverable].
func (b *bars) MouseIn(e *desktop.MouseEvent) { b.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable].
func (b *bars) MouseMoved(e *desktop.MouseEvent) {
	i := b.dayAt(e.Position)
	if i == b.hovered {
		return
	}
	b.hovered = i
	b.Refresh()
	day := b.days[i]
	b.env.ShowTip(b.columns[i].back, b.env.Tr("{day}: worked {worked}, waited on you {waited}",
		dayName(b.env, day.Start), length(b.env, day.Worked), length(b.env, day.Waited)))
}

// MouseOut implements [desktop.Hoverable].
func (b *bars) MouseOut() {
	b.hovered = -1
	b.Refresh()
	b.env.HideTip()
}

// CreateRenderer implements [fyne.Widget].
func (b *bars) CreateRenderer() fyne.WidgetRenderer {
	ring := &canvas.Rectangle{CornerRadius: 5, StrokeWidth: 2}
	r := &kit.Renderer{Least: func() fyne.Size { return fyne.NewSize(0, 88) }}
	for _, c := range b.columns {
		r.Parts = append(r.Parts, c.back, c.worked, c.waited, c.date)
	}
	r.Parts = append(r.Parts, ring)
	r.Style = func() {
		ring.Hidden = !b.focused
		ring.StrokeColor = theme.Color(theme.ColorNamePrimary)
		for i, c := range b.columns {
			b.style(i, c)
		}
	}
	r.Place = func(size fyne.Size) {
		for i, c := range b.columns {
			b.place(i, c, size)
		}
		ring.Move(b.columns[b.chosen].back.Position())
		ring.Resize(b.columns[b.chosen].back.Size())
	}
	return r.Styled()
}

func (b *bars) style(i int, c column) {
	style := kit.Small
	style.Align = fyne.TextAlignCenter
	var back fyne.ThemeColorName
	switch i {
	case b.chosen:
		back = theme.ColorNameSelection
		style.Bold = true
		style.Color = theme.ColorNameForeground
	case b.hovered:
		back = theme.ColorNameHover
	}
	c.back.SetColors(back, "")
	c.date.Set(strconv.Itoa(b.days[i].Start.Day()), style)
	c.worked.Hidden = b.days[i].Worked == 0
	c.waited.Hidden = b.days[i].Waited == 0
}

func (b *bars) place(i int, c column, size fyne.Size) {
	const dateHeight, headroom, side = 18, 6, 4
	width := size.Width / dayCount
	x := float32(i) * width
	floor := size.Height - dateHeight
	height := func(s history.Seconds) float32 { return max(1, (floor-headroom)*float32(s)/float32(max(1, b.most()))) }
	worked, waited := height(b.days[i].Worked), height(b.days[i].Waited)
	kit.Put(c.back, x, 0, width, size.Height)
	if i == b.chosen { // only its date is lit, since a whole column would look like a bar
		kit.Put(c.back, x, floor+1, width, dateHeight-1)
	}
	kit.Put(c.worked, x+side, floor-worked, width-2*side, worked)
	kit.Put(c.waited, x+side, floor-worked-waited-1, width-2*side, waited)
	kit.Put(c.date, x, floor, width, dateHeight)
}
