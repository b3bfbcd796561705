//go:build !darwin || cgo

package sessions

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/answer"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

const (
	rowHeight   = 50
	buttonWidth = 78
	// textLeft leaves room for the shape.
	textLeft = 40
)

// row shows a session, or something else that can be acted on, in two lines.
type row struct {
	widget.BaseWidget
	list  *list
	entry entry
	face  face
	// changed is when each button last took on another meaning.
	changed           [2]time.Time
	selected, hovered bool

	back, rule                              *kit.Box
	shape                                   *kit.Shape
	icon                                    *widget.Icon
	title, details, standing, elapsed, used *kit.Text
	meter                                   *kit.Meter
	marks                                   [maxMarks]*badge
	buttons                                 [2]*kit.Button
	menu                                    *kit.Button
}

func newRow(l *list) *row {
	text := func(style kit.Style) *kit.Text { return kit.NewText("", style) }
	r := &row{
		list: l, back: kit.NewBox("", "", 6), rule: kit.NewBox(theme.ColorNameSeparator, "", 0),
		shape: kit.NewShape(0), icon: widget.NewIcon(nil), meter: kit.NewMeter(),
		title: text(kit.Strong), details: text(kit.Small), standing: text(kit.Body), elapsed: text(kit.Muted.Trailing()), used: text(kit.Small.Trailing()),
	}
	for i := range r.marks {
		r.marks[i] = newBadge(l.env)
	}
	for i := range r.buttons {
		r.buttons[i] = l.env.Button("", "", func() { r.press(i) })
	}
	r.menu = l.env.IconButton(theme.MoreHorizontalIcon(), l.env.Tr("More controls"), func() { l.openMenu(r.entry, kit.PositionOf(r.menu).Add(r.menu.Size())) })
	r.ExtendBaseWidget(r)
	return r
}

// show repaints only if the row then looks different.
func (r *row) show(e entry, selected bool) {
	next := describe(r.list.env, e)
	for i, a := range next.actions {
		if a != r.face.actions[i] && e.key == r.entry.key {
			r.changed[i] = r.list.env.Now()
		}
	}
	r.entry = e
	if next != r.face || selected != r.selected {
		r.face = next
		r.selected = selected
		r.Refresh()
	}
}

// press drops a click that was meant for what the button did a moment ago.
func (r *row) press(i int) {
	env := r.list.env
	if r.face.actions[i].changesSomething() && env.Now().Sub(r.changed[i]) < answer.Settle {
		env.Say(env.Tr("That button has just changed, so nothing was done."))
		return
	}
	r.list.selectKey(r.entry.key)
	perform(env, r.face.actions[i], r.entry)
}

func (r *row) Tapped(*fyne.PointEvent) { r.list.click(r.entry) }

func (r *row) TappedSecondary(e *fyne.PointEvent) { r.list.openMenu(r.entry, e.AbsolutePosition) }

func (r *row) MouseIn(*desktop.MouseEvent) {
	r.hovered = true
	r.paintBack()
	if r.title.MinSize().Width > r.title.Size().Width+1 || kit.Small.Measure(r.face.details).Width > r.details.Size().Width+1 {
		r.list.env.ShowTip(r.details, words.Join(r.face.title, r.face.details))
	}
}

func (*row) MouseMoved(*desktop.MouseEvent) {}

func (r *row) MouseOut() {
	r.hovered = false
	r.paintBack()
	r.list.env.HideTip()
}

func (r *row) paintBack() { r.back.SetColors(backOf(r.selected, r.hovered), "") }

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	parts := []fyne.CanvasObject{r.rule, r.back, r.shape, r.icon, r.title, r.details, r.standing, r.elapsed, r.meter, r.used}
	for _, m := range r.marks {
		parts = append(parts, m.tip)
	}
	parts = append(parts, r.buttons[0], r.buttons[1], r.menu)
	return (&kit.Renderer{Parts: parts, Style: r.style, Place: r.place}).Styled()
}

func (r *row) style() {
	f := &r.face
	r.paintBack()
	r.rule.Hidden = r.entry.kind == nothing || r.entry.kind == lost // which have no heading above them
	r.shape.Hidden = f.icon != ""
	r.shape.SetState(f.state)
	r.icon.Hidden = f.icon == ""
	if f.icon != "" {
		r.icon.Resource = theme.NewColoredResource(theme.Icon(f.icon), kit.ColorMuted)
	}
	titleStyle := kit.Strong
	if f.dimmed {
		titleStyle = kit.Muted
	}
	r.title.Set(f.title, titleStyle)
	r.standing.Set(f.standing, kit.Body.In(cmp.Or(f.color, kit.ColorMuted)).Trailing())
	r.elapsed.SetText(f.elapsed)
	r.meter.Hidden = f.contextText == ""
	r.meter.Set(f.context, f.contextFull)
	r.used.SetText(f.contextText)
	for i, m := range f.marks {
		r.marks[i].set(m)
	}
	for i, a := range f.actions {
		b := r.buttons[i]
		b.Hidden = a == noAction
		b.Label, b.Tip = a.wording(r.list.env.Language)
		b.Kind = kit.Plain
		if a == answerIt || a == readMail || a == goTo && f.state.Blocked() && f.actions[1] != answerIt {
			b.Kind = kit.Primary
		}
	}
	r.menu.Hidden = !f.hasMenu
}

func (r *row) place(size fyne.Size) {
	const gap, line, upper, lower = 6, 20, 5, 26
	const middle = (rowHeight - kit.ButtonHeight) / 2
	kit.Put(r.rule, textLeft, 0, max(0, size.Width-textLeft-gap), 1)
	kit.Put(r.back, 0, 1, size.Width, size.Height-1)
	kit.Put(r.shape, 12, (rowHeight-kit.ShapeSize)/2, kit.ShapeSize, kit.ShapeSize)
	kit.Put(r.icon, 11, (rowHeight-kit.ShapeSize)/2-1, kit.ShapeSize+2, kit.ShapeSize+2)

	right := size.Width - kit.ButtonHeight - gap
	kit.Put(r.menu, right, middle, kit.ButtonHeight, kit.ButtonHeight)
	for _, b := range []*kit.Button{r.buttons[1], r.buttons[0]} {
		right -= buttonWidth + gap
		kit.Put(b, right, middle, buttonWidth, kit.ButtonHeight)
	}
	right -= 2 * gap

	left := placeBefore(r.elapsed, right, upper, right)
	left = placeBefore(r.standing, left, upper, (right-textLeft)*0.42)
	r.placeTitle(left-gap, upper)

	left = placeBefore(r.used, right, lower, right)
	if r.meter.Visible() {
		left -= kit.MeterWidth
		kit.Put(r.meter, left+4, lower, kit.MeterWidth, line)
	}
	room := max(0, left-gap-textLeft)
	r.details.SetText(partsThatFit(r.face.details, room))
	kit.Put(r.details, textLeft, lower, room, line)
}

// partsThatFit leaves out whole parts from the end, since a figure that is cut short reads as another. It keeps the id and the folder.
func partsThatFit(details string, width float32) string {
	parts := strings.Split(details, " · ")
	for len(parts) > 2 && kit.Small.Measure(strings.Join(parts, " · ")).Width > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, " · ")
}

// placeBefore ends a text at right, and returns where the room before it ends.
func placeBefore(text *kit.Text, right, top, widest float32) float32 {
	const gap, line = 10, 20
	width := min(text.MinSize().Width, widest)
	kit.Put(text, right-width, top, width, line)
	if text.Text() == "" {
		return right
	}
	return right - width - gap
}

// placeTitle shortens the title for its marks, and leaves out the last of those before that becomes unreadable.
func (r *row) placeTitle(right, top float32) {
	const gap, line, leastTitle = 5, 20, 70
	room := right - textLeft
	for i, b := range r.marks {
		m := b.tip
		width := m.MinSize().Width + gap
		m.Hidden = r.face.marks[i].text == "" || i > 0 && room-width < leastTitle
		if m.Visible() {
			room -= width
		}
	}
	x := textLeft + max(0, min(room, r.title.MinSize().Width))
	kit.Put(r.title, textLeft, top, x-textLeft, line)
	for _, b := range r.marks {
		if m := b.tip; m.Visible() {
			kit.Put(m, x+gap, top+1, m.MinSize().Width, line-2)
			x += gap + m.MinSize().Width
		}
	}
}
