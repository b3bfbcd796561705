//go:build cgo

package window

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/session"
	"agentdeck/ui/menu"
)

// settings is the fold-out that has the tray's menu, less what the list and the window itself stand for.
type settings struct {
	*fyne.Container
	do    func(session.Intent)
	items []menu.Item
}

func (s *settings) show(snapshot *session.Snapshot) {
	items := slices.DeleteFunc(menu.Of(snapshot, true), func(it menu.Item) bool {
		return it.Label == "" || it.Intent.Op == session.OpFocus || it.Intent.Op == session.OpShowWindow
	})
	if reflect.DeepEqual(items, s.items) {
		return
	}
	groups := container.New(layout.NewFormLayout())
	singles := container.NewGridWithColumns(2)
	notes := container.NewVBox()
	for _, it := range items {
		switch {
		case it.Items != nil:
			choices := container.NewHBox()
			for _, choice := range it.Items {
				choices.Add(s.button(choice))
			}
			groups.Add(widget.NewLabel(it.Label))
			groups.Add(choices)
		case it.Intent.Op != "":
			b := s.button(it)
			if it.Checkable && !it.Checked {
				b.Icon = theme.CheckButtonIcon()
			}
			singles.Add(b)
		default:
			notes.Add(newNote(it.Label))
		}
	}
	s.items = items
	s.Objects = []fyne.CanvasObject{groups, singles, notes}
	s.Refresh()
}

// button marks a checked item by a sign as well as by colour.
func (s *settings) button(it menu.Item) *widget.Button {
	b := widget.NewButton(it.Label, func() { s.do(it.Intent) })
	if it.Checked {
		b.Importance = widget.HighImportance
		b.Icon = theme.ConfirmIcon()
	}
	return b
}

func newNote(text string) *widget.Label {
	note := widget.NewLabel(text)
	note.Wrapping = fyne.TextWrapWord
	return note
}
