package raise

import (
	"context"
	"slices"
	"strconv"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// lister is a desktop that lists its windows with their processes.
type lister interface {
	list(context.Context) ([]window, error)
	focus(ctx context.Context, id uint64) error
}

// listed makes a [desktop] of a lister.
type listed struct{ lister }

func (l listed) find(ctx context.Context, t session.Terminal) (string, error) {
	windows, err := l.list(ctx)
	if err != nil {
		return "", err
	}
	id, err := nearest(windows, t, 0)
	return strconv.FormatUint(id, 10), err
}

func (l listed) titles(ctx context.Context, t session.Terminal) []string {
	windows, _ := l.list(ctx) // no list, no title
	return titlesOf(windows, t.Emulator)
}

func (l listed) activate(ctx context.Context, id string) error {
	n, err := strconv.ParseUint(id, 10, 64)
	if err == nil {
		err = l.focus(ctx, n)
	}
	if err != nil {
		return message.New("raise_failed", "raise the window: {cause}", err)
	}
	return await(ctx, func() bool { return l.front(ctx) == id })
}

func (l listed) front(ctx context.Context) string {
	windows, _ := l.list(ctx) // no list, no window
	if i := slices.IndexFunc(windows, func(w window) bool { return w.Focused }); i >= 0 {
		return strconv.FormatUint(windows[i].ID, 10)
	}
	return ""
}

// shows needs the emulator's own, only window. A further ancestor's may be an editor's, with its terminal hidden.
func (l listed) shows(ctx context.Context, t session.Terminal) bool {
	id, err := l.find(ctx, session.Terminal{PIDs: []int{t.Emulator}})
	return t.Emulator != 0 && err == nil && l.front(ctx) == id
}
