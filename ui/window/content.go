//go:build cgo

package window

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/window/panel"
)

// drawerHeight is that of the fold-out, which holds four sessions and scrolls for more.
const drawerHeight = 260

// content is all that the window holds: the device, and below it a drawer with the list or the settings.
// Only Fyne's thread touches it.
type content struct {
	window fyne.Window
	device *device
	placer *placer // nil until the window has started
	// do carries out an intent in the background, and shows why if it fails.
	do func(session.Intent)

	drawer   *fyne.Container
	scroll   *container.Scroll
	list     list
	settings settings
	failure  *widget.Label

	status deck.Status
	tab    panel.Tab
}

func newContent(ctx context.Context, w fyne.Window, d deck.Deck, keys *panel.Keys, first deck.View) *content {
	c := &content{window: w, failure: newNote("")}
	c.do = func(in session.Intent) {
		c.failure.Hide()
		go func() {
			if _, err := d.Do(ctx, in); err != nil && ctx.Err() == nil {
				fyne.Do(func() { c.fail(err) })
			}
		}()
	}
	c.device = newDevice(w, keys, c.open)
	c.list = list{Container: container.NewVBox(), do: c.do}
	c.settings = settings{Container: container.NewVBox(), do: c.do}
	c.failure.Importance = widget.WarningImportance
	c.failure.Hide()
	c.scroll = container.NewScroll(c.list.Container)
	c.drawer = container.NewPadded(container.NewBorder(nil, c.failure, nil, nil, c.scroll))
	c.drawer.Hide()
	w.SetContent(container.New(overlay{}, c.device, c.drawer))
	if first.Status.Prefs.List {
		c.tab = panel.List
	}
	c.show(first)
	return c
}

func (c *content) fail(err error) {
	c.failure.SetText(err.Error())
	c.failure.Show()
	c.drawer.Refresh()
}

// open works a tab. The list is a preference, and so stays open from one run to the next.
func (c *content) open(tab panel.Tab) {
	if tab == c.tab {
		tab = panel.NoTab
	}
	c.tab = tab
	c.do(session.Prefer("list", tab == panel.List))
	c.refresh()
}

func (c *content) show(v deck.View) {
	c.status = v.Status
	c.device.show(v.Frame)
	c.refresh()
}

// refresh is also for when only time has passed.
func (c *content) refresh() {
	p := c.status.Prefs
	tab := c.tab
	unfolded := c.scroll.Content
	switch tab {
	case panel.Menu:
		unfolded = c.settings.Container
		c.settings.show(&c.status.Snapshot)
	case panel.List:
		unfolded = c.list.Container
		c.list.show(c.status.Sessions, time.Now())
	}
	if tab != c.device.look.Open {
		c.window.Canvas().Unfocus()
		c.scroll.Content = unfolded
		c.scroll.Offset = fyne.Position{}
		c.drawer.Hidden = tab == panel.NoTab
		c.drawer.Refresh()
	}
	c.device.restyle(p.Scale, p.Color, tab)
	if c.placer != nil {
		if at, moved := c.placer.update(p); moved {
			c.do(session.Prefer("position", prefs.Point(at)))
		}
	}
}

// overlay gives the device the whole window, which keeps its pixels exact, and lays the drawer over its foot.
type overlay struct{}

func (overlay) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (overlay) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	device, drawer := objects[0], objects[1]
	device.Resize(size)
	drawer.Resize(fyne.NewSize(size.Width, drawerHeight))
	drawer.Move(fyne.NewPos(0, size.Height-drawerHeight))
}
