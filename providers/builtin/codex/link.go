package codex

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// daemonLink keeps the one connection to a home's daemon, for all who follow it.
type daemonLink struct {
	home  home
	rules *rules.Set
	stop  context.CancelFunc
	done  chan struct{}
	// recheck asks which terminal shows each thread, which no notification tells.
	recheck wake.Signal

	mu        sync.Mutex // guards the rest
	view      view
	followers map[wake.Signal]bool
	resumers  []*resumer
}

// view is the daemon at one moment. It is shared, so nobody may change it.
type view struct {
	// ready is set once the daemon has been asked, or found missing.
	ready   bool
	daemon  session.Key
	threads map[string]thread
	// failure is set once the link has panicked. Its followers must then leave, so that a new one is made.
	failure error
}

// follow signals changed whenever the link's view does, until leave is called.
func (c *codex) follow(h home, files *tail.Watcher) (l *daemonLink, changed <-chan struct{}, leave func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l = c.links[h]
	if l == nil {
		ctx, stop := context.WithCancel(context.Background())
		l = &daemonLink{
			home:      h,
			rules:     c.rules,
			stop:      stop,
			done:      make(chan struct{}),
			recheck:   wake.NewSignal(),
			followers: map[wake.Signal]bool{},
		}
		c.links[h] = l
		go l.run(ctx, files)
	}
	ch := wake.NewSignal()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.followers[ch] = true
	return l, ch, func() { c.leave(l, ch) }
}

func (c *codex) leave(l *daemonLink, ch wake.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l.mu.Lock()
	delete(l.followers, ch)
	last := len(l.followers) == 0
	l.mu.Unlock()
	if last {
		delete(c.links, l.home)
		l.stop()
		<-l.done
	}
}

func (l *daemonLink) current() view {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.view
}

func (l *daemonLink) publish(daemon session.Key, threads map[string]thread) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.view.ready && l.view.daemon == daemon && maps.Equal(l.view.threads, threads) {
		return
	}
	l.announce(view{ready: true, daemon: daemon, threads: threads})
}

// announce replaces the view. It needs the lock.
func (l *daemonLink) announce(v view) {
	l.view = v
	for ch := range l.followers {
		ch.Notify()
	}
}

// A daemon makes its files a moment before it listens, so a few quick retries follow each new one, and each lasting connection.
const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 2 * time.Second
)

func (l *daemonLink) run(ctx context.Context, files *tail.Watcher) {
	defer close(l.done)
	err := provider.Recover(func() error {
		l.stayConnected(ctx, files)
		return nil
	})
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.announce(view{failure: err})
	}
}

func (l *daemonLink) stayConnected(ctx context.Context, files *tail.Watcher) {
	sub := files.Subscribe()
	defer sub.Close()
	var tried session.Key
	retries := wake.NewBackoff(firstRetry, 2*lastRetry) // a wait over lastRetry ends the retries
	for ctx.Err() == nil {
		var retry <-chan time.Time
		if daemon, err := l.home.daemon(l.rules); err == nil {
			began := time.Now()
			answered := l.serve(ctx, daemon.Key())
			lasted := answered && time.Since(began) > lastRetry
			if daemon.Key() != tried || lasted {
				tried = daemon.Key()
				retries.Reset()
			}
			delay := retries.Next()
			if answered && delay <= lastRetry {
				continue // if the next connection succeeds, nobody need know of the break
			}
			if delay <= lastRetry {
				retry = time.After(delay)
			}
		}
		l.disconnected()
		sub.Watch(l.home.socket(), l.home.pidFile(), l.home.locks())
		select {
		case <-ctx.Done():
		case <-retry:
		case <-sub.C:
		}
	}
}

// disconnected keeps who owns each thread, so that its rollout can still speak for it.
func (l *daemonLink) disconnected() {
	v := l.current()
	next := unreported
	_, err := proc.Again(v.daemon)
	if errors.Is(err, proc.ErrGone) {
		next = lost
	}
	threads := map[string]thread{}
	for id, t := range v.threads {
		if t.status != lost {
			t.status = next
		}
		threads[id] = t
	}
	l.publish(v.daemon, threads)
}
