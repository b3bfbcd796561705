package discover

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/providertest"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal"
)

// innerKind is a kind of terminal whose servers announce themselves, hold one pane each, and tell of its output.
type innerKind struct {
	mu      sync.Mutex
	server  *innerServer
	changed wake.Signal
}

func (*innerKind) Name() string { return "inner" }

func (k *innerKind) set(s *innerServer) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.server = s
	k.changed.Notify()
}

func (k *innerKind) Servers(terminal.Search) ([]terminal.Server, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.server == nil {
		return nil, nil
	}
	return []terminal.Server{k.server}, nil
}

func (k *innerKind) Server(string) (terminal.Server, error) { return k.server, nil }

func (k *innerKind) Announce(ctx context.Context, changed func()) { forward(ctx, k.changed, changed) }

func forward(ctx context.Context, signal wake.Signal, call func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signal:
			call()
		}
	}
}

type innerServer struct {
	terminal.Server
	pid    int
	screen atomic.Value
	wrote  wake.Signal
}

func (*innerServer) Address() string { return "one" }
func (*innerServer) Listening() bool { return true }

func (s *innerServer) Panes(context.Context) ([]terminal.Pane, error) {
	return []terminal.Pane{{ID: "only", PID: s.pid}}, nil
}

func (s *innerServer) Capture(context.Context, ...string) (map[string]terminal.Capture, error) {
	screen, _ := s.screen.Load().(string)
	return map[string]terminal.Capture{"only": {Screen: screen}}, nil
}

func (s *innerServer) NotifyOutput(ctx context.Context, wrote func(string)) {
	forward(ctx, s.wrote, func() { wrote("only") })
}

// placeSink keeps each session's latest place, and counts the dialogs.
type placeSink struct {
	dialogs
	places sync.Map
}

func (s *placeSink) Post(u session.Update) {
	s.dialogs.Post(u)
	if u.Place != nil {
		s.places.Store(u.Key, *u.Place)
	}
}

// only returns the place of the one session, or the zero place if there is not exactly one.
func (s *placeSink) only() session.Place {
	var all []session.Place
	for _, place := range s.places.Range {
		all = append(all, place.(session.Place))
	}
	if len(all) != 1 {
		return session.Place{}
	}
	return all[0]
}

func TestATerminalInsideAPaneHasTheScreenWhileItLasts(t *testing.T) {
	t.Parallel()
	r := providertest.New(t)
	puppet := r.Puppet(providertest.Options{}, catalog.Builtin().Names()[0])
	sink := new(placeSink)
	kind := &innerKind{changed: wake.NewSignal()}
	d := New(tail.NewWatcher(t.Context()), sink, slog.New(slog.DiscardHandler))
	d.Terminals = append(d.Terminals, kind)
	d.Configure(Options{Catalog: catalog.Builtin(), Home: r.Home, TmuxDir: r.Root, Sockets: []string{r.Socket}})
	var running sync.WaitGroup
	running.Go(func() { d.Run(t.Context()) })
	t.Cleanup(running.Wait)
	readIn := func(kind string) func() bool {
		return func() bool { return sink.only().Terminal.Kind == kind && sink.only().Pane == puppet.Pane }
	}
	r.Wait("the agent in tmux", readIn("tmux"))

	inner := &innerServer{pid: puppet.PID, wrote: wake.NewSignal()}
	kind.set(inner)
	r.Wait("the inner terminal to have its screen, and tmux its window", readIn("inner"))
	if place := sink.only(); place.Terminal.TakesKeys || slices.Contains(place.Can, session.OpContinue) {
		t.Errorf("a terminal that cannot send keys gives %+v", place)
	}
	inner.screen.Store("Run it?\n❯ 1. Yes\n  2. No\n")
	inner.wrote.Notify()
	r.Wait("the dialog", func() bool { return sink.Load() > 0 })

	kind.set(nil)
	r.Wait("tmux to have the screen again", readIn("tmux"))
}
