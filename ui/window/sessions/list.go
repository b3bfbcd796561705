//go:build !darwin || cgo

package sessions

import (
	"cmp"
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/window/kit"
)

// line is the widget for an entry.
type line interface {
	fyne.CanvasObject
	show(e entry, selected bool)
}

// list scrolls through the entries, and has widgets only for those that are in view.
// Fyne's own list gives a widget to a position. This gives it to an entry, so that a press which began on one session cannot end on another.
type list struct {
	widget.BaseWidget
	kit.Keyboard
	env    *kit.Env
	memory *memory
	// onToggleEnded is called when the heading of the ended sessions is chosen.
	onToggleEnded func()

	entries []entry
	// tops has where each entry starts, and lastly where all end.
	tops   []float32
	lines  map[string]line
	scroll *container.Scroll
	page   *fyne.Container
}

func newList(env *kit.Env, m *memory, onToggleEnded func()) *list {
	l := &list{Keyboard: env.Keyboard(), env: env, memory: m, onToggleEnded: onToggleEnded, tops: []float32{0}}
	l.page = container.New(pageLayout{l})
	l.scroll = container.NewVScroll(l.page)
	l.scroll.OnScrolled = func(to fyne.Position) {
		env.HideTip()
		m.offset = to.Y
		l.draw()
	}
	l.ExtendBaseWidget(l)
	return l
}

// pageLayout only says how long the list is. [list.draw] places its lines.
type pageLayout struct{ list *list }

func (p pageLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, p.list.length()) }

func (pageLayout) Layout([]fyne.CanvasObject, fyne.Size) {}

func (l *list) length() float32 { return l.tops[len(l.tops)-1] }

func (l *list) CreateRenderer() fyne.WidgetRenderer {
	const inset = 4
	card := kit.NewBox(kit.ColorCard, theme.ColorNameSeparator, 8)
	return &kit.Renderer{Parts: []fyne.CanvasObject{card, l.scroll}, Place: func(size fyne.Size) {
		if size == card.Size() {
			return
		}
		offset := l.memory.offset
		card.Resize(size)
		kit.Put(l.scroll, inset, inset, max(0, size.Width-2*inset), max(0, size.Height-2*inset))
		l.scrollTo(offset)
	}}
}

// set repaints only what that changes.
func (l *list) set(entries []entry) {
	was := l.length()
	l.entries = entries
	l.tops = l.tops[:1]
	for _, e := range entries {
		height := float32(rowHeight)
		if e.isHeading() {
			height = headingHeight
		}
		l.tops = append(l.tops, l.length()+height)
	}
	if l.length() != was {
		l.scrollTo(l.memory.offset)
		return
	}
	l.draw()
}

func (l *list) scrollTo(offset float32) {
	if l.scroll.Size().IsZero() {
		return
	}
	kit.ScrollTo(l.scroll, offset)
	l.memory.offset = l.scroll.Offset.Y
	l.draw()
}

func (l *list) draw() {
	room := l.scroll.Size()
	top := l.memory.offset
	first := sort.Search(len(l.entries), func(i int) bool { return l.tops[i+1] > top })
	shown := map[string]line{}
	var objects []fyne.CanvasObject
	for i := first; i < len(l.entries) && l.tops[i] < top+room.Height; i++ {
		e := l.entries[i]
		w := l.lineFor(e)
		w.show(e, e.key == l.memory.selected)
		if at := fyne.NewPos(0, l.tops[i]); w.Position() != at {
			w.Move(at)
		}
		w.Resize(fyne.NewSize(room.Width, l.tops[i+1]-l.tops[i]))
		shown[e.key] = w
		objects = append(objects, w)
	}
	l.rescueFocus(shown)
	l.lines = shown
	if !slices.Equal(objects, l.page.Objects) {
		l.page.Objects = objects
		canvas.Refresh(l.page)
	}
}

func (l *list) lineFor(e entry) line {
	if w, ok := l.lines[e.key]; ok {
		return w
	}
	if e.isHeading() {
		return newHeadingRow(l)
	}
	return newRow(l)
}

// rescueFocus takes the keyboard from a button that is no longer in view.
func (l *list) rescueFocus(shown map[string]line) {
	window := l.env.Window.Canvas()
	focused, isButton := window.Focused().(*kit.Button)
	if !isButton {
		return
	}
	for key, w := range l.lines {
		r, isRow := w.(*row)
		owns := isRow && (focused == r.menu || slices.Contains(r.buttons[:], focused))
		if owns && (shown[key] == nil || focused.Hidden) {
			window.Unfocus()
		}
	}
}

// underPointer reports whether the pointer rests on an entry, or a menu that one has opened.
func (l *list) underPointer() bool {
	at, inside := l.env.Pointer()
	if !inside || l.scroll.Size().IsZero() {
		return false
	}
	at = at.Subtract(kit.PositionOf(l.scroll))
	room := l.scroll.Size()
	return at.X >= 0 && at.X < room.Width && at.Y >= 0 && at.Y < min(room.Height, l.length()-l.memory.offset)
}

func (l *list) showsEnded() bool { return l.memory.showEnded || l.memory.query != "" }

// backOf returns the colour behind a line.
func backOf(selected, hovered bool) fyne.ThemeColorName {
	switch {
	case selected:
		return theme.ColorNameSelection
	case hovered:
		return theme.ColorNameHover
	}
	return ""
}

func (l *list) selectKey(key string) {
	l.memory.selected = key
	l.draw()
}

// click selects an entry. One whose whole point is its text opens that, and any other session goes on the deck.
func (l *list) click(e entry) {
	if e.kind == heading {
		return
	}
	l.env.Window.Canvas().Focus(l)
	l.selectKey(e.key)
	switch first := firstAction(l.env, e); {
	case e.kind == endedHeading:
		l.onToggleEnded()
	case first.opensText():
		perform(l.env, first, e)
	case e.kind == live:
		l.env.TurnDeckTo(e.session.ID)
	}
}

func firstAction(env *kit.Env, e entry) action {
	if e.isHeading() {
		return noAction
	}
	actions := describe(env, e).actions
	return cmp.Or(actions[0], actions[1])
}

func (l *list) openMenu(e entry, corner fyne.Position) {
	if e.kind == live {
		l.selectKey(e.key)
		l.env.MenuAt(corner, menuOf(l.env, e)...)
	}
}
