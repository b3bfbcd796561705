//go:build !darwin || cgo

package kit

import (
	"image"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/session"
	"agentdeck/ui/icon"
)

// Margin is the room between the window's edge and what it shows.
const Margin = 12

// Box is a rounded rectangle whose colours follow the theme.
type Box struct {
	widget.BaseWidget
	fill, border fyne.ThemeColorName
	radius       float32
}

// NewBox returns a box. A colour with no name is left out.
func NewBox(fill, border fyne.ThemeColorName, radius float32) *Box {
	b := &Box{fill: fill, border: border, radius: radius}
	b.ExtendBaseWidget(b)
	return b
}

// SetColors repaints only if that changes them.
func (b *Box) SetColors(fill, border fyne.ThemeColorName) {
	if fill == b.fill && border == b.border {
		return
	}
	b.fill = fill
	b.border = border
	b.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	rect := &canvas.Rectangle{CornerRadius: b.radius}
	r := &Renderer{Parts: []fyne.CanvasObject{rect}, Place: rect.Resize}
	r.Style = func() {
		rect.Hidden = b.fill == "" && b.border == ""
		rect.FillColor = colorOf(b.fill)
		rect.StrokeColor = colorOf(b.border)
		rect.StrokeWidth = 0
		if b.border != "" {
			rect.StrokeWidth = 1
		}
	}
	return r.Styled()
}

// Inset puts room around an object: x at each side, and y above and below.
func Inset(object fyne.CanvasObject, x, y float32) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), object)
}

// Card sets an object off from the window's background.
func Card(object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBox(ColorCard, theme.ColorNameSeparator, 8), Inset(object, 8, 8))
}

// ShapeSize is the width and height of a [Shape].
const ShapeSize = 18

var shapes = sync.OnceValue(func() (all [session.NeedsApproval + 1]image.Image) {
	for state := range all {
		all[state] = icon.Draw(session.State(state), 0)
	}
	return all
})

// Shape is the picture of a state, as the tray and the notifications have it.
type Shape struct {
	widget.BaseWidget
	picture *canvas.Image
	state   session.State
}

// NewShape returns a state's shape.
func NewShape(state session.State) *Shape {
	s := &Shape{picture: canvas.NewImageFromImage(shapes()[state]), state: state}
	s.picture.FillMode = canvas.ImageFillContain
	s.picture.SetMinSize(fyne.NewSquareSize(ShapeSize))
	s.ExtendBaseWidget(s)
	return s
}

// SetState repaints only if that changes it.
func (s *Shape) SetState(state session.State) {
	if state == s.state {
		return
	}
	s.state = state
	s.picture.Image = shapes()[state]
	s.picture.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (s *Shape) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.picture) }
