//go:build e2e && linux

package e2e

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"agentdeck/app/apptest"
	"agentdeck/core/screen"
)

// The tabs, in display pixels from the display's corner.
var listTab, menuTab = image.Pt(155, 74), image.Pt(188, 74)

// The faces of a button in the drawer, and of one that is checked.
const plainButton, checkedButton = 0x3a404b, 0x8fb8e8

func (d *desktop) clickAt(at image.Point) {
	d.T.Helper()
	// The pointer leaves, so that nothing stays lit by it.
	d.xdotool("mousemove", at.X, at.Y, "sleep", 0.1, "click", 1, "sleep", 0.1, "mousemove", 0, screenHeight-1)
}

func (d *desktop) clickTab(tab image.Point) {
	d.T.Helper()
	display := d.awaitFrame()
	d.clickAt(display.Min.Add(tab.Mul(display.Dx() / screen.Width)))
}

// buttons waits until the drawer shows that many, and returns their centres in reading order.
func (d *desktop) buttons(count int) (centres []image.Point) {
	d.T.Helper()
	defer d.screenshot("drawer")
	d.Wait(fmt.Sprint(count, " buttons in the drawer"), func() bool {
		area, display := d.bounds(d.deckWindow()), d.awaitFrame()
		area.Min.Y = display.Min.Y + 82*display.Dx()/screen.Width
		last := centres
		centres = faces(d.grab(area))
		return len(centres) == count && slices.Equal(last, centres)
	})
	return centres
}

// faces finds each patch of a button's colour that is large enough to be one. It paints them out as it goes.
func faces(img *image.RGBA) (centres []image.Point) {
	var flood func(x, y int) image.Rectangle
	flood = func(x, y int) image.Rectangle {
		if c := rgb(img.RGBAAt(x, y)); c != plainButton && c != checkedButton {
			return image.Rectangle{}
		}
		img.SetRGBA(x, y, color.RGBA{})
		return image.Rect(x, y, x+1, y+1).Union(flood(x+1, y)).Union(flood(x-1, y)).Union(flood(x, y+1)).Union(flood(x, y-1))
	}
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if box := flood(x, y); box.Dx() > 16 && box.Dy() > 16 {
				centres = append(centres, box.Min.Add(box.Size().Div(2)))
			}
		}
	}
	// Rounding can put neighbours a pixel apart.
	slices.SortFunc(centres, func(a, b image.Point) int { return cmp.Or((a.Y-b.Y)/8, a.X-b.X) })
	return centres
}

// pick clicks the window's button for an item of the tray's menu. The window must have one for each.
func (d *desktop) pick(app *apptest.Process, label string) {
	d.T.Helper()
	var labels []string
	for _, top := range d.layout(app) {
		if len(top.items) == 0 && top.label != "Show window" && !strings.Contains(top.label, " · ") {
			labels = append(labels, top.label)
		}
		for _, it := range top.items {
			labels = append(labels, it.label)
		}
	}
	d.clickAt(d.buttons(len(labels))[slices.Index(labels, label)])
}
