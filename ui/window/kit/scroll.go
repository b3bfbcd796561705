//go:build !darwin || cgo

package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Scroll scrolls content up and down, and keeps in view whichever of this environment's controls has the keyboard.
func (e *Env) Scroll(content fyne.CanvasObject) *container.Scroll {
	scroll := container.NewVScroll(container.New(settling{}, content))
	e.scrolls = append(e.scrolls, scroll)
	return scroll
}

// settling lays out all of its one object again whenever that one's least size changes.
// Wrapped text grows as it is laid out, and Fyne can then miss a container that must make room.
type settling struct{}

func (settling) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (settling) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	layOutAgain(objects[0])
}

func layOutAgain(object fyne.CanvasObject) {
	parent, isContainer := object.(*fyne.Container)
	if !isContainer || parent.Layout == nil || !parent.Visible() {
		return
	}
	parent.Layout.Layout(parent.Objects, parent.Size())
	for _, child := range parent.Objects {
		layOutAgain(child)
	}
}

// HeightAt returns the height that an object needs at a width, once its text has wrapped.
func HeightAt(width float32, object fyne.CanvasObject) float32 {
	object.MinSize() // which makes the renderers that do the wrapping
	object.Resize(fyne.NewSize(width, 0))
	layOutAgain(object)
	return object.MinSize().Height
}

// Reveal scrolls to an object, if it is inside an [Env.Scroll].
func (e *Env) Reveal(object fyne.CanvasObject) {
	const around = 16
	for _, scroll := range e.scrolls {
		top, inside := depthOf(object, scroll.Content)
		if !inside {
			continue
		}
		offset := max(scroll.Offset.Y, top+object.Size().Height+around-scroll.Size().Height)
		offset = max(0, min(offset, top-around))
		if offset != scroll.Offset.Y && scroll.Size().Height > 0 {
			scroll.ScrollToOffset(fyne.NewPos(0, offset))
		}
	}
}

// depthOf returns how far an object is below the top of another.
func depthOf(object, within fyne.CanvasObject) (depth float32, inside bool) {
	parent, isContainer := within.(*fyne.Container)
	if object == within || !isContainer {
		return 0, object == within
	}
	for _, child := range parent.Objects {
		if depth, inside := depthOf(object, child); inside {
			return child.Position().Y + depth, true
		}
	}
	return 0, false
}

// StepFocus has the up and down arrows move the keyboard from one control to the next. It is for a screen's OtherKey.
func (e *Env) StepFocus(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyDown:
		e.Window.Canvas().FocusNext()
	case fyne.KeyUp:
		e.Window.Canvas().FocusPrevious()
	}
}

// ScrollTo goes as near to an offset as it can. It first makes room for content that has grown, without which Fyne goes to the top.
func ScrollTo(s *container.Scroll, offset float32) {
	s.Content.Resize(s.Content.MinSize().Max(s.Size()))
	s.Offset.Y = max(0, min(offset, s.Content.Size().Height-s.Size().Height))
	s.Refresh()
}

// ScrollByKey scrolls by a line, by a page or to an end, and reports whether the key is one that does.
// A page overlaps the last, so that no line is skipped.
func ScrollByKey(s *container.Scroll, key *fyne.KeyEvent, line float32) bool {
	page := max(line, s.Size().Height-2*line)
	all := s.Content.MinSize().Height
	by, scrolls := map[fyne.KeyName]float32{
		fyne.KeyUp: -line, fyne.KeyDown: line, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}[key.Name]
	if !scrolls {
		return false
	}
	ScrollTo(s, s.Offset.Y+by)
	if s.OnScrolled != nil {
		s.OnScrolled(s.Offset)
	}
	return true
}

// scrollKeys passes on to the window the keys that do not scroll.
type scrollKeys struct {
	WindowKeys
	scroll *container.Scroll
}

func (k scrollKeys) TypedKey(key *fyne.KeyEvent) {
	if !ScrollByKey(k.scroll, key, ButtonHeight) {
		k.WindowKeys.TypedKey(key)
	}
}
