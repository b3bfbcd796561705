package daemon

import (
	"context"
	"errors"

	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/remote"
	"agentdeck/app/server"
	"agentdeck/app/store"
	"agentdeck/core/prefs"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Connect stands in for [Run]: it serves a tunnel's deck at the door, and mirrors it on the board.
func Connect(ctx context.Context, o Options, tunnel *remote.Tunnel) error {
	s, broken := o.Config.Settings(o.Paths.Rules())
	if broken != nil {
		s.Config = config.Fallback()
	}
	door, err := o.Paths.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return errors.New("agentdeck connect is already running for that port")
	} else if err != nil {
		return err
	}
	defer door.Release()
	d := &daemon{Options: o, Coordinator: tunnel.Coordinator}
	if d.store, err = store.Open(o.Paths.Store()); err != nil { // for the preferences
		return err
	}
	defer d.store.Close()
	defer d.group.Wait()
	ctx, d.quit = context.WithCancelCause(ctx)
	defer d.quit(nil)
	d.group.Go(func() { d.keepFiles(ctx, door, d.store.Restore) })

	unapproved, _ := s.Unapproved() // no grant reaches another machine's deck
	d.settings.Store(&unapproved)
	s.Desktop.Hotkey = prefs.Off // a Bridge takes only buttons
	d.setPrefs(s.Desktop, broken == nil)
	d.setBoard(ctx, tunnel, s.Device, true)
	d.showUnread(broken != nil, broken)
	d.problem("config", broken)
	d.Annotate(func(s *session.Snapshot) {
		s.AppVersion = o.Version
		s.Connect = tunnel.Address().String()
	})
	methods := []server.Handler{
		server.Handle(protocol.Quit, d.stop),
		server.Handle(protocol.HotkeyProblem, d.hotkeyProblem),
	}
	do := server.HandleIntents(func(ctx context.Context, in session.Intent) (session.Result, error) {
		if in.Op.Prefers() {
			return session.Result{Message: "Saved"}, d.prefer(in)
		}
		return tunnel.Do(ctx, in)
	})
	d.group.Go(func() {
		d.Flush() // so that the first status has the version
		server.New(dispatch.Policy(d.identify), tunnel, append(methods, do)...).Serve(ctx, door)
	})
	return tunnel.Run(ctx)
}
