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
	"agentdeck/core/wake"
)

// The waits between tries. Failed logins are rare, lest they get this machine banned.
const (
	firstRetry     = time.Second
	longestRetry   = 15 * time.Second
	permanentRetry = 3 * time.Minute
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
	retry wake.Signal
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
		h, running := hs.hosts[c.Name]
		if !running {
			h = hs.start(ctx, c)
		} else if h.link.Load() == nil {
			h.retry.Notify()
		}
		kept[c.Name] = h
	}
	hs.hosts = kept
}

func (hs *Hosts) start(ctx context.Context, c config.Host) *host {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	h := &host{Host: c, retry: wake.NewSignal(), stop: func() {
		cancel()
		running.Wait()
	}}
	hs.deck.AddHost(c.Name)
	running.Go(func() { hs.keepLinked(ctx, h) })
	return h
}

// keepLinked links a host, again and again, until ctx ends.
func (hs *Hosts) keepLinked(ctx context.Context, h *host) {
	var logged string
	waits := wake.NewBackoff(firstRetry, longestRetry)
	for {
		l, err := dial(ctx, h.Host)
		if err == nil {
			began := time.Now()
			err = hs.follow(h, l)
			if time.Since(began) > longestRetry {
				waits.Reset()
				logged = ""
			}
		}
		if ctx.Err() != nil {
			return
		}
		hs.deck.SetHostOffline(h.Name, lastHeard(err), err)
		problem := session.Printable(err.Error(), coordinator.MaxMessage)
		if problem != logged {
			hs.log.Warn("host offline", "host", h.Name, "error", problem)
			logged = problem
		}
		wait := waits.Next()
		if _, ok := errors.AsType[permanentError](err); ok {
			wait = permanentRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-h.retry:
		case <-time.After(wait):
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
	}, l.disconnect)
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
	l := h.link.Load()
	if l != nil {
		return l, nil
	}
	return nil, session.HostOffline(name)
}
