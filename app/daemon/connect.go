package daemon

import (
	"context"
	"errors"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/remote"
	"agentdeck/app/server"
	"agentdeck/app/settings"
	"agentdeck/app/store"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

// Connect stands in for [Run]: it serves a tunnel's deck on the control socket, and mirrors it on the board.
func Connect(ctx context.Context, o Options, tunnel *remote.Tunnel) error {
	listener, err := o.Paths.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return message.New("connect_running", "agentdeck connect is already running for that port")
	}
	if err != nil {
		return err
	}
	defer listener.Release()
	stored, err := store.Open(o.Paths.Store()) // for the preferences
	if err != nil {
		return err
	}
	defer stored.Close()
	var group sync.WaitGroup
	defer group.Wait()
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	b := newBase(o, tunnel.Coordinator, stored, nil, quit)
	group.Go(func() { b.keepFiles(ctx, listener, stored.Restore) })

	s, configErr := o.Config.Settings(o.Paths.Rules())
	if configErr != nil {
		s.Config = config.Fallback()
	}
	unapproved, _ := s.Unapproved() // no grant reaches another machine's deck
	b.settings.Store(&unapproved)
	s.Desktop.Hotkey = prefs.Off // a Bridge takes only buttons
	b.problem("preferences", b.prefs.Configure(s.Desktop, configErr == nil))
	mirror := newBoard(o, tunnel, b.deck, true)
	mirror.configure(ctx, s.Device)
	defer mirror.close()
	settings.ShowUnread(b.deck, configErr)
	b.problem("config", configErr)
	b.deck.Annotate(func(s *session.Snapshot) {
		s.AppVersion = o.Version
		s.Connect = tunnel.Address().String()
	})
	handlers := dispatch.New(dispatch.Parts{Deck: b.deck, Preferences: b.prefs, Quit: b.stop}).ConnectHandlers(tunnel.Do)
	group.Go(func() {
		b.deck.Flush() // so that the first status has the version
		server.New(dispatch.Policy(b.identify), tunnel, handlers...).Serve(ctx, listener)
	})
	return tunnel.Run(ctx)
}
