//go:build !darwin || cgo

package sessions

import (
	"cmp"
	"slices"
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
	rowHeight = 50
	// textLeft leaves room for the shape.
	textLeft = 40
)

// buttonWidths are the same in every row, so that the buttons stand in columns.
var buttonWidths = [2]float32{78, 116}

// row shows a session, or something else that can be acted on, in two lines.
type row struct {
	widget.BaseWidget
	list  *list
	entry entry
	face  face
	// changed is when each button last took on another meaning.
	changed           [2]time.Time
	selected, hovered bool

	back, rule, pointer                     *kit.Box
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
		pointer: kit.NewBox(theme.ColorNamePrimary, "", 1.5), shape: kit.NewShape(0), icon: widget.NewIcon(nil), meter: kit.NewMeter(),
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
	leftOut := r.title.MinSize().Width > r.title.Size().Width+1 || kit.Small.Measure(r.face.details).Width > r.details.Size().Width+1
	all := []string{r.face.title}
	for i, m := range r.face.marks {
		all = append(all, m.text)
		leftOut = leftOut || m.text != "" && r.marks[i].tip.Hidden
	}
	if leftOut {
		r.list.env.ShowTip(r.details, words.Join(append(all, r.face.details)...))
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
	parts := []fyne.CanvasObject{r.rule, r.back, r.pointer, r.shape, r.icon, r.title, r.details, r.standing, r.elapsed, r.meter, r.used}
	for _, m := range r.marks {
		parts = append(parts, m.tip)
	}
	parts = append(parts, r.buttons[0], r.buttons[1], r.menu)
	return (&kit.Renderer{Parts: parts, Style: r.style, Place: r.place}).Styled()
}

func (r *row) style() {
	f := &r.face
	r.paintBack()
	r.rule.Hidden = r.entry.kind == nothing || r.entry.kind == lost || r.entry.kind == mail // which have no heading above them
	r.pointer.Hidden = !f.onDeck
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
	kit.Put(r.pointer, 1, 9, 3, size.Height-17)
	kit.Put(r.shape, 12, (rowHeight-kit.ShapeSize)/2, kit.ShapeSize, kit.ShapeSize)
	kit.Put(r.icon, 11, (rowHeight-kit.ShapeSize)/2-1, kit.ShapeSize+2, kit.ShapeSize+2)

	right := size.Width - kit.ButtonHeight - gap
	kit.Put(r.menu, right, middle, kit.ButtonHeight, kit.ButtonHeight)
	for i, b := range slices.Backward(r.buttons[:]) {
		right -= buttonWidths[i] + gap
		kit.Put(b, right, middle, buttonWidths[i], kit.ButtonHeight)
	}
	right -= 2 * gap

	left := placeBefore(r.elapsed, right, upper, right)
	standing := r.face.standing
	if textLeft+r.title.MinSize().Width+kit.Body.Measure(standing).Width > left {
		standing = cmp.Or(r.face.brief, standing)
	}
	r.standing.Set(standing, kit.Body.In(cmp.Or(r.face.color, kit.ColorMuted)).Trailing())
	left = placeBefore(r.standing, left, upper, (right-textLeft)*0.55)
	titleEnd := min(left-gap, textLeft+r.title.MinSize().Width)
	kit.Put(r.title, textLeft, upper, max(0, titleEnd-textLeft), line)
	_, allFit := r.placeMarks(titleEnd+gap, left, upper)

	left = placeBefore(r.used, right, lower, right)
	if r.meter.Visible() {
		left -= kit.MeterWidth
		kit.Put(r.meter, left+4, lower, kit.MeterWidth, line)
	}
	r.placeDetails(left, lower, !allFit)
}

// placeDetails has the marks follow them, if those had no room beside the title. The figures then give way.
func (r *row) placeDetails(right, top float32, withMarks bool) {
	const gap, line, leastDetails = 6, 20, 70
	room := max(0, right-gap-textLeft)
	var marksWidth float32
	if withMarks {
		marksWidth, _ = r.placeMarks(0, room-leastDetails, top)
	}
	room -= marksWidth
	r.details.SetText(partsThatFit(r.face.details, room))
	kit.Put(r.details, textLeft, top, room, line)
	if withMarks {
		left := textLeft + min(room, r.details.MinSize().Width) + gap
		r.placeMarks(left, left+marksWidth, top)
	}
}

// partsThatFit leaves out whole parts from the end, since a figure that is cut short reads as another. It keeps the first.
func partsThatFit(details string, width float32) string {
	parts := strings.Split(details, " · ")
	for len(parts) > 1 && kit.Small.Measure(strings.Join(parts, " · ")).Width > width {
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

// placeMarks lines up as many as fit between left and right, and returns where the room after them starts.
func (r *row) placeMarks(left, right, top float32) (end float32, allFit bool) {
	const gap, height = 5, 18
	allFit = true
	for i, b := range r.marks {
		width := b.tip.MinSize().Width
		wanted := r.face.marks[i].text != ""
		allFit = allFit && (!wanted || left+width <= right)
		b.tip.Hidden = !wanted || !allFit
		if b.tip.Visible() {
			kit.Put(b.tip, left, top+1, width, height)
			left += width + gap
		}
	}
	return left, allFit
}
