//go:build e2e && linux

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentdeck/app/apptest"
	"agentdeck/providers/providertest"
)

const (
	screenWidth, screenHeight = 1440, 810

	wallpaper = 0x3b4a5e
)

// desktop is a rig with an X server, a window manager and a session bus of its own.
type desktop struct {
	*rig
	x   *xgb.Conn
	bus *dbus.Conn
	lit int // the colour that the display should have
	// servers are the X server and the bus.
	servers []*apptest.Process
}

// window is an X window's id, in decimal.
type window = string

func newDesktop(t testing.TB) *desktop {
	t.Helper()
	d := &desktop{rig: newRig(t), lit: whitePixel}
	d.Need("Xvfb", "openbox", "dbus-daemon", "xdotool", "xterm")
	d.logIn()
	return d
}

// logOutAndIn replaces the desktop with one that has the same address for its bus, and mostly the same display number.
func (d *desktop) logOutAndIn() {
	for _, server := range d.servers {
		server.Stop()
	}
	d.Must(os.Remove(filepath.Join(d.Root, "openbox-ready")))
	d.logIn()
}

func (d *desktop) logIn() {
	d.T.Helper()
	d.servers = []*apptest.Process{d.startX(), d.SpawnProgram("dbus-daemon", "--session", "--address", d.busAddress())}
	ready := filepath.Join(d.Root, "openbox-ready")
	d.SpawnProgram("openbox", "--startup", "touch "+ready)
	d.Wait("openbox to start", func() bool { _, err := os.Stat(ready); return err == nil })
	d.bus = d.connect()
	d.parkPointer()
}

// startX starts an X server with no window manager, and makes it the rig's display.
func (d *desktop) startX() *apptest.Process {
	t := d.T
	t.Helper()
	server := d.SpawnProgram("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight))
	var display string
	d.Wait("Xvfb to start", func() bool {
		for line := range strings.Lines(server.Printed()) {
			if n, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
				display = fmt.Sprint(":", n)
			}
		}
		return display != ""
	})
	// The last three keep GTK from starting services that no test needs.
	d.Env = append(d.Env, "DISPLAY="+display, "NO_AT_BRIDGE=1", "GIO_USE_VFS=local", "GSETTINGS_BACKEND=memory")
	d.Setenv("XDG_DATA_HOME", d.Home+"/.local/share") // D-Bus would find the real home through the passwd entry

	t.Setenv("XAUTHORITY", d.Home+"/.Xauthority") // for our own connection
	xgb.Logger.SetOutput(io.Discard)
	var err error
	d.x, err = xgb.NewConnDisplay(display)
	d.Must(err)
	t.Cleanup(d.x.Close)
	xproto.ChangeWindowAttributes(d.x, d.root(), xproto.CwBackPixel, []uint32{wallpaper})
	d.Must(xproto.ClearAreaChecked(d.x, false, d.root(), 0, 0, 0, 0).Check())
	return server
}

func (d *desktop) connect() (conn *dbus.Conn) {
	d.T.Helper()
	d.Wait("the session bus", func() bool {
		conn, _ = dbus.Connect(d.busAddress()) // fails until the bus is up
		return conn != nil
	})
	d.T.Cleanup(func() { conn.Close() })
	return conn
}

func (d *desktop) root() xproto.Window { return xproto.Setup(d.x).DefaultScreen(d.x).Root }

func (d *desktop) xdotool(args ...any) string {
	d.T.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	return d.RunProgram("xdotool", words...)
}

// search lists the visible windows that match, as in search("--class", "XTerm").
func (d *desktop) search(by, pattern string) []window {
	out, _ := d.Command("xdotool", "search", "--onlyvisible", by, pattern).Output() // it fails when there are none
	return strings.Fields(string(out))
}

func (d *desktop) awaitWindow(by, pattern string) window {
	d.T.Helper()
	var found []window
	d.Wait("one window that matches "+pattern, func() bool {
		found = d.search(by, pattern)
		return len(found) == 1
	})
	return found[0]
}

func (d *desktop) active() window {
	out, _ := d.Command("xdotool", "getactivewindow").Output() // it fails when there is none
	return strings.TrimSpace(string(out))
}

func (d *desktop) awaitActive(w window) {
	d.T.Helper()
	d.Wait("window "+w+" to have the focus", func() bool { return d.active() == w })
}

func (d *desktop) activate(w window) {
	d.T.Helper()
	d.xdotool("windowactivate", w)
	d.awaitActive(w)
}

// xterm opens a terminal that runs a command, and gives it the focus.
func (d *desktop) xterm(class string, command ...string) window {
	d.T.Helper()
	args := []string{"-class", class, "-geometry", "100x30+24+60", "-fa", "DejaVu Sans Mono", "-fs", "10", "-bg", "#14161a", "-fg", "#d5d9e0", "-e"}
	d.SpawnProgram("xterm", append(args, command...)...)
	w := d.awaitWindow("--class", "^"+class+"$")
	d.activate(w)
	return w
}

// inXterm returns the options that start an agent in an xterm with no tmux, and sets w.
func (d *desktop) inXterm(class string, w *window) providertest.Options {
	return providertest.Options{Open: func(program string) { *w = d.xterm(class, "sh", program) }}
}

// attach opens an xterm on the tmux session that holds a pane.
func (d *desktop) attach(class, pane string) window {
	d.T.Helper()
	before := d.viewedPanes()
	w := d.xterm(class, "tmux", "attach", "-t", pane)
	d.Wait("tmux to attach", func() bool { return len(d.viewedPanes()) > len(before) })
	return w
}

// viewedPanes lists the pane that each tmux client is in.
func (d *desktop) viewedPanes() []string {
	return strings.Fields(d.Tmux("list-clients", "-F", "#{pane_id}"))
}

// bounds returns where a window is on the screen.
func (d *desktop) bounds(w window) image.Rectangle {
	d.T.Helper()
	id, err := strconv.ParseUint(w, 10, 32)
	d.Must(err)
	size, err := xproto.GetGeometry(d.x, xproto.Drawable(id)).Reply()
	d.Must(err)
	at, err := xproto.TranslateCoordinates(d.x, xproto.Window(id), d.root(), 0, 0).Reply()
	d.Must(err)
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(at.DstX), int(at.DstY)))
}

// grab returns a part of the screen, in the screen's coordinates.
func (d *desktop) grab(area image.Rectangle) *image.RGBA {
	d.T.Helper()
	area = area.Intersect(image.Rect(0, 0, screenWidth, screenHeight))
	reply, err := xproto.GetImage(d.x, xproto.ImageFormatZPixmap, xproto.Drawable(d.root()),
		int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), math.MaxUint32).Reply()
	d.Must(err)
	img := image.NewRGBA(area)
	for i := 0; i < len(img.Pix); i += 4 {
		copy(img.Pix[i:], []byte{reply.Data[i+2], reply.Data[i+1], reply.Data[i], 0xff})
	}
	return img
}

func rgb(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }

// extent is the smallest rectangle that holds every pixel of a colour.
func extent(img *image.RGBA, colour int) (box image.Rectangle) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if rgb(img.RGBAAt(x, y)) == colour {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// Wait is the rig's, and takes a screenshot if it gives up.
func (d *desktop) Wait(what string, done func() bool) {
	d.T.Helper()
	gaveUp := true
	defer func() {
		if gaveUp {
			d.screenshot("gave-up")
		}
	}()
	d.rig.Wait(what, done)
	gaveUp = false
}

// screenshot saves the screen, if AGENTDECK_SCREENSHOTS names a folder.
func (d *desktop) screenshot(name string) {
	d.T.Helper()
	dir := os.Getenv("AGENTDECK_SCREENSHOTS")
	if dir == "" {
		return
	}
	d.Must(os.MkdirAll(dir, 0o755))
	file, err := os.Create(filepath.Join(dir, name+".png"))
	d.Must(err)
	defer file.Close()
	d.Must(png.Encode(file, d.grab(image.Rect(0, 0, screenWidth, screenHeight))))
}
