//go:build !darwin || cgo

package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// MeterWidth is the width of a [Meter].
const MeterWidth = 40

// Meter is a small bar that shows how much of something is used. A figure must stand beside it.
type Meter struct {
	widget.BaseWidget
	percent int
	warns   bool
}

// NewMeter returns an empty meter.
func NewMeter() *Meter {
	m := new(Meter)
	m.ExtendBaseWidget(m)
	return m
}

// Set repaints only if that changes it.
func (m *Meter) Set(percent int, warns bool) {
	if percent == m.percent && warns == m.warns {
		return
	}
	m.percent = percent
	m.warns = warns
	m.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (m *Meter) CreateRenderer() fyne.WidgetRenderer {
	const height = 6
	track := NewBox(theme.ColorNameInputBorder, "", height/2)
	bar := NewBox("", "", height/2)
	r := &Renderer{Parts: []fyne.CanvasObject{track, bar}}
	r.Style = func() {
		color := theme.ColorNamePrimary
		if m.warns {
			color = theme.ColorNameWarning
		}
		bar.SetColors(color, "")
		bar.Hidden = m.percent <= 0
	}
	r.Place = func(size fyne.Size) {
		top := (size.Height - height) / 2
		Put(track, 0, top, size.Width, height)
		Put(bar, 0, top, max(height, size.Width*float32(min(m.percent, 100))/100), height)
	}
	r.Least = func() fyne.Size { return fyne.NewSize(MeterWidth, height) }
	return r.Styled()
}
