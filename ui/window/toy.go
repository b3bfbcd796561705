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

// toy is all that the window holds: the device, and below it a drawer with the list or the settings.
// Only Fyne's thread touches it.
type toy struct {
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

func newToy(ctx context.Context, w fyne.Window, d deck.Deck, keys *panel.Keys, first deck.View) *toy {
	t := &toy{window: w, failure: newNote("")}
	t.do = func(in session.Intent) {
		t.failure.Hide()
		go func() {
			if _, err := d.Do(ctx, in); err != nil && ctx.Err() == nil {
				fyne.Do(func() { t.fail(err) })
			}
		}()
	}
	t.device = newDevice(w, keys, t.open)
	t.list = list{Container: container.NewVBox(), do: t.do}
	t.settings = settings{Container: container.NewVBox(), do: t.do}
	t.failure.Importance = widget.WarningImportance
	t.failure.Hide()
	t.scroll = container.NewScroll(t.list.Container)
	t.drawer = container.NewPadded(container.NewBorder(nil, t.failure, nil, nil, t.scroll))
	t.drawer.Hide()
	w.SetContent(container.New(overlay{}, t.device, t.drawer))
	if first.Status.Prefs.List {
		t.tab = panel.List
	}
	t.show(first)
	return t
}

func (t *toy) fail(err error) {
	t.failure.SetText(err.Error())
	t.failure.Show()
	t.drawer.Refresh()
}

// open works a tab. The list is a preference, and so stays open from one run to the next.
func (t *toy) open(tab panel.Tab) {
	if tab == t.tab {
		tab = panel.NoTab
	}
	t.tab = tab
	t.do(session.Prefer("list", tab == panel.List))
	t.refresh()
}

func (t *toy) show(v deck.View) {
	t.status = v.Status
	t.device.show(v.Frame)
	t.refresh()
}

// refresh is also for when only time has passed.
func (t *toy) refresh() {
	p := t.status.Prefs
	tab, content := t.tab, t.scroll.Content
	switch tab {
	case panel.Menu:
		content = t.settings.Container
		t.settings.show(&t.status.Snapshot)
	case panel.List:
		content = t.list.Container
		t.list.show(t.status.Sessions, time.Now())
	}
	if tab != t.device.look.Open {
		t.window.Canvas().Unfocus()
		t.scroll.Content, t.scroll.Offset, t.drawer.Hidden = content, fyne.Position{}, tab == panel.NoTab
		t.drawer.Refresh()
	}
	t.device.restyle(p.Scale, p.Color, tab)
	if t.placer != nil {
		if at, moved := t.placer.update(p); moved {
			t.do(session.Prefer("position", prefs.Point(at)))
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
