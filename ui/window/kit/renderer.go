//go:build !darwin || cgo

package kit

import "fyne.io/fyne/v2"

// Renderer is a [fyne.WidgetRenderer] made of functions, so that a widget and its look are one type.
type Renderer struct {
	Parts []fyne.CanvasObject
	// Style brings the parts up to date with the widget and the theme. It may be nil.
	Style func()
	// Place lays them out.
	Place func(fyne.Size)
	// Least is the minimum size. It may be nil.
	Least func() fyne.Size

	size fyne.Size
}

// Styled calls Style, which Fyne does not do for a new renderer.
func (r *Renderer) Styled() *Renderer {
	r.Style()
	return r
}

// Destroy implements [fyne.WidgetRenderer].
func (*Renderer) Destroy() {}

// Objects implements [fyne.WidgetRenderer].
func (r *Renderer) Objects() []fyne.CanvasObject { return r.Parts }

// Layout implements [fyne.WidgetRenderer].
func (r *Renderer) Layout(size fyne.Size) {
	r.size = size
	r.Place(size)
}

// MinSize implements [fyne.WidgetRenderer].
func (r *Renderer) MinSize() fyne.Size {
	if r.Least == nil {
		return fyne.Size{}
	}
	return r.Least()
}

// Refresh implements [fyne.WidgetRenderer].
func (r *Renderer) Refresh() {
	if r.Style != nil {
		r.Style()
	}
	r.Place(r.size)
	for _, part := range r.Parts {
		part.Refresh()
	}
}

// Put moves and resizes an object.
func Put(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}

// SetVisible shows or hides an object, and repaints only if that changes it.
func SetVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
		repaint(object)
	default:
		object.Hide()
	}
}

// repaint is for an object that may have been hidden from the start. Fyne does not know its window, so its own Refresh paints nothing.
func repaint(object fyne.CanvasObject) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		window.Canvas().Refresh(object)
	}
}

// PositionOf returns an object's place in its window.
func PositionOf(object fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(object)
}
