package dispatch

import (
	"context"
	"encoding/json"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func saved(err error) (session.Result, error) {
	return session.Result{Message: message.New("saved", "Saved")}, err
}

func (d *Dispatcher) prefer(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return saved(d.Preferences.Set(in.Preference.Key, json.RawMessage(in.Preference.JSON)))
}

func (d *Dispatcher) resetPreferences(context.Context, session.Intent, *session.Session) (session.Result, error) {
	return saved(d.Preferences.Reset())
}

func (d *Dispatcher) pause(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	if in.UntilTomorrow {
		return saved(d.Preferences.PauseUntilTomorrow())
	}
	return saved(d.Preferences.Pause(in.Duration))
}

func (d *Dispatcher) openDemo(context.Context, session.Intent, *session.Session) (session.Result, error) {
	if d.isDemo() {
		return session.Result{Message: message.New("demo_already", "This is the demo")}, nil
	}
	return session.Result{Message: message.New("demo_opened", "Demo opened")}, d.OpenDemo()
}

// onlyInApp refuses an intent that the tray and the window carry out in their own process.
func (*Dispatcher) onlyInApp(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return session.Result{}, notAnOperation(in.Op)
}

func (d *Dispatcher) allowsAuto(context.Context, protocol.None) (bool, error) {
	return d.Settings().AllowAuto, nil
}

func (d *Dispatcher) review(_ context.Context, a protocol.Approval) ([]protocol.ConfigChange, error) {
	return d.Reloader.Review(a)
}

func (d *Dispatcher) hotkeyProblem(_ context.Context, problem string) (protocol.None, error) {
	const limit = 200
	d.Deck.Annotate(func(s *session.Snapshot) { s.HotkeyProblem = session.Printable(problem, limit) })
	return protocol.None{}, nil
}

func (d *Dispatcher) quit(context.Context, protocol.None) (protocol.None, error) {
	d.Quit()
	return protocol.None{}, nil
}
