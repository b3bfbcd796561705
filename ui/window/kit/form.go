//go:build !darwin || cgo

package kit

import (
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Column stacks objects, with a gap between them.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// Across puts objects side by side, each at its least width, and in the middle of the height.
func Across(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(lineLayout{grows: -1}, objects...)
}

// Fill is [Across], where the object with that index takes the width that the others leave.
func Fill(index int, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(lineLayout{grows: index}, objects...)
}

const lineGap = 8

type lineLayout struct{ grows int }

func (l lineLayout) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for i, object := range objects {
		if !object.Visible() && i != l.grows {
			continue
		}
		least := object.MinSize()
		size.Height = max(size.Height, least.Height)
		size.Width += lineGap
		if i != l.grows {
			size.Width += least.Width
		}
	}
	size.Width = max(0, size.Width-lineGap)
	return size
}

func (l lineLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	spare := max(0, size.Width-l.MinSize(objects).Width)
	var x float32
	for i, object := range objects {
		if !object.Visible() && i != l.grows {
			continue
		}
		least := object.MinSize()
		if i == l.grows {
			least.Width = spare
		}
		Put(object, x, (size.Height-least.Height)/2, least.Width, least.Height)
		x += least.Width + lineGap
	}
}

// Wide gives an object exactly this width.
func Wide(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(widthLayout(width), object)
}

type widthLayout float32

func (w widthLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(float32(w), objects[0].MinSize().Height)
}

func (widthLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Field puts a label of the given width before a control, level with that one's first line.
func Field(width float32, label string, control fyne.CanvasObject) *fyne.Container {
	name := container.NewVBox(container.NewGridWrap(fyne.NewSize(width, ButtonHeight), NewText(label, Body)))
	return container.NewBorder(nil, nil, name, nil, control)
}

// Clipped returns a line of text that never widens its container.
func Clipped(text string, style Style) *Text {
	t := NewText(text, style)
	t.Shrinks = true
	return t
}

// Option is one of the values that a [Choice] offers.
type Option struct{ Value, Label string }

// Choice is one of a few values. Like a [Check], it shows only what it is told.
type Choice struct {
	// Object is the menu's button, or the row of buttons.
	Object fyne.CanvasObject
	show   func(value string)
}

// Show marks a value as the one in force.
func (c *Choice) Show(value string) { c.show(value) }

// Dropdown returns a button that names the value in force, and opens a menu of the options as they are then.
func (e *Env) Dropdown(options func() []Option, choose func(value string)) *Choice {
	button := e.Button(" ", "", nil)
	button.OpensMenu()
	button.OnTapped = func() {
		var items []*fyne.MenuItem
		for _, o := range options() {
			item := fyne.NewMenuItem(o.Label, func() { choose(o.Value) })
			item.Checked = o.Label == button.Label
			items = append(items, item)
		}
		if items != nil {
			e.MenuBelow(button, items...)
		}
	}
	show := func(value string) {
		label := value
		for _, o := range options() {
			if o.Value == value {
				label = o.Label
			}
		}
		button.SetLabel(label)
	}
	return &Choice{Object: button, show: show}
}

// Segments returns a button for each option.
func (e *Env) Segments(options []Option, choose func(value string)) *Choice {
	row := container.NewHBox()
	var buttons []*Button
	for _, o := range options {
		button := e.Button(o.Label, "", func() { choose(o.Value) })
		buttons = append(buttons, button)
		row.Add(button)
	}
	show := func(value string) {
		for i, button := range buttons {
			chosen := options[i].Value == value
			if chosen == button.Selected {
				continue
			}
			button.Icon = nil
			if chosen { // so that it is not told by colour alone
				button.Icon = theme.ConfirmIcon()
			}
			button.SetSelected(chosen)
			row.Refresh()
		}
	}
	return &Choice{Object: row, show: show}
}

// Slot holds what is built from some data, and builds that again only when the data changes, since that loses the keyboard's place.
type Slot[T any] struct {
	// Object is hidden while nothing is built.
	Object *fyne.Container
	build  func(T) fyne.CanvasObject
	shown  *T
}

// NewSlot returns an empty slot. build may return nil.
func NewSlot[T any](build func(T) fyne.CanvasObject) *Slot[T] {
	s := &Slot[T]{Object: container.NewStack(), build: build}
	s.Object.Hidden = true
	return s
}

// Show has the slot show data, which nobody may change afterwards.
func (s *Slot[T]) Show(data T) {
	if s.shown != nil && reflect.DeepEqual(*s.shown, data) {
		return
	}
	s.shown = &data
	s.Object.Objects = nil
	if built := s.build(data); built != nil {
		s.Object.Objects = []fyne.CanvasObject{built}
	}
	s.Object.Hidden = s.Object.Objects == nil
	s.Object.Refresh()
	repaint(s.Object)
}

// Rows stacks objects on a card, with a rule between each two.
func Rows(rows ...fyne.CanvasObject) *fyne.Container {
	column := Column(6)
	for i, row := range rows {
		if i > 0 {
			column.Objects = append(column.Objects, widget.NewSeparator())
		}
		column.Objects = append(column.Objects, Inset(row, 4, 0))
	}
	return Card(column)
}
