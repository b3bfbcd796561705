//go:build windows || (darwin && cgo)

package tray

import "fyne.io/systray"

// Check says why no tray icon can show. This system always has a place for one.
func Check() error { return nil }

// serve runs follow with the tray up, and the system's event loop on this thread.
func serve(follow func(update func(change func()))) {
	systray.Run(func() {
		go func() {
			defer systray.Quit()
			follow(func(change func()) { change() })
		}()
	}, nil)
}
