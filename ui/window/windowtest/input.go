//go:build !darwin || cgo

package windowtest

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"agentdeck/ui/window/kit"
)

type pointer struct {
	at     fyne.Position
	inside bool
}

func (p *pointer) position() (fyne.Position, bool) { return p.at, p.inside }

// Label is a text that the window draws, and where.
type Label struct {
	Text string
	// At is its middle.
	At fyne.Position
}

// top is the menu or dialog that is open, or else the whole window.
func (w *Window) top() fyne.CanvasObject {
	if popup := w.canvas.Overlays().Top(); popup != nil {
		return popup
	}
	return w.canvas.Content()
}

// walk visits each object that is shown, after its children, with its place in the window.
func walk(object fyne.CanvasObject, origin fyne.Position, visit func(fyne.CanvasObject, fyne.Position)) {
	if !object.Visible() {
		return
	}
	at := origin.Add(object.Position())
	var children []fyne.CanvasObject
	switch o := object.(type) {
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		walk(child, at, visit)
	}
	visit(object, at)
}

// layOut does what the real driver does before it paints: it makes room for whatever has grown.
func (w *Window) layOut() {
	walk(w.top(), fyne.Position{}, func(object fyne.CanvasObject, _ fyne.Position) {
		switch o := object.(type) {
		case *fyne.Container:
			if o.Layout != nil {
				o.Layout.Layout(o.Objects, o.Size())
			}
		case fyne.Widget:
			test.WidgetRenderer(o).Layout(o.Size())
		}
	})
}

// Labels lists each line that is drawn, as it is cut off. While a menu or dialog is open, it lists only those in that.
// A button with no label stands for itself by its tooltip.
func (w *Window) Labels() (labels []Label) {
	w.layOut()
	walk(w.top(), fyne.Position{}, func(object fyne.CanvasObject, at fyne.Position) {
		text := ""
		switch o := object.(type) {
		case *canvas.Text:
			if o.Position().X >= 0 || o.Position().X <= -1 { // or else it only makes the same text bold
				text = o.Text
			}
		case *kit.Button:
			if o.Label == "" {
				text = o.Tip
			}
		}
		if text != "" {
			labels = append(labels, Label{Text: text, At: at.AddXY(object.Size().Width/2, object.Size().Height/2)})
		}
	})
	return labels
}

// Texts is [Window.Labels] without the places.
func (w *Window) Texts() (texts []string) {
	for _, label := range w.Labels() {
		texts = append(texts, label.Text)
	}
	return texts
}

// Shows reports whether a text is drawn, even as a part of a line or across several.
func (w *Window) Shows(text string) bool {
	unspaced := strings.NewReplacer(" ", "", "\n", "")
	return strings.Contains(unspaced.Replace(strings.Join(w.Texts(), "")), unspaced.Replace(text))
}

// AwaitText waits until the window [Window.Shows] a text.
func (w *Window) AwaitText(text string) {
	w.t.Helper()
	w.Await(text, func() bool { return w.Shows(text) })
}

// Find waits for a line that is exactly this text, and returns the place of the last such, which is not one of the deck's keys.
func (w *Window) Find(text string) (at fyne.Position) {
	w.t.Helper()
	w.Await(text, func() bool {
		for _, label := range slices.Backward(w.Labels()) {
			if label.Text == text {
				at = label.At
				return true
			}
		}
		return false
	})
	return at
}

// Tap clicks on what [Window.Find] finds.
func (w *Window) Tap(text string) {
	w.t.Helper()
	w.TapAt(w.Find(text))
}

// TapAt clicks at a place, and leaves the pointer where it was.
func (w *Window) TapAt(at fyne.Position) { test.TapCanvas(w.canvas, at) }

// Point moves the pointer to a place in the window.
func (w *Window) Point(at fyne.Position) {
	w.pointer = pointer{at: at, inside: true}
	test.MoveMouse(w.canvas, at)
}

// Leave takes the pointer out of the window.
func (w *Window) Leave() {
	w.pointer = pointer{}
	test.MoveMouse(w.canvas, fyne.NewPos(-1, -1))
}

// Key presses and releases a key.
func (w *Window) Key(name fyne.KeyName) {
	if name == fyne.KeyTab {
		w.canvas.FocusNext()
		return
	}
	key := &fyne.KeyEvent{Name: name}
	var typed interface{ TypedKey(*fyne.KeyEvent) } = w.Frame
	if focused := w.canvas.Focused(); focused != nil {
		typed = focused
	}
	edges, hasEdges := typed.(kit.WindowKeys)
	if hasEdges {
		edges.KeyDown(key)
	}
	typed.TypedKey(key)
	if hasEdges {
		edges.KeyUp(key)
	}
}

// Shortcut presses a key with Ctrl, or on macOS with Cmd.
func (w *Window) Shortcut(name fyne.KeyName) {
	shortcut := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
	target, ok := w.canvas.Focused().(fyne.Shortcutable)
	if !ok {
		target = w.canvas.(fyne.Shortcutable)
	}
	target.TypedShortcut(shortcut)
}

// Type types into the control that has the keyboard.
func (w *Window) Type(text string) {
	w.t.Helper()
	focused := w.canvas.Focused()
	if focused == nil {
		w.t.Fatal("no control has the keyboard")
	}
	for _, r := range text {
		focused.TypedRune(r)
	}
}
