//go:build !darwin && !windows

package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/session"
	"agentdeck/ui/bus"
	"agentdeck/ui/gnome"
	"agentdeck/ui/icon"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	callTimeout = 10 * time.Second
)

// Check says why no notification can show now.
func Check() error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	// A server that the bus starts on demand counts, and is not started here.
	for _, list := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		if err := conn.BusObject().Call("org.freedesktop.DBus."+list, 0).Store(&names); err != nil {
			return fmt.Errorf("look for a notification server: %w", err)
		}
		if slices.Contains(names, service) {
			return nil
		}
	}
	return errNoServer
}

// posted names a notification. A restarted server gives the same ids to other programs.
type posted struct {
	server string // its unique name on the bus
	id     uint32
	// session is where a click goes.
	session string
	// token is what the server sent just before a click, as its leave to raise a window.
	token string
}

// freedesktop speaks to the notification server itself: no library offers
// deadlines, or tells one run of the server from the next.
type freedesktop struct {
	events   events
	log      *slog.Logger
	fallback toaster
	conn     *dbus.Conn // nil until first needed

	mu   sync.Mutex     // covers open
	open map[int]posted // by slot
}

func openDesktop(e events, log *slog.Logger) desktop {
	return &freedesktop{events: e, log: log, fallback: newToaster(log), open: map[int]posted{}}
}

func (f *freedesktop) show(ctx context.Context, n notice) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := f.connect(ctx); err != nil {
		if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
			return err // beeep would launch a bus that nobody can see
		}
		return f.fallback.show(ctx, n)
	}
	server, abilities, err := f.findServer(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(abilities, "body-markup") {
		n.body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.body)
	}
	onGnome := f.isGnome(ctx, server)
	if n.revision && onGnome && !n.state.Blocked() {
		return nil // GNOME would show the banner again
	}
	var replaces uint32
	old := f.forget(n.slot)
	if old.server == server {
		replaces = old.id
	} else if n.revision {
		return nil
	}
	p := posted{server: server, session: n.session}
	urgency := f.urgency(ctx, server, onGnome, n)
	call := f.conn.Object(server, servicePath).CallWithContext(ctx, service+".Notify", 0,
		appName, replaces, "", n.summary, n.body, actions(n), hints(n, urgency), expiry(n))
	if err := call.Store(&p.id); err != nil {
		return fmt.Errorf("show a notification: %w", err)
	}
	if n.sound && !slices.Contains(abilities, "sound") {
		go func() {
			if err := chime(); err != nil {
				f.log.Warn("notify", "error", err)
			}
		}()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.open[n.slot] = p
	return nil
}

func expiry(n notice) int32 {
	const serversChoice, untilWithdrawn = -1, 0
	if n.state.Blocked() {
		return untilWithdrawn
	}
	return serversChoice
}

// atResetAction is the key of the button that continues at the reset. A click on the notification itself only focuses.
const atResetAction = "continue-at-reset"

// actions lists the key and the label of each thing that can be clicked.
func actions(n notice) []string {
	list := []string{"default", n.action()}
	if n.offersContinue {
		list = append(list, atResetAction, n.language.Tr("Continue at the reset"))
	}
	return list
}

// target returns what a click with that key is on.
func (p posted) target(action string) string {
	if action == atResetAction {
		return atResetTarget + p.session
	}
	return p.session
}

// The urgencies of the specification.
const (
	normal   byte = 1
	critical byte = 2
)

// urgency is critical for an agent that is blocked: nothing else keeps a banner up on GNOME.
// That would also break through Do Not Disturb, so it is normal meanwhile.
func (f *freedesktop) urgency(ctx context.Context, server string, onGnome bool, n notice) byte {
	if !n.state.Blocked() || onGnome && gnome.DoNotDisturb(ctx) {
		return normal
	}
	var inhibited bool // only KDE has this property
	call := f.conn.Object(server, servicePath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, service, "Inhibited")
	if err := call.Store(&inhibited); err == nil && inhibited {
		return normal
	}
	return critical
}

func (f *freedesktop) isGnome(ctx context.Context, server string) bool {
	var name, vendor, version, specification string
	call := f.conn.Object(server, servicePath).CallWithContext(ctx, service+".GetServerInformation", 0)
	err := call.Store(&name, &vendor, &version, &specification)
	return err == nil && name == "gnome-shell"
}

// desktopEntry names the file agentdeck.desktop. GNOME gives a click a token only if it finds that.
const desktopEntry = "agentdeck"

// imageData is a picture as the specification lays it out.
type imageData struct {
	Width, Height, Stride int32
	Alpha                 bool
	Bits, Channels        int32
	Pixels                []byte
}

func iconOf(state session.State) imageData {
	img := icon.Draw(state, 0)
	return imageData{
		Width: int32(img.Rect.Dx()), Height: int32(img.Rect.Dy()), Stride: int32(img.Stride),
		Alpha: true, Bits: 8, Channels: 4, Pixels: img.Pix,
	}
}

func hints(n notice, urgency byte) map[string]dbus.Variant {
	hints := map[string]dbus.Variant{
		"suppress-sound": dbus.MakeVariant(!n.sound),
		"image-data":     dbus.MakeVariant(iconOf(n.state)),
		"desktop-entry":  dbus.MakeVariant(desktopEntry),
		"urgency":        dbus.MakeVariant(urgency),
	}
	if n.sound {
		hints["sound-name"] = dbus.MakeVariant(soundName)
	}
	return hints
}

// findServer starts the server if the bus can, and says what it can do.
func (f *freedesktop) findServer(ctx context.Context) (name string, abilities []string, err error) {
	err = f.conn.Object(service, servicePath).CallWithContext(ctx, service+".GetCapabilities", 0).Store(&abilities)
	if err == nil {
		err = f.conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, service).Store(&name)
	}
	if err != nil {
		return "", nil, fmt.Errorf("%w (%w)", errNoServer, err)
	}
	return name, abilities, nil
}

func (f *freedesktop) withdraw(ctx context.Context, slot int) {
	p := f.forget(slot)
	if p.server != "" {
		f.conn.Object(p.server, servicePath).CallWithContext(ctx, service+".CloseNotification", dbus.FlagNoReplyExpected, p.id)
	}
}

func (f *freedesktop) forget(slot int) posted {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := f.open[slot]
	delete(f.open, slot)
	return p
}

func (f *freedesktop) close() {
	if f.conn != nil {
		f.conn.Close()
	}
}

func (f *freedesktop) connect(ctx context.Context) error {
	if f.conn != nil && f.conn.Connected() {
		return nil
	}
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	err = errors.Join(
		conn.AddMatchSignalContext(ctx, dbus.WithMatchInterface(service)),
		conn.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service)),
	)
	if err != nil {
		conn.Close()
		return fmt.Errorf("listen to the notification server: %w", err)
	}
	f.conn = conn
	go f.listen(signals)
	return nil
}

// listen ends when the connection closes.
func (f *freedesktop) listen(signals <-chan *dbus.Signal) {
	for s := range signals {
		var id, reason uint32
		var action, token, name, oldOwner, newOwner string
		switch {
		case s.Name == service+".ActivationToken" && dbus.Store(s.Body, &id, &token) == nil:
			f.ifOurs(s.Sender, id, func(slot int, p posted) {
				p.token = token
				f.open[slot] = p
			})
		case s.Name == service+".ActionInvoked" && dbus.Store(s.Body, &id, &action) == nil:
			f.ifOurs(s.Sender, id, func(_ int, p posted) { go f.events.clicked(p.target(action), p.token) })
		case s.Name == service+".NotificationClosed" && dbus.Store(s.Body, &id, &reason) == nil:
			f.ifOurs(s.Sender, id, func(slot int, _ posted) { delete(f.open, slot) }) // so that no revision brings it back
		case dbus.Store(s.Body, &name, &oldOwner, &newOwner) == nil && newOwner != "":
			f.events.serverStarted()
		}
	}
}

// ifOurs calls do, under the lock, if the notification is one of ours.
func (f *freedesktop) ifOurs(server string, id uint32, do func(slot int, p posted)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for slot, p := range f.open {
		if p.server == server && p.id == id {
			do(slot, p)
		}
	}
}
