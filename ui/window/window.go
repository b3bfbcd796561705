//go:build cgo

package window

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/deck"
	"agentdeck/ui/icon"
	"agentdeck/ui/window/mutelog"
	"agentdeck/ui/window/panel"
	"agentdeck/ui/x11"
)

const title = "AgentDeck"

// This runs after Fyne's own init.
func init() { mutelog.End() }

// Check says why no window can open. It does not start Fyne, which panics without a display.
func Check() error {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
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
func Run(ctx context.Context, d deck.Deck) error {
	if err := Check(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	views := make(chan deck.View)
	failed := make(chan error, 1)
	go func() {
		defer close(views)
		failed <- follow(ctx, d, views)
	}()
	first, ok := <-views // it says how large the window is
	if !ok {
		return <-failed
	}

	a := newApp()
	w := a.NewWindow(title)
	keys := panel.NewKeys(ctx, d)
	defer keys.Close()
	// The size is not fixed: at some scales, Fyne's rounding makes a fixed window creep larger.
	w.SetPadded(false)
	c := newContent(ctx, w, d, keys, first)
	if canvas, ok := w.Canvas().(desktop.Canvas); ok {
		canvas.SetOnKeyDown(func(e *fyne.KeyEvent) { c.device.move(keyButton(e), deck.Down) })
		canvas.SetOnKeyUp(func(e *fyne.KeyEvent) { c.device.move(keyButton(e), deck.Up) })
	}
	a.Lifecycle().SetOnExitedForeground(c.device.cancelAll)
	var closed atomic.Bool
	w.SetOnClosed(func() { closed.Store(true) })
	a.Lifecycle().SetOnStarted(func() {
		c.placer = newPlacer(w)
		c.refresh()
		go func() {
			showViews(c, views)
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
	a.Settings().SetTheme(caseTheme{theme.DefaultTheme()})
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

// showViews shows each view. Between them it lets the waits count up, and looks whether the window has moved.
func showViews(c *content, views <-chan deck.View) {
	tick := time.Tick(250 * time.Millisecond)
	for {
		select {
		case view, ok := <-views:
			if !ok {
				return
			}
			fyne.Do(func() { c.show(view) })
		case <-tick:
			fyne.Do(c.refresh)
			fyne.Do(c.device.repaintAfterResize)
		}
	}
}

// keyButton returns the button that a key works, which is invalid for most keys.
func keyButton(e *fyne.KeyEvent) deck.Button {
	if len(e.Name) != 1 {
		return 0
	}
	return deck.Button(e.Name[0]) - '0'
}
