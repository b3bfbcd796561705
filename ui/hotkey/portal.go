//go:build !darwin && !windows

package hotkey

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/ui/bus"
)

const (
	portalService   = "org.freedesktop.portal.Desktop"
	portalPath      = "/org/freedesktop/portal/desktop"
	globalShortcuts = "org.freedesktop.portal.GlobalShortcuts"

	// callTimeout allows for a portal that the bus must start first.
	callTimeout = 20 * time.Second
)

var errNoPortal = message.Plain(message.Phrase("under Wayland, this desktop lets no program ask for a hotkey"))

func checkPortal() error {
	// Hyprland has the portal, but gives a shortcut no key until the person binds one.
	if os.Getenv("HYPRLAND_INSTANCE_SIGNATURE") != "" {
		return errNoPortal
	}
	conn, err := bus.Connect()
	if err != nil {
		return errNoPortal
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	call := conn.Object(portalService, portalPath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, globalShortcuts, "version")
	if call.Err != nil {
		return errNoPortal
	}
	return nil
}

// options are those of a call to a portal.
type options = map[string]dbus.Variant

// grabPortal asks the desktop for the key. The desktop may ask the person first, so its answer is not waited for.
func grabPortal(c prefs.Chord, press func()) (release func(), err error) {
	conn, err := bus.Connect()
	if err != nil {
		return nil, err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	if err := bindShortcut(conn, signals, spell(c, "CTRL+", "ALT+", "SHIFT+", "LOGO+")); err != nil {
		conn.Close()
		return nil, message.New("hotkey_portal_failed", "the desktop's portal did not take it: {cause}", err)
	}
	go func() {
		for s := range signals {
			if s.Name == globalShortcuts+".Activated" {
				press()
			}
		}
	}()
	return func() { conn.Close() }, nil // which ends the session
}

func bindShortcut(conn *dbus.Conn, signals <-chan *dbus.Signal, trigger string) error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if err := conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(portalService)); err != nil {
		return err
	}
	portal := conn.Object(portalService, portalPath)
	// This gives the shortcut our name in the desktop's settings. An older portal lacks it.
	portal.CallWithContext(ctx, "org.freedesktop.host.portal.Registry.Register", 0, "agentdeck", options{})

	token := dbus.MakeVariant("agentdeck")
	err := portal.CallWithContext(ctx, globalShortcuts+".CreateSession", 0, options{"session_handle_token": token}).Err
	if err != nil {
		return err
	}
	results, err := awaitResponse(ctx, signals)
	if err != nil {
		return err
	}
	session, _ := results["session_handle"].Value().(string) // without one, the next call fails

	// A desktop remembers the key by the shortcut's id, so another key needs another id.
	id := "focus-" + strings.ToLower(strings.ReplaceAll(trigger, "+", "-"))
	if os.Getenv("KDE_SESSION_VERSION") != "" && isBound(ctx, portal, signals, dbus.ObjectPath(session), id) {
		return nil // it works as it is, and Plasma before 6.4 would open its settings at each binding
	}
	wanted := shortcut{ID: id, Options: options{
		"description":       dbus.MakeVariant("Go to the agent that waits"),
		"preferred_trigger": dbus.MakeVariant(trigger),
	}}
	return portal.CallWithContext(ctx, globalShortcuts+".BindShortcuts", 0, dbus.ObjectPath(session), []shortcut{wanted}, "", options{}).Err
}

type shortcut struct {
	ID      string
	Options options
}

// isBound reports whether the desktop remembers that shortcut of ours, and no other.
func isBound(ctx context.Context, portal dbus.BusObject, signals <-chan *dbus.Signal, session dbus.ObjectPath, id string) bool {
	if err := portal.CallWithContext(ctx, globalShortcuts+".ListShortcuts", 0, session, options{}).Err; err != nil {
		return false
	}
	results, err := awaitResponse(ctx, signals)
	if err != nil {
		return false
	}
	listed, found := results["shortcuts"]
	if !found {
		return false
	}
	var bound []shortcut
	if err := listed.Store(&bound); err != nil {
		return false
	}
	return len(bound) == 1 && bound[0].ID == id
}

// awaitResponse returns the results of the one request that is under way.
func awaitResponse(ctx context.Context, signals <-chan *dbus.Signal) (options, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case s, open := <-signals:
			if !open {
				return nil, dbus.ErrClosed
			}
			if s.Name != "org.freedesktop.portal.Request.Response" {
				continue
			}
			var failure uint32
			var results options
			if err := dbus.Store(s.Body, &failure, &results); err != nil {
				return nil, err
			}
			if failure != 0 {
				return nil, message.New("portal_refused", "it refused")
			}
			return results, nil
		}
	}
}
