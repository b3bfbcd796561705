//go:build cgo

package window

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/session"
	"agentdeck/ui/icon"
	"agentdeck/ui/window/panel"
)

// list is the fold-out that shows every session.
type list struct {
	*fyne.Container
	do   func(session.Intent)
	rows []*row
}

// show keeps each session's row, so that a name being typed in it is not lost.
func (l *list) show(sessions []session.Session, now time.Time) {
	rows := make([]*row, len(sessions))
	for i := range sessions {
		s := &sessions[i]
		if old := slices.IndexFunc(l.rows, func(r *row) bool { return r.id == s.ID }); old >= 0 {
			rows[i] = l.rows[old]
		} else {
			rows[i] = newRow(s.ID, l.do)
		}
		rows[i].show(s, now)
	}
	if slices.Equal(rows, l.rows) && len(l.Objects) > 0 {
		return
	}
	l.rows = rows
	l.Objects = nil
	for _, r := range rows {
		l.Objects = append(l.Objects, r.Container)
	}
	if len(rows) == 0 {
		l.Objects = append(l.Objects, widget.NewLabel("No agents are running."))
	}
	l.Refresh()
}

// row is one session. A click on it focuses.
type row struct {
	*fyne.Container
	id    string
	shown session.Session
	lines panel.Row

	icon  *canvas.Image
	text  [len(panel.Row{})]*widget.RichText
	entry *nameEntry
	mute  *widget.Button
}

func newRow(id string, do func(session.Intent)) *row {
	r := &row{id: id, icon: canvas.NewImageFromImage(icon.Draw(session.Unknown, 0))}
	r.icon.FillMode = canvas.ImageFillContain
	r.icon.SetMinSize(fyne.NewSquareSize(24))
	// Each line comes with padding of its own, which the next one overlaps.
	lines := container.New(layout.NewCustomPaddedVBoxLayout(-2 * theme.InnerPadding()))
	for i := range r.text {
		style := widget.RichTextStyle{Inline: true, ColorName: theme.ColorNamePlaceHolder}
		if i == 0 {
			style = widget.RichTextStyleStrong
		}
		r.text[i] = widget.NewRichText(&widget.TextSegment{Style: style})
		r.text[i].Truncation = fyne.TextTruncateEllipsis
		lines.Add(r.text[i])
	}
	r.entry = newNameEntry(func(name string) { do(session.Intent{Op: session.OpRename, Target: id, Title: name}) })
	r.mute = widget.NewButton("Mute", func() {
		op := session.OpMute
		if r.shown.Muted {
			op = session.OpUnmute
		}
		do(session.Intent{Op: op, Target: id})
	})
	rename := widget.NewButton("Rename", func() { r.entry.open(r.shown.Name) })
	focus := widget.NewButton("", func() { do(session.Intent{Op: session.OpFocus, Target: id}) })
	focus.Importance = widget.LowImportance
	buttons := container.NewCenter(container.NewGridWithColumns(2, rename, r.mute))
	face := container.NewBorder(nil, nil, container.NewPadded(r.icon), nil, lines)
	r.Container = container.NewBorder(nil, widget.NewSeparator(), nil, buttons, container.NewStack(focus, face, r.entry))
	return r
}

func (r *row) show(s *session.Session, now time.Time) {
	if s.State != r.shown.State {
		r.icon.Image = icon.Draw(s.State, 0)
		r.icon.Refresh()
	}
	if s.Muted != r.shown.Muted {
		label := "Mute"
		if s.Muted {
			label = "Unmute"
		}
		r.mute.SetText(label)
	}
	lines := panel.RowOf(s, now)
	for i, line := range lines {
		if line != r.lines[i] {
			r.text[i].Segments[0].(*widget.TextSegment).Text = line
			r.text[i].Refresh()
		}
	}
	r.shown = *s
	r.lines = lines
}

// nameEntry covers a row while a name is typed. Enter keeps the name; Esc, or a click elsewhere, does not.
type nameEntry struct{ widget.Entry }

func newNameEntry(rename func(string)) *nameEntry {
	e := new(nameEntry)
	e.ExtendBaseWidget(e)
	e.PlaceHolder = "A name, or none for its own title"
	e.OnSubmitted = func(name string) {
		rename(name)
		e.canvas().Unfocus()
	}
	e.Hide()
	return e
}

func (e *nameEntry) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().AllWindows()[0].Canvas() }

func (e *nameEntry) open(name string) {
	e.SetText(name)
	e.Show()
	e.canvas().Focus(e)
	e.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (e *nameEntry) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		e.canvas().Unfocus()
		return
	}
	e.Entry.TypedKey(key)
}

func (e *nameEntry) FocusLost() {
	e.Entry.FocusLost()
	e.Hide()
}
