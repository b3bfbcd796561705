//go:build !darwin && !windows

package tray

import (
	"image"
	"strings"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/ui/bus"
	"agentdeck/ui/icon"
)

const watcher = "org.kde.StatusNotifierWatcher"

// Check says why no tray icon can show now.
func Check() error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	var hosted bool
	err = conn.Object(watcher, "/StatusNotifierWatcher").StoreProperty(watcher+".IsStatusNotifierHostRegistered", &hosted)
	if err != nil || !hosted {
		return message.New("no_tray",
			"the desktop shows no tray icons; on GNOME, install gnome-shell-extension-appindicator and turn it on, and elsewhere add a tray to your panel")
	}
	return nil
}

// serve runs follow with the tray up. systray panics if it is used without a
// bus, so follow must make each change through update.
func serve(follow func(update func(change func()))) {
	conn, err := sharedBus()
	if err != nil {
		follow(func(func()) {})
		return
	}
	systray.SetTitle("AgentDeck")
	systray.SetIcon(encode(icon.Tray(icon.Look{})))
	// systray.Run would call back while still starting, and lose an icon set then.
	start, end := systray.RunWithExternalLoop(nil, nil)
	started := false
	follow(func(change func()) {
		if !conn.Connected() {
			return
		}
		change()
		// GNOME reads the menu as the icon appears. If that is empty, it never opens and is never read again.
		if !started {
			started = true
			start()
		}
	})
	if started && conn.Connected() {
		end()
	}
}

// sharedBus returns the connection that systray will use. It probes first,
// because asking for that one launches a bus where there is none.
func sharedBus() (*dbus.Conn, error) {
	probe, err := bus.Connect()
	if err != nil {
		return nil, err
	}
	probe.Close()
	return dbus.SessionBus()
}

func encode(img image.Image) []byte { return icon.PNG(img) }

// literal keeps an underscore from marking an access key.
func literal(label string) string { return strings.ReplaceAll(label, "_", "__") }
