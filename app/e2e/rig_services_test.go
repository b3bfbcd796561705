//go:build e2e && linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"agentdeck/app/apptest"
	"agentdeck/core/prefs"
)

// The main colours of the tray's icons.
const (
	plainIcon    = 0xc9d1dc
	doneIcon     = 0x30a46c
	errorIcon    = 0xe5484d
	inputIcon    = 0x5cc8ff
	approvalIcon = 0xffb020
)

const panelHeight = 32

func (d *desktop) install(name, as string) {
	d.T.Helper()
	content, err := os.ReadFile("testdata/" + name)
	d.Must(err)
	d.Write(as+"/"+name, content)
}

func (d *desktop) awaitService(name string, present bool) {
	d.T.Helper()
	d.Wait(fmt.Sprintf("%s to be on the bus: %v", name, present), func() (owned bool) {
		d.Must(d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned))
		return owned == present
	})
}

const trayHost = "org.kde.StatusNotifierWatcher"

// startPanel starts a tray host, which puts the first icon in the top right corner.
func (d *desktop) startPanel() *apptest.Process {
	d.T.Helper()
	d.Need("xfce4-panel")
	d.install("xfce4-panel.xml", ".config/xfce4/xfconf/xfce-perchannel-xml")
	panel := d.SpawnProgram("xfce4-panel", "--disable-wm-check")
	d.awaitService(trayHost, true)
	return panel
}

func (d *desktop) trayIcon() *image.RGBA {
	d.T.Helper()
	return d.grab(image.Rect(screenWidth-panelHeight, 0, screenWidth, panelHeight))
}

// awaitIcon waits until the panel shows an icon of that colour.
func (d *desktop) awaitIcon(colour int) {
	d.T.Helper()
	d.Wait(fmt.Sprintf("a tray icon in #%06x", colour), func() bool { return extent(d.trayIcon(), colour).Dx() > 8 })
}

// menuItem is one that can be chosen, as the host is given it.
type menuItem struct {
	label string
	items []menuItem
}

type layoutNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (d *desktop) layout(app *apptest.Process) []menuItem {
	d.T.Helper()
	var revision uint32
	var root layoutNode
	d.Must(d.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", app.Process.Pid), "/StatusNotifierItem/menu").
		Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	return d.itemsOf(root)
}

func (d *desktop) itemsOf(parent layoutNode) (items []menuItem) {
	for _, child := range parent.Children {
		var n layoutNode
		d.Must(child.Store(&n))
		if label, ok := n.Properties["label"].Value().(string); ok && n.Properties["enabled"].Value() == true {
			items = append(items, menuItem{label, d.itemsOf(n)})
		}
	}
	return items
}

// keysTo returns the keys that lead from an open menu to an item, or nil if it has none such.
func keysTo(items []menuItem, path []string) (keys []any) {
	for depth, label := range path {
		i := slices.IndexFunc(items, func(it menuItem) bool { return it.label == label })
		if i < 0 {
			return nil
		}
		enter := "Return"
		if depth == 0 {
			enter = "Down"
		}
		keys, items = slices.Concat(keys, []any{enter}, slices.Repeat([]any{"Down"}, i)), items[i].items
	}
	return keys
}

// clickItem clicks the tray icon, and picks the item with that label, or that one of its own.
func (d *desktop) clickItem(app *apptest.Process, path []string) {
	d.T.Helper()
	var keys []any
	d.Wait(fmt.Sprint("the menu item ", path), func() bool {
		// The host gives no sign that it has caught up with a menu that was just rebuilt.
		before := d.layout(app)
		time.Sleep(500 * time.Millisecond)
		keys = keysTo(before, path)
		return keys != nil && reflect.DeepEqual(before, d.layout(app))
	})
	open := func() bool {
		at := image.Pt(screenWidth-40, panelHeight+8)
		return rgb(d.grab(image.Rectangle{at, at.Add(image.Pt(1, 1))}).RGBAAt(at.X, at.Y)) != wallpaper
	}
	d.xdotool("mousemove", screenWidth-panelHeight/2, panelHeight/2, "click", 1)
	d.Wait("the tray menu to open", open)
	for _, key := range keys {
		d.pressInMenu(key)
	}
	d.screenshot("tray-menu")
	d.xdotool("key", "Return", "mousemove", 0, screenHeight-1)
	// Keys that came before a submenu was drawn are lost, and leave the menu open with nothing chosen.
	chosen := time.Now()
	d.Wait("the tray menu to close", func() bool {
		if open() && time.Since(chosen) > 5*time.Second {
			d.xdotool("key", "Escape", "sleep", 0.3)
		}
		return !open()
	})
}

// pressInMenu presses a key, and gives the menu time to draw what that did. A key that comes sooner is lost.
func (d *desktop) pressInMenu(key any) {
	corner := image.Rect(screenWidth/2, 0, screenWidth, screenHeight*2/3)
	before := d.grab(corner)
	d.xdotool("key", key)
	for pressed := time.Now(); time.Since(pressed) < 2*time.Second; time.Sleep(20 * time.Millisecond) {
		if !bytes.Equal(before.Pix, d.grab(corner).Pix) {
			break
		}
	}
	time.Sleep(50 * time.Millisecond) // a submenu takes the keyboard just after it shows
}

// choose picks an item of the tray menu, which has the given effect. The host may still show
// a menu that was rebuilt, where a click is meant to go nowhere, so then it clicks again.
func (d *desktop) choose(app *apptest.Process, effect func() bool, path ...string) {
	d.T.Helper()
	for range 3 {
		d.clickItem(app, path)
		for clicked := time.Now(); time.Since(clicked) < 10*time.Second; time.Sleep(20 * time.Millisecond) {
			if effect() {
				return
			}
		}
		d.T.Log("the click on", path, "changed nothing")
	}
	d.T.FailNow()
}

// prefer chooses an item, after which the preferences are as wanted.
func (d *desktop) prefer(app *apptest.Process, wanted func(prefs.Prefs) bool, path ...string) {
	d.T.Helper()
	d.choose(app, func() bool { return wanted(d.Status().Prefs) }, path...)
}

// showWindow chooses the item that opens the window.
func (d *desktop) showWindow(app *apptest.Process) {
	d.T.Helper()
	d.choose(app, func() bool { return len(d.search("--name", "^AgentDeck$")) > 0 }, "Show window")
}

// dunst is a notification server, and a record of all that it was asked to show.
type dunst struct {
	d     *desktop
	mu    sync.Mutex
	texts []string
}

func (d *desktop) startDunst() *dunst {
	d.T.Helper()
	d.Need("dunst")
	d.install("dunstrc", ".config/dunst")
	d.SpawnProgram("dunst")
	d.awaitService("org.freedesktop.Notifications", true)

	monitor, calls := d.connect(), make(chan *dbus.Message, 100)
	rules := []string{"type=method_call,interface=org.freedesktop.Notifications,member=Notify"}
	d.Must(monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	monitor.Eavesdrop(calls)
	n := &dunst{d: d}
	go func() {
		for call := range calls {
			if call.Type == dbus.TypeMethodCall {
				n.mu.Lock()
				if replaces, _ := call.Body[1].(uint32); replaces != 0 {
					n.texts = n.texts[:len(n.texts)-1]
				}
				n.texts = append(n.texts, fmt.Sprintf("%s: %s", call.Body[3], call.Body[4]))
				n.mu.Unlock()
			}
		}
	}()
	return n
}

// sent lists every notification so far, as "summary: body". One that rewords the last takes its place.
func (n *dunst) sent() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.texts)
}

// await waits until that many notifications are on the screen.
func (n *dunst) await(count uint32) {
	n.d.T.Helper()
	n.d.Wait(fmt.Sprint(count, " notifications on the screen"), func() bool {
		var shown uint32
		n.d.Must(n.d.bus.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").
			StoreProperty("org.dunstproject.cmd0.displayedLength", &shown))
		return shown == count
	})
}

func (n *dunst) click() {
	n.d.T.Helper()
	at := n.d.bounds(n.d.awaitWindow("--class", "^Dunst$")).Min.Add(image.Pt(100, 20))
	n.d.xdotool("mousemove", at.X, at.Y, "click", 1)
}
