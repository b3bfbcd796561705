//go:build !darwin || cgo

package frame

import (
	"fyne.io/fyne/v2"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const (
	barHeight    = 44
	footerHeight = 34
	// The least and the usual room for a screen.
	leastWidth, leastHeight = 680, 230
	usualWidth, usualHeight = 820, 390
)

// arrangement is the frame's [fyne.Layout]. A screen's own minimum does not count, so that no text can enlarge the window.
type arrangement struct {
	frame *Frame
	size  fyne.Size
}

func (a *arrangement) MinSize([]fyne.CanvasObject) fyne.Size {
	return a.frame.sizeFor(leastWidth, leastHeight)
}

func (a *arrangement) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	f := a.frame
	inner := size.Width - 2*kit.Margin
	deckHeight := f.deck.MinSize().Height
	if f.folded() {
		deckHeight = size.Height - 2*kit.Margin
	}
	top := kit.Margin + deckHeight + 2
	kit.Put(f.deck, kit.Margin, kit.Margin, inner, deckHeight)
	kit.Put(f.bar, kit.Margin, top, inner, barHeight)
	kit.Put(f.stage, 0, top+barHeight, size.Width, max(0, size.Height-top-barHeight-footerHeight))
	kit.Put(f.footer, kit.Margin, size.Height-footerHeight, inner, footerHeight)
	f.env.TipLayer().Resize(size)
	f.placeToast()
	if size != a.size {
		a.size = size
		f.deck.Redraw()
	}
}

// sizeFor returns the window's size if a screen has this much room.
func (f *Frame) sizeFor(width, height float32) fyne.Size {
	deck := f.deck.MinSize().AddWidthHeight(2*kit.Margin, 2*kit.Margin)
	if f.folded() {
		return deck
	}
	return fyne.NewSize(max(deck.Width, width), deck.Height-kit.Margin+2+barHeight+height+footerHeight)
}

func (f *Frame) placeToast() {
	room := f.root.Size()
	size := f.toast.sizeWithin(room.Width - 4*kit.Margin)
	kit.Put(f.toast, (room.Width-size.Width)/2, max(0, room.Height-footerHeight-size.Height-kit.Margin), size.Width, size.Height)
}

// sizing tells the sizes that the person gives the window from those that the frame does.
type sizing struct {
	fitted bool
	// given is the last size that the frame asked for or stored, and seen the size a second ago.
	given, seen fyne.Size
}

// fitWindow gives the window the size that it had when it was last unfolded, or the deck's.
func (f *Frame) fitWindow() {
	size := f.sizeFor(usualWidth, usualHeight)
	if chosen := f.env.Status.Prefs.Size; chosen != nil && !f.folded() {
		size = f.root.MinSize().Max(fyne.NewSize(float32(chosen.X), float32(chosen.Y)))
	}
	f.sizing = sizing{fitted: true, given: size}
	f.root.Refresh()
	f.env.Window.SetFixedSize(false) // tells the desktop of the new minimum, without which it refuses to shrink
	f.env.Window.Resize(size)
}

// keepSize stores a size that the person has settled on.
func (f *Frame) keepSize() {
	size := f.env.Window.Canvas().Size()
	settled := size == f.sizing.seen
	f.sizing.seen = size
	if !settled || f.folded() || isNear(size, f.sizing.given) {
		return
	}
	f.sizing.given = size
	f.env.Do(session.Prefer("window_size", prefs.Point{X: int(size.Width), Y: int(size.Height)}), nil)
}

// isNear allows for Fyne's rounding.
func isNear(a, b fyne.Size) bool {
	const slack = 3
	return max(a.Width-b.Width, b.Width-a.Width, a.Height-b.Height, b.Height-a.Height) <= slack
}
