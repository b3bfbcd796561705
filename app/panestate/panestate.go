// Package panestate puts the shape of each agent's state on its tmux pane and window, if the person asks for that.
package panestate

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/ui/text"
)

// recheckEvery makes up for a call that failed, and for a pane that has moved to another window, of which nothing tells.
const recheckEvery = 10 * time.Second

// shapes are one server's, by pane.
type shapes = map[string]terminal.Shape

// Publisher keeps the shapes up to date.
type Publisher struct {
	deck    *coordinator.Coordinator
	search  atomic.Pointer[terminal.Search] // nil while it is off
	changed wake.Signal
	// shown has what each server was last given, by its address. Only Run uses it.
	shown map[string]shapes
}

// New returns a publisher that is off.
func New(deck *coordinator.Coordinator) *Publisher {
	return &Publisher{deck: deck, changed: wake.NewSignal(), shown: map[string]shapes{}}
}

// Configure turns it on or off, and says where the servers are.
func (p *Publisher) Configure(on bool, search terminal.Search) {
	if on {
		p.search.Store(&search)
	} else {
		p.search.Store(nil)
	}
	p.changed.Notify()
}

// Run publishes while it is on, until ctx ends. It leaves no shape behind.
func (p *Publisher) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
		}
		if search := p.search.Load(); search != nil {
			p.findLeftovers(*search)
			p.follow(ctx)
			p.publish(context.WithoutCancel(ctx), nil, true)
		}
	}
}

// findLeftovers has every server looked at, since a coordinator that was killed has removed nothing.
func (p *Publisher) findLeftovers(search terminal.Search) {
	servers, _ := multiplexer.Kind().Servers(search) // discovery reports a failure
	for _, server := range servers {
		p.shown[server.Address()] = nil
	}
}

// follow publishes each change, until it is turned off or ctx ends.
func (p *Publisher) follow(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	following.Go(func() {
		for range p.deck.Follow(ctx) {
			p.changed.Notify()
		}
	})
	recheck := time.NewTicker(recheckEvery)
	defer recheck.Stop()
	all := true
	for p.search.Load() != nil {
		// A call that was cut short could set an option after the last one has removed them.
		p.publish(context.WithoutCancel(ctx), shapesOf(p.deck.Status().Sessions), all)
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
			all = false
		case <-recheck.C:
			all = true
		}
	}
}

// publish gives the servers their shapes: all that have or had any, or only those whose shapes have changed.
func (p *Publisher) publish(ctx context.Context, wanted map[string]shapes, all bool) {
	due := map[string]shapes{}
	for address := range p.shown {
		due[address] = nil
	}
	maps.Copy(due, wanted)
	for address, panes := range due {
		if !all && maps.Equal(panes, p.shown[address]) {
			continue
		}
		p.shown[address] = panes
		shown := show(ctx, address, panes)
		if shown && len(panes) == 0 {
			delete(p.shown, address)
		}
	}
}

// show gives a server its shapes. It reports whether the server then has them, or has gone.
func show(ctx context.Context, address string, panes shapes) bool {
	server, err := multiplexer.ServerAt(address)
	shower, ok := server.(terminal.ShapeShower)
	if err != nil || !ok || !server.Listening() {
		return true
	}
	return shower.ShowShapes(ctx, panes) == nil // discovery reports a server that fails
}

// shapesOf returns the most urgent shape of each pane, by the address of its server.
func shapesOf(sessions []session.Session) map[string]shapes {
	servers := map[string]shapes{}
	for i := range sessions {
		s := &sessions[i]
		if s.Host != session.Local || s.Pane == "" || s.Ended {
			continue
		}
		if servers[s.TmuxSocket] == nil {
			servers[s.TmuxSocket] = shapes{}
		}
		shape := terminal.Shape{Text: text.Shape(s.State), Urgency: 1 + int(s.State)}
		if shape.Urgency > servers[s.TmuxSocket][s.Pane].Urgency {
			servers[s.TmuxSocket][s.Pane] = shape
		}
	}
	return servers
}
