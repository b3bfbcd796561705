//go:build cgo

package window

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"agentdeck/core/deck"
	"agentdeck/ui/icon"
	"agentdeck/ui/login"
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/mutelog"
	"agentdeck/ui/window/screens"
	"agentdeck/ui/x11"
	"agentdeck/ui/zone"
)

const title = "AgentDeck"

// This runs after Fyne's own init.
func init() { mutelog.End() }

// Check says why no window can open. It does not start Fyne, which panics without a display.
func Check() error {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		if !login.Graphical() {
			return errors.New("no display over ssh")
		}
		return nil
	}
	conn, err := x11.Open(os.Getenv("DISPLAY"))
	if err != nil {
		return fmt.Errorf("no display: %w", err)
	}
	conn.Close()
	return nil
}

// Run shows the window until it is closed, or ctx or the deck ends.
// It must be called on the main goroutine, and only once.
func Run(ctx context.Context, c Client) error {
	if err := Check(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	views := make(chan deck.View)
	failed := make(chan error, 1)
	go func() {
		defer close(views)
		failed <- follow(ctx, c, views)
	}()
	first, ok := <-views // it says how large the window is
	if !ok {
		return <-failed
	}

	a := newApp()
	w := a.NewWindow(title)
	var closed atomic.Bool
	w.SetOnClosed(func() { closed.Store(true) })
	mouse := &pointer{window: w}
	platform := kit.Platform{Window: w, Client: c, Now: zone.Now, Schedule: scheduler(&closed), Pointer: mouse.position}
	f := frame.New(ctx, platform, screens.All(), first)
	defer f.Close()
	a.Lifecycle().SetOnExitedForeground(f.ReleaseKeys)
	a.Lifecycle().SetOnStarted(func() {
		mouse.watch()
		f.FollowFocus()
		newPlacer(f.Env()).run()
		go func() {
			for view := range views {
				fyne.DoAndWait(func() { f.Show(view) }) // waiting lets a slow window skip to the newest
			}
			if !closed.Load() {
				fyne.Do(a.Quit)
			}
		}()
	})
	w.ShowAndRun()
	select {
	case err := <-failed:
		return err
	default:
		return nil
	}
}

func newApp() fyne.App {
	// With an ID, Fyne would keep a preferences file, and race with itself to read it on exit.
	app.SetMetadata(fyne.AppMetadata{Name: title, Migrations: map[string]bool{"fyneDo": true}})
	a := app.NewWithID("")
	a.SetIcon(fyne.NewStaticResource("agentdeck.png", icon.PNG(icon.App(128))))
	a.Settings().SetTheme(kit.Theme{})
	return a
}

func follow(ctx context.Context, d deck.Deck, views chan<- deck.View) error {
	for view, err := range d.Frames(ctx) {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		views <- view
	}
	return nil
}

// scheduler drops what comes due once the window has closed, which Fyne would run on the caller's goroutine.
func scheduler(closed *atomic.Bool) func(time.Duration, func()) {
	post := func(f func()) {
		if !closed.Load() {
			fyne.Do(f)
		}
	}
	return func(d time.Duration, f func()) {
		if d <= 0 {
			post(f)
			return
		}
		time.AfterFunc(d, func() { post(f) })
	}
}
