//go:build !darwin || cgo

package sessions

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/window/kit"
)

const headingHeight = 30

// headingRow names a group, and counts it. That of the ended sessions opens and closes them.
type headingRow struct {
	widget.BaseWidget
	list           *list
	entry          entry
	selected, open bool
}

func newHeadingRow(l *list) *headingRow {
	h := &headingRow{list: l}
	h.ExtendBaseWidget(h)
	return h
}

func (h *headingRow) show(e entry, selected bool) {
	open := h.list.showsEnded()
	if e != h.entry || selected != h.selected || open != h.open {
		h.entry = e
		h.selected = selected
		h.open = open
		h.Refresh()
	}
}

func (h *headingRow) Tapped(*fyne.PointEvent) { h.list.click(h.entry) }

func (h *headingRow) Cursor() desktop.Cursor {
	if h.entry.kind == endedHeading {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

func (h *headingRow) CreateRenderer() fyne.WidgetRenderer {
	style := kit.Small
	style.Bold = true
	back := kit.NewBox("", "", 6)
	label := kit.NewText("", style)
	count := kit.NewText("", kit.Small)
	arrow := widget.NewIcon(nil)
	r := &kit.Renderer{Parts: []fyne.CanvasObject{back, label, count, arrow}}
	r.Style = func() {
		back.SetColors(backOf(h.selected, false), "")
		label.SetText(h.entry.label)
		count.SetText(strconv.Itoa(h.entry.count))
		count.Hidden = h.entry.count == 0
		arrow.Hidden = h.entry.kind != endedHeading
		arrow.Resource = theme.MenuExpandIcon()
		if h.open {
			arrow.Resource = theme.MenuDropDownIcon()
		}
	}
	r.Place = func(size fyne.Size) {
		const top, line = 7, 20
		left := float32(12)
		kit.Put(back, 0, top-3, size.Width, line+6)
		if arrow.Visible() {
			kit.Put(arrow, left-1, top, line, line)
			left = textLeft
		}
		width := max(0, min(label.MinSize().Width, size.Width-100))
		kit.Put(label, left, top, width, line)
		kit.Put(count, left+width+8, top, 50, line)
	}
	return r.Styled()
}
