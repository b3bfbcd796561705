package remote

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// How long a host rests between tries. Failed logins are rare, lest they get this machine banned.
const (
	firstRest   = time.Second
	longestRest = 15 * time.Second
	lastingRest = 3 * time.Minute
)

// Hosts keeps a link to each host. It is safe for concurrent use.
type Hosts struct {
	deck  *coordinator.Coordinator
	log   *slog.Logger
	raise RaiseFunc

	mu    sync.Mutex // guards hosts
	hosts map[string]*host
}

// RaiseFunc brings forward a terminal of this machine that shows the session.
type RaiseFunc func(context.Context, *session.Session, session.Terminal) (session.Result, error)

// NewHosts returns hosts, of which there are none until [Hosts.Set].
func NewHosts(deck *coordinator.Coordinator, log *slog.Logger, raise RaiseFunc) *Hosts {
	return &Hosts{deck: deck, log: log, raise: raise}
}

type host struct {
	config.Host
	link  atomic.Pointer[link] // nil while it is offline
	retry chan struct{}
	stop  func() // returns once its ssh has ended
}

// Set links exactly these hosts, until ctx ends, and tries those that are offline again at once.
func (hs *Hosts) Set(ctx context.Context, wanted []config.Host) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	for name, h := range hs.hosts {
		if !slices.Contains(wanted, h.Host) {
			h.stop()
			delete(hs.hosts, name)
			hs.deck.RemoveHost(name)
		}
	}
	kept := map[string]*host{}
	for _, c := range wanted {
		h := hs.hosts[c.Name]
		if h == nil {
			h = hs.start(ctx, c)
		}
		kept[c.Name] = h
		select {
		case h.retry <- struct{}{}:
		default:
		}
	}
	hs.hosts = kept
}

func (hs *Hosts) start(ctx context.Context, c config.Host) *host {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	h := &host{Host: c, retry: make(chan struct{}), stop: func() {
		cancel()
		running.Wait()
	}}
	hs.deck.AddHost(c.Name)
	running.Go(func() { hs.keep(ctx, h) })
	return h
}

// keep links a host, again and again, until ctx ends.
func (hs *Hosts) keep(ctx context.Context, h *host) {
	var logged string
	for rest := firstRest; ; rest = min(2*rest, longestRest) {
		l, err := dial(ctx, h.Host)
		if err == nil {
			began := time.Now()
			if err = hs.follow(h, l); time.Since(began) > longestRest {
				rest, logged = firstRest, ""
			}
		}
		if ctx.Err() != nil {
			return
		}
		hs.deck.SetHostOffline(h.Name, lastHeard(err), err)
		if problem := session.Printable(err.Error(), coordinator.MaxMessage); problem != logged {
			hs.log.Warn("host offline", "host", h.Name, "error", problem)
			logged = problem
		}
		if _, ok := errors.AsType[lasting](err); ok {
			rest = lastingRest
		}
		if !pause(ctx, rest, h.retry) {
			return
		}
	}
}

// follow merges the host's snapshots until the link fails, and says why it did.
func (hs *Hosts) follow(h *host, l *link) error {
	h.link.Store(l)
	defer h.link.Store(nil)
	go keepAlive(l.ctx, h.SilenceLimit(), func() error {
		_, err := heartbeat.Call(l.ctx, l, protocol.None{})
		return err
	}, l.hangUp)
	for status, err := range l.Follow(l.ctx) {
		if err == nil {
			err = hs.deck.Merge(h.Name, &status.Snapshot, l.ahead)
		}
		if err != nil {
			return l.end(err)
		}
	}
	return l.end(context.Cause(l.ctx))
}

// linkTo returns the link to a host that is online.
func (hs *Hosts) linkTo(name string) (*link, error) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.hosts[name]
	if h == nil {
		return nil, message.New("no_host", "no host {host:q}; agentdeck status lists them", name)
	}
	if l := h.link.Load(); l != nil {
		return l, nil
	}
	return nil, session.HostOffline(name)
}
