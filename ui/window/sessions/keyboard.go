//go:build !darwin || cgo

package sessions

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentdeck/ui/window/kit"
)

func (*list) FocusGained() {}

func (*list) FocusLost() {}

func (l *list) TypedKey(key *fyne.KeyEvent) {
	if !l.takeKey(key) {
		l.Keyboard.TypedKey(key)
	}
}

// takeKey reports whether the key is one of the list's.
func (l *list) takeKey(key *fyne.KeyEvent) bool {
	page := max(1, int(l.scroll.Size().Height/rowHeight)-1)
	by, steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -len(l.entries), fyne.KeyEnd: len(l.entries),
	}[key.Name]
	at := l.selectedIndex()
	switch {
	case steps:
		l.step(by)
	case at < 0:
		return false
	case kit.IsEnter(key):
		l.activate(l.entries[at])
	case key.Name == fyne.KeySpace:
		l.peek(l.entries[at])
	case key.Name == fyne.KeyRight, key.Name == desktop.KeyMenu:
		l.reveal(at)
		l.openMenu(l.entries[at], kit.PositionOf(l.scroll).AddXY(l.scroll.Size().Width, l.tops[at+1]-l.memory.offset))
	default:
		return false
	}
	return true
}

func (l *list) selectedIndex() int {
	return slices.IndexFunc(l.entries, func(e entry) bool { return e.key == l.memory.selected })
}

// step moves the selection over the entries that can have it.
func (l *list) step(by int) {
	var stops []int
	for i, e := range l.entries {
		if e.kind != heading && e.kind != gone {
			stops = append(stops, i)
		}
	}
	if len(stops) == 0 {
		return
	}
	next := stops[max(0, min(slices.Index(stops, l.selectedIndex())+by, len(stops)-1))]
	l.env.Window.Canvas().Focus(l)
	l.memory.selected = l.entries[next].key
	l.reveal(next)
}

// reveal scrolls as little as shows an entry, with the heading above it.
func (l *list) reveal(i int) {
	top := l.tops[i]
	if i > 0 && l.entries[i-1].isHeading() {
		top = l.tops[i-1]
	}
	l.scrollTo(min(top, max(l.memory.offset, l.tops[i+1]-l.scroll.Size().Height)))
}

// activate does what the entry's first button does.
func (l *list) activate(e entry) {
	if e.kind == endedHeading {
		l.onToggleEnded()
		return
	}
	perform(l.env, firstAction(l.env, e), e)
}

func (l *list) peek(e entry) {
	switch e.kind {
	case live:
		perform(l.env, peekAt, e)
	case mail, endedHeading:
		l.activate(e)
	}
}
