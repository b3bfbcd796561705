package focus

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// AwaitWindow is called for an app that has a window. It returns the id of a session that the window is to show.
func (f *Focuser) AwaitWindow(ctx context.Context) (string, error) {
	select {
	case id := <-f.window:
		return id, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// ShowInWindow has the app open a session's question or task, if an app has a window and the person is at this machine.
func (f *Focuser) ShowInWindow(s *session.Session, afar bool) (_ session.Result, shown bool) {
	if afar {
		return session.Result{}, false
	}
	select {
	case f.window <- s.ID:
		return session.Result{Message: message.New("shown_in_window", "Shown in the window"), Reached: session.ReachedWindow}, true
	default:
		return session.Result{}, false
	}
}
