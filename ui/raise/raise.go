// Package raise brings a terminal's tab and window forward. It has a file for each emulator, and for each desktop.
package raise

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// ErrNoWindow means that the terminal has no window that can be found, as over ssh.
var ErrNoWindow = message.New("no_window", "the terminal has no window here")

// attemptTimeout bounds a whole attempt, so that a hung desktop holds nothing up.
const attemptTimeout = 5 * time.Second

// desktop is a window system. Its values are comparable, and its ids are its own.
type desktop interface {
	// find fails to let the next desktop try: with ErrNoWindow, or with why this one cannot tell.
	find(context.Context, session.Terminal) (id string, err error)
	// titles lists those of the windows of the terminal's emulator.
	titles(context.Context, session.Terminal) []string
	// activate returns once the window has the focus.
	activate(ctx context.Context, id string) error
	// front returns the window that has the focus, or nothing.
	front(context.Context) (id string)
	// shows reports whether the terminal provably has the focus.
	shows(context.Context, session.Terminal) bool
}

// Window raises the terminal's window, and returns once it has the focus.
func Window(ctx context.Context, t session.Terminal) error {
	return within(ctx, raiseTimeout(), func(ctx context.Context) error { return findAndActivate(ctx, t) })
}

// findAndActivate fails with the first desktop's reason, since a compositor knows more than its XWayland.
func findAndActivate(ctx context.Context, t session.Terminal) error {
	var first error
	for _, d := range desktops(t) {
		id, err := d.find(ctx, t)
		if err == nil {
			return d.activate(ctx, id)
		}
		first = cmp.Or(first, err)
	}
	return cmp.Or(first, error(ErrNoWindow))
}

// InFront reports whether the terminal's window provably has the focus.
func InFront(ctx context.Context, t session.Terminal) bool {
	return ask(ctx, func(ctx context.Context) bool {
		return slices.ContainsFunc(desktops(t), func(d desktop) bool { return d.shows(ctx, t) })
	})
}

// Spot is a window to come back to. Spots are comparable, and the zero value is none.
type Spot struct {
	desktop desktop
	id      string
}

// Front returns the window that has the focus, on the terminal's desktop or else on ours.
func Front(ctx context.Context, t session.Terminal) Spot {
	return ask(ctx, func(ctx context.Context) Spot {
		for _, d := range desktops(t) {
			if id := d.front(ctx); id != "" {
				return Spot{desktop: d, id: id}
			}
		}
		return Spot{}
	})
}

// Return raises the window again.
func (s Spot) Return(ctx context.Context) error {
	if s.desktop == nil {
		return ErrNoWindow
	}
	return within(ctx, attemptTimeout, func(ctx context.Context) error { return s.desktop.activate(ctx, s.id) })
}

// raiseTimeout leaves time to read the dialog in which macOS asks for consent, at the first Focus.
func raiseTimeout() time.Duration {
	if runtime.GOOS == "darwin" {
		return time.Minute
	}
	return attemptTimeout
}

// within stops waiting for f at the limit, since some of its calls to the desktop cannot be cancelled.
func within(ctx context.Context, limit time.Duration, f func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- f(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errNotRaised
	}
}

// ask returns the desktop's answer to a question, or the zero value if that does not come in time.
func ask[T any](ctx context.Context, question func(context.Context) T) T {
	var answer, none T
	err := within(ctx, attemptTimeout, func(ctx context.Context) error {
		answer = question(ctx)
		return nil
	})
	if err != nil {
		return none
	}
	return answer
}

var errNotRaised = message.New("window_not_raised", "the desktop did not raise the window")

// await waits until the window has the focus.
func await(ctx context.Context, focused func() bool) error {
	for !focused() {
		select {
		case <-ctx.Done():
			return errNotRaised
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// anyWindowHasTitle reports whether the title of a window of the terminal's emulator has the text in it.
func anyWindowHasTitle(ctx context.Context, t session.Terminal, text string) bool {
	return slices.ContainsFunc(desktops(t), func(d desktop) bool {
		return slices.ContainsFunc(d.titles(ctx, t), func(title string) bool { return strings.Contains(title, text) })
	})
}

// window is one on a desktop. It has the names that GNOME's extension and KWin's script give its fields.
type window struct {
	ID      uint64 `json:"id"`
	PID     int    `json:"pid"`
	Title   string `json:"title"`
	Focused bool   `json:"focus"`
}

// nearest returns the window of the nearest of the terminal's processes that has any.
// Of several, it takes only the one with the terminal's title, or else the named one.
func nearest(windows []window, t session.Terminal, named uint64) (uint64, error) {
	for _, pid := range t.PIDs {
		owned := idsOf(windows, func(w window) bool { return w.PID == pid })
		titled := idsOf(windows, func(w window) bool { return w.PID == pid && strings.Contains(w.Title, t.WindowTitle) })
		switch {
		case len(titled) == 1:
			return titled[0], nil
		case slices.Contains(owned, named):
			return named, nil
		case len(owned) == 1:
			return owned[0], nil
		case len(owned) > 1:
			return 0, message.New("several_windows", "{cause}: it has {count} windows, and does not say which one shows this session",
				ErrNoWindow, len(owned))
		}
	}
	return 0, ErrNoWindow
}

func idsOf(windows []window, wanted func(window) bool) (ids []uint64) {
	for _, w := range windows {
		if wanted(w) && !slices.Contains(ids, w.ID) {
			ids = append(ids, w.ID)
		}
	}
	return ids
}

func titlesOf(windows []window, pid int) (titles []string) {
	for _, w := range windows {
		if w.PID == pid {
			titles = append(titles, w.Title)
		}
	}
	return titles
}

// variable is the terminal's, or else ours.
func variable(t session.Terminal, name string) string { return cmp.Or(t.Env[name], os.Getenv(name)) }
