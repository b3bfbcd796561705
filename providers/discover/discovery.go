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
	"agentdeck/core/wake"
	"agentdeck/providers/caller"
	"agentdeck/providers/catalog"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal"
	"agentdeck/providers/ttywatch"
)

const (
	// sweepEvery is the safety net under events.
	sweepEvery = 30 * time.Second
	// A pane's process follows its terminal: mostly by forkSoon, and on a loaded machine by forkLater.
	forkSoon  = 20 * time.Millisecond
	forkLater = time.Second
	// backlog is how many reports may wait their turn.
	backlog = 256
)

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

// Discovery watches the user's terminals and each CLI's homes. Its exported fields must be set before Run.
type Discovery struct {
	// Terminals are the kinds of terminal to watch. At first that is the system's multiplexer alone.
	Terminals terminal.Kinds
	// SearchProcesses has agents looked for among the processes on the user's other terminals.
	SearchProcesses bool
	// Spool is the folder in which reports wait that were not taken in time.
	Spool string
	// Foreground, if not nil, is told which agents hold their terminals.
	Foreground *caller.ForegroundLog
	// Conversations holds what each process showed when AgentDeck last ran.
	Conversations map[session.Key]string

	sink         Sink
	log          *slog.Logger
	files        *tail.Watcher
	options      atomic.Pointer[Options]
	reconfigured wake.Signal
	ready        chan struct{}
	calls        chan func(context.Context) // for Run's goroutine to make
	group        sync.WaitGroup

	ttys   *ttywatch.Monitor // set by Run
	search *processSearch    // set by Run, unless it is off
	noTmux bool              // Run's alone

	mu       sync.Mutex // guards the maps
	agents   map[session.Key]*agent
	monitors map[serverID]*paneMonitor
	finders  map[home]*finder
}

// New returns a discovery that must be configured before it is run.
func New(files *tail.Watcher, sink Sink, log *slog.Logger) *Discovery {
	return &Discovery{
		Terminals:    multiplexer.Kinds(),
		sink:         sink,
		log:          log,
		files:        files,
		reconfigured: wake.NewSignal(),
		ready:        make(chan struct{}),
		calls:        make(chan func(context.Context), backlog),
		agents:       map[session.Key]*agent{},
		monitors:     map[serverID]*paneMonitor{},
		finders:      map[home]*finder{},
	}
}

// Configure replaces the options.
func (d *Discovery) Configure(o Options) {
	d.options.Store(&o)
	d.reconfigured.Notify()
}

func (d *Discovery) catalog() *catalog.Catalog { return d.options.Load().Catalog }

// Ready is closed once the panes that were already there have been read.
func (d *Discovery) Ready() <-chan struct{} { return d.ready }

// Run watches until ctx ends.
func (d *Discovery) Run(ctx context.Context) {
	defer d.group.Wait()
	d.ttys = ttywatch.New(ctx)
	announced := d.watchAnnouncements(ctx)
	d.findExisting(ctx)
	close(d.ready)

	sweeps := time.NewTicker(sweepEvery)
	defer sweeps.Stop()
	var soon, later <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.ttys.Changed: // each new pane, and so each new server, makes a terminal
			if soon == nil {
				soon = time.After(forkSoon)
			}
		case <-soon:
			soon = nil
			later = time.After(forkLater)
			d.refreshServers(ctx, listIfChanged)
		case <-later:
			d.refreshServers(ctx, listIfChanged)
		case <-announced:
			d.refreshServers(ctx, listIfChanged)
		case call := <-d.calls:
			call(ctx)
		case <-sweeps.C:
			d.refreshServers(ctx, sweep)
			d.search.request(sweep)
			d.refreshScreenless()
			d.stopUnusedFinders(time.Now())
		case <-d.reconfigured:
			d.refreshServers(ctx, readAll)
			d.startFinders(ctx)
			d.search.request(readAll)
		}
	}
}

// findExisting finds the agents that ran before AgentDeck did, and takes the reports that waited for it.
func (d *Discovery) findExisting(ctx context.Context) {
	firstRound, cancel := context.WithTimeout(ctx, time.Second) // a stopped server must not hold up the rest
	defer cancel()
	for _, m := range d.refreshServers(ctx, readAll) {
		select {
		case <-m.started:
		case <-firstRound.Done():
		}
	}
	d.startFinders(ctx)
	d.startSearch(ctx)
	for len(d.calls) > 0 {
		call := <-d.calls
		call(ctx)
	}
	d.saveForeground() // with the end of those that went while no coordinator ran
	d.watchSpool(ctx)
	d.takeSpooled(ctx)
}

// enqueue has Run's goroutine call f. In a flood it reports false instead, since no hook may be held up.
func (d *Discovery) enqueue(f func(context.Context)) bool {
	select {
	case d.calls <- f:
		return true
	default:
		return false
	}
}

// callAndWait has Run's goroutine call f, and returns when it has, or ctx has ended.
func (d *Discovery) callAndWait(ctx context.Context, f func(context.Context)) {
	done := make(chan struct{})
	call := func(ctx context.Context) {
		defer close(done)
		f(ctx)
	}
	select {
	case d.calls <- call:
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (d *Discovery) agent(key session.Key) *agent {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.agents[key]
}

func (d *Discovery) allAgents() []*agent {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.agents))
}

// refreshScreenless notices what no pane's output tells of, such as Ctrl-Z in a plain terminal.
func (d *Discovery) refreshScreenless() {
	for _, a := range d.allAgents() {
		if !a.hasScreen() {
			a.refresh()
		}
	}
}

func (d *Discovery) saveForeground() {
	if err := d.Foreground.Save(); err != nil { // the next change tries again
		d.log.Warn("cannot save which agents hold terminals", "error", err)
	}
}
