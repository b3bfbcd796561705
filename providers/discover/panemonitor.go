package discover

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/core/wake"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/providers/ttywatch"
)

// paneMonitor watches one terminal server from one goroutine, so its calls never
// overlap and a stopped server holds up no other.
type paneMonitor struct {
	d       *Discovery
	kind    string
	server  terminal.Server
	stop    context.CancelFunc
	started chan struct{} // closed after the first round
	dead    atomic.Bool   // nothing listened at the last listing
	wake    wake.Signal

	mu      sync.Mutex // guards pending, ttys and watches
	pending work
	ttys    []string                      // those of the panes
	watches map[string]*ttywatch.Terminal // by the pane's id

	// The rest is the goroutine's own.
	panes      []*pane // in the server's order
	sweepAt    int     // where in panes the last sweep ended
	hasProblem bool
}

// refresh is how far a monitor goes over its panes.
type refresh int

const (
	// listIfChanged lists the panes if they may have come or gone.
	listIfChanged refresh = iota + 1
	// sweep lists them, reads those that have written unnoticed, and scans a few others in turn.
	sweep
	// readAll lists and reads them all.
	readAll
)

// sweepScans is how many silent panes a sweep scans, for a new branch or a program that has printed nothing.
const sweepScans = 3

// work is what the next round must do.
type work struct {
	refresh refresh
	// due has the ids of the panes to scan and read.
	due   map[string]bool
	calls []func()
}

type pane struct {
	terminal.Pane
	watch    *ttywatch.Terminal
	agents   []*agent
	lastRead time.Time // when it was last scanned and, if it has agents, read
	// lastStatus is the last status that was taken.
	lastStatus terminal.Status
}

func newPaneMonitor(d *Discovery, kind string, server terminal.Server) *paneMonitor {
	return &paneMonitor{
		d:       d,
		kind:    kind,
		server:  server,
		started: make(chan struct{}),
		wake:    wake.NewSignal(),
		pending: work{due: map[string]bool{}},
		watches: map[string]*ttywatch.Terminal{},
	}
}

// start begins the watch. The server's agents last as long as ctx, even if the server does not.
func (m *paneMonitor) start(ctx context.Context) {
	own, stop := context.WithCancel(ctx)
	m.stop = stop
	m.request(readAll)
	if notifier, ok := m.server.(terminal.Notifier); ok {
		m.d.group.Go(func() { notifier.NotifyOutput(own, m.wrote) })
	}
	m.d.group.Go(func() {
		defer m.d.sink.SetProblem(m.server.Address(), nil)
		defer m.setPanes(nil)
		started := sync.OnceFunc(func() { close(m.started) })
		defer started()
		for {
			select {
			case <-own.Done():
				return
			case <-m.wake:
				m.round(ctx)
				started()
			}
		}
	})
}

func (m *paneMonitor) addWork(edit func(*work)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit(&m.pending)
	m.wake.Notify()
}

func (m *paneMonitor) takeWork() work {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.pending
	m.pending = work{due: map[string]bool{}}
	return taken
}

func (m *paneMonitor) request(how refresh) {
	m.addWork(func(w *work) { w.refresh = max(w.refresh, how) })
}

func (m *paneMonitor) requestRead(id string) {
	m.addWork(func(w *work) { w.due[id] = true })
}

// call runs f on the monitor's goroutine, once its panes are listed afresh.
func (m *paneMonitor) call(f func()) {
	m.addWork(func(w *work) {
		w.refresh = max(w.refresh, listIfChanged)
		w.calls = append(w.calls, f)
	})
}

// wrote takes the server's own word of a pane's output.
func (m *paneMonitor) wrote(id string) {
	m.mu.Lock()
	watch := m.watches[id]
	m.mu.Unlock()
	if watch != nil {
		watch.Wrote()
	}
}

func (m *paneMonitor) round(ctx context.Context) {
	w := m.takeWork()
	mustList := w.refresh >= sweep || w.refresh == listIfChanged && m.panesMayHaveChanged()
	if mustList {
		for _, id := range m.list(ctx) {
			w.due[id] = true
		}
	}
	for _, call := range w.calls {
		call()
	}
	if w.refresh == sweep {
		m.sweep(ctx, w.due)
	}
	var scanned []*pane
	for _, p := range m.panes {
		if w.refresh != readAll && !w.due[p.ID] {
			continue
		}
		onlyOutput := w.refresh == 0
		refreshed := false
		if onlyOutput {
			refreshed = m.refreshSoleAgent(p)
		}
		if !refreshed {
			m.scan(ctx, p)
		}
		scanned = append(scanned, p)
	}
	m.read(ctx, scanned...)
}

// sweep adds to due the panes that no event has told of. A server sees every write, even those that the kernel does not report.
func (m *paneMonitor) sweep(ctx context.Context, due map[string]bool) {
	for _, p := range m.panes {
		clockSetBack := p.lastRead.Unix() > time.Now().Unix()
		if p.Active >= p.lastRead.Unix() || clockSetBack {
			due[p.ID] = true
		}
	}
	for range min(sweepScans, len(m.panes)) {
		m.sweepAt = (m.sweepAt + 1) % len(m.panes)
		p := m.panes[m.sweepAt]
		if !due[p.ID] {
			due[p.ID] = m.scan(ctx, p)
		}
	}
}

// panesMayHaveChanged reports whether the server may have other panes than at the last listing.
// Most new terminals are not its own, and its children tell that for far less than a call.
func (m *paneMonitor) panesMayHaveChanged() bool {
	if len(m.panes) == 0 || m.panes[0].ServerPID == 0 {
		return true
	}
	children := proc.Children(m.panes[0].ServerPID)
	lost := func(p *pane) bool { return !slices.Contains(children, p.PID) }
	return len(children) != len(m.panes) || slices.ContainsFunc(m.panes, lost)
}

// list brings the panes up to date, and returns the ids of those that are new or renamed.
func (m *paneMonitor) list(ctx context.Context) []string {
	listed, err := m.server.Panes(ctx)
	m.dead.Store(err != nil && !m.server.Listening())
	if m.dead.Load() || ctx.Err() != nil {
		err = nil
	}
	m.showResult(err)
	if err != nil {
		return nil // a failed listing ends nothing
	}
	return m.setPanes(listed)
}

// showResult shows how a call went. A server that is stopped is asked for everything again, since
// no event will tell of its return or of what was missed. Each try lasts until its deadline.
func (m *paneMonitor) showResult(err error) {
	if err != nil || m.hasProblem {
		m.d.sink.SetProblem(m.server.Address(), err)
	}
	m.hasProblem = err != nil
	if errors.Is(err, terminal.ErrSilent) {
		m.request(readAll)
	}
}

// setPanes takes a listing, and returns the ids of the panes that are new or renamed.
func (m *paneMonitor) setPanes(listed []terminal.Pane) (changed []string) {
	kept := map[string]*pane{}
	for _, p := range m.panes { // the old go first, since a new pane may have the same terminal
		same := func(l terminal.Pane) bool { return l.ID == p.ID && l.PID == p.PID && l.TTY == p.TTY }
		if slices.ContainsFunc(listed, same) {
			kept[p.ID] = p
		} else {
			m.closePane(p)
		}
	}
	m.panes = nil
	var ttys []string
	for _, l := range listed {
		p := kept[l.ID]
		if p == nil {
			p = m.openPane(l)
		}
		p.Active = l.Active
		if p.Pane != l {
			p.Pane = l
			changed = append(changed, l.ID)
		}
		m.panes = append(m.panes, p)
		ttys = append(ttys, l.TTY)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ttys = ttys
	return changed
}

func (m *paneMonitor) openPane(l terminal.Pane) *pane {
	notify := func() { m.requestRead(l.ID) }
	if _, ok := m.server.(terminal.Notifier); !ok {
		return &pane{watch: m.d.ttys.Add(l.TTY, notify)}
	}
	watch := m.d.ttys.AddReported(notify)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watches[l.ID] = watch
	return &pane{watch: watch}
}

func (m *paneMonitor) closePane(p *pane) {
	p.watch.Remove()
	for _, a := range p.agents {
		a.leave(m.locationOf(p))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.watches, p.ID)
}

// findPane returns the first pane that fits, or nil.
func (m *paneMonitor) findPane(fits func(*pane) bool) *pane {
	i := slices.IndexFunc(m.panes, fits)
	if i < 0 {
		return nil
	}
	return m.panes[i]
}
