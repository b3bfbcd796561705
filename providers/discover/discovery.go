// Package discover finds the agents on this machine and gathers the evidence
// for their states. Each CLI's own knowledge is in a package of its own.
package discover

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/caller"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/pulse"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal/tmux"
)

const (
	// sweepEvery is the safety net under events.
	sweepEvery = 30 * time.Second
	// A pane's process follows its terminal: mostly by forkSoon, and on a loaded machine by forkLater.
	forkSoon  = 20 * time.Millisecond
	forkLater = time.Second
)

// backlog is how many reports may wait their turn.
const backlog = 256

// Options say where to look.
type Options struct {
	Catalog *catalog.Catalog
	// Home is the user's home folder.
	Home string
	// TmuxDir holds tmux's own folder of sockets, and Sockets are further ones.
	TmuxDir string
	Sockets []string
	// Homes are each CLI's further folders, by its name.
	Homes map[string][]string
	// Heard, if not nil, is told whenever the integration in a CLI's home speaks.
	Heard func(provider, home string)
}

// Sink takes what discovery finds.
type Sink interface {
	Post(session.Update)
	SetProblem(part string, err error)
	Annotate(func(*session.Snapshot))
}

// Discovery watches the user's tmux servers and each CLI's homes.
type Discovery struct {
	// Spool is the folder in which reports wait that were not taken in time. It must be set before Run.
	Spool string
	// Foreground, if it is set before Run, is told which agents hold their terminals.
	Foreground *caller.ForegroundLog
	// Conversations, if it is set before Run, holds what each process showed when AgentDeck last ran.
	Conversations map[session.Key]string

	sink     Sink
	log      *slog.Logger
	options  atomic.Pointer[Options]
	reconfig chan struct{}
	ready    chan struct{}
	errands  chan func(context.Context)

	files  *tail.Watcher
	pulse  *pulse.Monitor // set by Run
	noTmux bool           // Run's alone
	group  sync.WaitGroup

	mu      sync.Mutex // guards the maps
	agents  map[session.Key]*agent
	servers map[string]*server
	finders map[home]bool
}

// New returns a discovery that must be configured before it is run.
func New(files *tail.Watcher, sink Sink, log *slog.Logger) *Discovery {
	return &Discovery{
		files: files, sink: sink, log: log, reconfig: make(chan struct{}, 1), ready: make(chan struct{}),
		agents: map[session.Key]*agent{}, servers: map[string]*server{}, finders: map[home]bool{},
		errands: make(chan func(context.Context), backlog),
	}
}

// Configure replaces the options.
func (d *Discovery) Configure(o Options) {
	d.options.Store(&o)
	provider.Signal(d.reconfig)
}

func (d *Discovery) catalog() *catalog.Catalog { return d.options.Load().Catalog }

// Ready is closed once the panes that were already there have been looked at.
func (d *Discovery) Ready() <-chan struct{} { return d.ready }

// Run watches until ctx ends.
func (d *Discovery) Run(ctx context.Context) {
	defer d.group.Wait()
	d.pulse = pulse.New(ctx)
	patience := time.After(time.Second) // a stopped server must not hold up the rest
	for _, s := range d.survey(ctx, thorough) {
		select {
		case <-s.started:
		case <-patience:
			patience = time.After(0)
		}
	}
	d.searchHomes(ctx)
	for len(d.errands) > 0 {
		(<-d.errands)(ctx)
	}
	d.saveForeground() // with the end of those that went while no coordinator ran
	d.watchSpool(ctx)
	d.hearSpooled(ctx)
	close(d.ready)

	sweeps := time.NewTicker(sweepEvery)
	defer sweeps.Stop()
	var soon, later <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.pulse.Changed: // each new pane, and so each new server, makes a terminal
			if soon == nil {
				soon = time.After(forkSoon)
			}
		case <-soon:
			soon, later = nil, time.After(forkLater)
			d.survey(ctx, glance)
		case <-later:
			d.survey(ctx, glance)
		case errand := <-d.errands:
			errand(ctx)
		case <-sweeps.C:
			d.survey(ctx, sweep)
			d.refreshPaneless()
		case <-d.reconfig:
			d.survey(ctx, thorough)
			d.searchHomes(ctx)
		}
	}
}

// errand has Run's goroutine call f. In a flood it reports false instead, since no hook may be held up.
func (d *Discovery) errand(f func(context.Context)) bool {
	select {
	case d.errands <- f:
		return true
	default:
		return false
	}
}

// await has Run's goroutine call f, and returns when it has, or ctx has ended.
func (d *Discovery) await(ctx context.Context, f func(context.Context)) {
	done := make(chan struct{})
	errand := func(ctx context.Context) {
		defer close(done)
		f(ctx)
	}
	select {
	case d.errands <- errand:
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// refreshPaneless notices what no pane's output tells of, such as Ctrl-Z in a plain terminal.
func (d *Discovery) refreshPaneless() {
	d.mu.Lock()
	agents := slices.Collect(maps.Values(d.agents))
	d.mu.Unlock()
	for _, a := range agents {
		if !a.inPane() {
			a.refresh()
		}
	}
}

// survey has every server go over its panes. It returns the servers that are new.
func (d *Discovery) survey(ctx context.Context, how depth) (added []*server) {
	program, err := tmux.Program()
	if missing := err != nil; missing != d.noTmux {
		d.noTmux = missing
		d.sink.Annotate(func(s *session.Snapshot) { s.NoTmux = missing })
	}
	if err != nil {
		return nil
	}
	o := d.options.Load()
	wanted := map[string]bool{}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, socket := range tmux.Sockets(o.TmuxDir, o.Sockets) {
		wanted[socket] = true
		if t := (tmux.Server{Program: program, Socket: socket}); d.servers[socket] == nil && t.Listening() {
			d.servers[socket] = d.serve(ctx, t)
			added = append(added, d.servers[socket])
		}
	}
	for socket, s := range d.servers {
		if wanted[socket] && (!s.dead.Load() || s.Listening()) {
			s.survey(how)
		} else {
			s.stop()
			delete(d.servers, socket)
		}
	}
	return added
}
