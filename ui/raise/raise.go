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

// patience bounds a whole attempt, so that a hung desktop holds nothing up.
const patience = 5 * time.Second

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
	_, err := boundedBy(ctx, raisePatience(), func(ctx context.Context) (struct{}, error) { return struct{}{}, findAndActivate(ctx, t) })
	return err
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
	shown, _ := bounded(ctx, func(ctx context.Context) (bool, error) { // no answer is no proof
		return slices.ContainsFunc(desktops(t), func(d desktop) bool { return d.shows(ctx, t) }), nil
	})
	return shown
}

// Spot is a window to come back to. Spots are comparable, and the zero value is none.
type Spot struct {
	desktop desktop
	id      string
}

// Front returns the window that has the focus, on the terminal's desktop or else on ours.
func Front(ctx context.Context, t session.Terminal) Spot {
	spot, _ := bounded(ctx, func(ctx context.Context) (Spot, error) { // no answer is no spot
		for _, d := range desktops(t) {
			if id := d.front(ctx); id != "" {
				return Spot{d, id}, nil
			}
		}
		return Spot{}, nil
	})
	return spot
}

// Return raises the window again.
func (s Spot) Return(ctx context.Context) error {
	if s.desktop == nil {
		return ErrNoWindow
	}
	_, err := bounded(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, s.desktop.activate(ctx, s.id) })
	return err
}

// bounded stops waiting for f, some of whose calls to the desktop cannot be cancelled.
func bounded[T any](ctx context.Context, f func(context.Context) (T, error)) (T, error) {
	return boundedBy(ctx, patience, f)
}

// raisePatience leaves time to read the dialog in which macOS asks for consent, at the first Focus.
func raisePatience() time.Duration {
	if runtime.GOOS == "darwin" {
		return time.Minute
	}
	return patience
}

func boundedBy[T any](ctx context.Context, limit time.Duration, f func(context.Context) (T, error)) (none T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = f(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, errNotRaised
	}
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
			return 0, message.New("several_windows", "{cause}: it has {count} windows, and does not say which one shows this session", ErrNoWindow, len(owned))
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
