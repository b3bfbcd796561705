// Package desktop is the app that the person sees: the tray, notifications, and
// the deck in a window or else in the terminal. It is always a client of the
// coordinator, even one in its own process, so it carries on when that changes hands.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"golang.org/x/term"

	"agentdeck/app/client"
	"agentdeck/app/ledger"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/ui/hotkey"
	"agentdeck/ui/login"
	"agentdeck/ui/macapp"
	"agentdeck/ui/notify"
	"agentdeck/ui/termdeck"
	"agentdeck/ui/text"
	"agentdeck/ui/tray"
	"agentdeck/ui/window"
)

// Options say how the app starts.
type Options struct {
	Paths paths.Paths
	Log   *slog.Logger
	// Hidden leaves the window closed at first.
	Hidden bool
	// Demo has closing the window end the app, and leaves the hotkey to the real one.
	Demo bool
	// Local answers the window's questions about this machine's set-up.
	Local []server.Handler
	// Tests asks for test notifications.
	Tests notify.Tests
	// Host runs the coordinator, as soon as no other does, until its context ends or the person quits.
	Host func(context.Context) error
}

// Run runs the app until ctx ends or the person quits. It must be called on the main goroutine.
func Run(ctx context.Context, o Options) error {
	// systray logs on its own, which must not reach a terminal that shows the deck.
	slog.SetDefault(o.Log)
	// A signal ends the app without becoming its error.
	signalled := ctx
	ctx, end := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(signalled, func() { end(nil) })
	defer stop()
	defer end(nil)
	a := &app{Options: o, end: end, showRequested: wake.NewSignal()}
	a.deck = appDeck{Client: client.NewPersistent(o.Paths), show: a.showWindowAt, quit: func() { end(nil) }, requests: newShowRequests()}
	a.windowed = window.Check() == nil

	var listener *paths.Listener
	if a.windowed || showsWithoutWindow() {
		a.desktop = login.Current()
		var err error
		listener, err = a.listen(ctx)
		if errors.Is(err, paths.ErrInUse) {
			return a.join(ctx)
		}
		if err != nil {
			return err
		}
		defer listener.Release()
	}
	a.start(func() error { return o.Host(ctx) })
	if !a.windowed {
		a.start(func() error { return a.runTerminal(ctx) })
	}
	if listener != nil {
		a.start(func() error {
			return listener.Maintain(ctx, func(error) error { return a.told.Restore() }, a.Paths.State)
		})
		a.runDesktop(ctx, listener)
	}
	a.group.Wait()
	return failure(context.Cause(ctx))
}

type app struct {
	Options
	deck          appDeck
	showRequested wake.Signal
	windowed      bool
	desktop       login.Desktop
	end           context.CancelCauseFunc
	group         sync.WaitGroup
	told          ledger.Files
}

// start runs a part without which the app ends.
func (a *app) start(part func() error) {
	a.group.Go(func() { a.end(part()) })
}

// failure returns err, unless it only says that the app is ending as asked.
func failure(err error) error {
	if errors.Is(err, protocol.ErrQuit) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (a *app) runTerminal(ctx context.Context) error {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return termdeck.Run(ctx, a.deck, os.Stdin, os.Stdout)
	}
	return text.Log(ctx, a.deck, os.Stdout)
}

// runDesktop runs the tray, notifications and window. The app outlives the failure of any.
func (a *app) runDesktop(ctx context.Context, listener *paths.Listener) {
	if a.windowed {
		if !a.Hidden {
			a.showWindow()
		}
		a.group.Go(func() { a.keepWindow(ctx) })
		a.group.Go(func() { a.offerWindow(ctx) })
	}
	a.group.Go(func() { a.serveOtherStarts(ctx, listener) })
	shared := sharedDeck{appDeck: a.deck, status: newSharedStatus(), misses: notify.NewMisses()}
	a.group.Go(func() { shared.status.read(ctx, a.deck) })
	told := a.told.Open(a.Paths.Notified(), a.Log)
	a.group.Go(func() {
		a.warn("notifications", notify.Run(ctx, shared, a.deck.viewed, told, a.Tests, shared.misses, a.Log))
	})
	if !a.Demo {
		a.group.Go(func() { a.runHotkey(ctx, shared) })
	}
	a.group.Go(func() { macapp.Run(ctx, shared, a.showWindow) })
	a.warn("tray", tray.Run(ctx, shared, a.windowed))
}

func (a *app) runHotkey(ctx context.Context, d sharedDeck) {
	hotkey.Run(ctx, d, func() {
		if _, err := d.Do(ctx, session.Intent{Op: session.OpFocus}); err != nil {
			a.Log.Info("hotkey", "error", err)
		}
	}, func(problem string) {
		_, _ = protocol.HotkeyProblem.Call(ctx, a.deck, problem) // the next coordinator is told in turn
	})
}

func (a *app) warn(part string, err error) {
	if failure(err) != nil {
		a.Log.Warn(part+" failed", "error", err)
		if a.windowed { // otherwise the terminal shows the deck
			fmt.Fprintf(os.Stderr, "agentdeck: the %s failed: %v\n", part, err)
		}
	}
}

// join shows the deck beside an app that already has the tray and the notifications.
func (a *app) join(ctx context.Context) error {
	if a.Hidden {
		return nil
	}
	if !a.windowed {
		return failure(a.runTerminal(ctx))
	}
	h, err := askHolder(ctx, a.Paths, requestShow)
	if err == nil && h.Windowed {
		return nil
	}
	w, err := openWindow(ctx, a.Local, a.deck)
	if err != nil {
		return err
	}
	return <-w.closed
}
