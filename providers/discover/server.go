package discover

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/pulse"
	"agentdeck/providers/terminal/tmux"
)

// server watches one tmux server from one goroutine, so its commands never
// overlap and a stopped server holds up no other.
type server struct {
	tmux.Server
	d       *Discovery
	stop    context.CancelFunc
	started chan struct{} // closed after the first round
	dead    atomic.Bool   // nothing listened at the last listing
	wake    chan struct{}

	mu   sync.Mutex // guards todo
	todo chores

	panes  map[string]*pane // the goroutine's own
	order  []string
	turn   int  // where in order the next sweep begins
	failed bool // a problem is on show
}

// depth is how far a survey goes.
type depth int

const (
	// glance lists the panes if they may have come or gone.
	glance depth = iota + 1
	// sweep lists them, looks at those that have written unseen, and scans a few others in turn.
	sweep
	// thorough looks at them all.
	thorough
)

// sweepTurns is how many silent panes a sweep scans, for a new branch or a program that has printed nothing.
const sweepTurns = 3

// chores are what the next round must do.
type chores struct {
	survey depth
	panes  map[string]bool
	visits []func()
}

type pane struct {
	tmux.Pane
	terminal *pulse.Terminal
	agents   []*agent
	seen     time.Time // when it was last scanned and, if it has agents, read
}

// serve starts to watch a server. Its agents last as long as ctx, even if it does not.
func (d *Discovery) serve(ctx context.Context, t tmux.Server) *server {
	own, stop := context.WithCancel(ctx)
	s := &server{Server: t, d: d, stop: stop, started: make(chan struct{}), wake: make(chan struct{}, 1), panes: map[string]*pane{}}
	s.survey(thorough)
	d.group.Go(func() {
		defer d.sink.SetProblem(s.Socket, nil)
		defer s.reconcile(nil)
		started := sync.OnceFunc(func() { close(s.started) })
		defer started()
		for {
			select {
			case <-own.Done():
				return
			case <-s.wake:
				s.round(ctx)
				started()
			}
		}
	})
	return s
}

func (s *server) ask(edit func(*chores)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.todo.panes == nil {
		s.todo.panes = map[string]bool{}
	}
	edit(&s.todo)
	provider.Signal(s.wake)
}

func (s *server) survey(how depth) {
	s.ask(func(c *chores) { c.survey = max(c.survey, how) })
}

func (s *server) stirred(id string) {
	s.ask(func(c *chores) { c.panes[id] = true })
}

func (s *server) round(ctx context.Context) {
	s.mu.Lock()
	todo := s.todo
	s.todo = chores{}
	s.mu.Unlock()
	if todo.survey >= sweep || todo.survey == glance && s.panesMoved() {
		for _, id := range s.list(ctx) {
			todo.panes[id] = true
		}
	}
	for _, visit := range todo.visits {
		visit()
	}
	if todo.survey == sweep {
		s.sweep(ctx, todo.panes)
	}
	var changed []string
	for _, id := range s.order {
		if p := s.panes[id]; todo.survey == thorough || todo.panes[id] {
			now := time.Now()
			if s.scan(ctx, p); len(p.agents) > 0 {
				changed = append(changed, id)
			} else {
				p.seen = now
			}
		}
	}
	s.look(ctx, changed)
}

// sweep adds to due the panes that no event has told of. tmux sees every write, even those that the kernel does not report.
func (s *server) sweep(ctx context.Context, due map[string]bool) {
	for id, p := range s.panes {
		due[id] = due[id] || p.Active >= p.seen.Unix() || p.seen.Unix() > time.Now().Unix() // the clock may have been set back
	}
	for range min(sweepTurns, len(s.order)) {
		s.turn = (s.turn + 1) % len(s.order)
		id := s.order[s.turn]
		due[id] = due[id] || s.scan(ctx, s.panes[id])
	}
}

// panesMoved reports whether the server may have other panes than at the last listing.
// Most new terminals are not its own, and its children tell that for far less than a call.
func (s *server) panesMoved() bool {
	if len(s.order) == 0 {
		return true
	}
	children := proc.Children(s.panes[s.order[0]].Server)
	return len(children) != len(s.order) || slices.ContainsFunc(s.order, func(id string) bool {
		return !slices.Contains(children, s.panes[id].PID)
	})
}

// list brings the panes up to date, and returns those that are new or renamed.
func (s *server) list(ctx context.Context) []string {
	listed, err := s.Panes(ctx)
	s.dead.Store(err != nil && !s.Listening())
	if s.dead.Load() || ctx.Err() != nil {
		err = nil
	}
	s.note(err)
	if err != nil {
		return nil // a failed probe ends nothing
	}
	return s.reconcile(listed)
}

// note shows how a command went. A server that is stopped is asked for everything again, since
// no event will tell of its return or of what was missed. Each try lasts until its deadline.
func (s *server) note(err error) {
	if err != nil || s.failed {
		s.d.sink.SetProblem(s.Socket, err)
	}
	s.failed = err != nil
	if errors.Is(err, tmux.ErrSilent) {
		s.survey(thorough)
	}
}

func (s *server) reconcile(listed []tmux.Pane) (changed []string) {
	old := s.panes
	s.panes, s.order = map[string]*pane{}, nil
	for _, l := range listed {
		if p := old[l.ID]; p != nil && p.PID == l.PID && p.TTY == l.TTY {
			s.panes[l.ID] = p
			delete(old, l.ID)
		}
	}
	// The old go first, since a new pane may have the same terminal.
	for _, p := range old {
		p.terminal.Remove()
		for _, a := range p.agents {
			a.evict(s.Socket, p.ID)
		}
	}
	for _, l := range listed {
		p := s.panes[l.ID]
		if p == nil {
			p = &pane{terminal: s.d.pulse.Add(l.TTY, func() { s.stirred(l.ID) })}
			s.panes[l.ID] = p
		}
		if p.Active = l.Active; p.Pane != l {
			p.Pane, changed = l, append(changed, l.ID)
		}
		s.order = append(s.order, l.ID)
	}
	return changed
}

// scan finds the agents in a pane, and reports whether one is new there.
func (s *server) scan(ctx context.Context, p *pane) (arrived bool) {
	var sightings []sighting
	for _, found := range s.d.catalog().Scan(p.PID) {
		sightings = append(sightings, sighting{Process: found.Process, cli: found.CLI})
	}
	for _, a := range p.agents {
		// A launcher ends before its program arrives, so that the program gets its number.
		if a.replacedBy(sightings) || a.becameShell(sightings) {
			a.end()
		}
	}
	before := p.agents
	p.agents = nil
	for _, g := range sightings {
		a := s.d.admit(ctx, provider.Found{Key: g.Key()}, g, "", berth{s, p.Pane}.put)
		arrived = arrived || !slices.Contains(before, a)
		p.agents = append(p.agents, a)
	}
	// Those that only reports made known, or that have since renamed themselves, stay.
	for _, a := range before {
		if !slices.Contains(p.agents, a) && a.refresh() {
			p.agents = append(p.agents, a)
		}
	}
	if len(p.agents) == 0 {
		p.terminal.Describe(pulse.Scene{})
	}
	return arrived
}

// look reads the given panes in one call, and applies their agents' rules.
func (s *server) look(ctx context.Context, ids []string) {
	now := time.Now() // what a capture shows was there no later than this
	captures, err := s.Capture(ctx, ids...)
	if errors.Is(err, tmux.ErrSilent) {
		s.note(err)
	} else if err != nil && ctx.Err() == nil {
		s.d.log.Warn("cannot read panes", "error", err)
	}
	for id, capture := range captures {
		p := s.panes[id]
		p.seen = now
		front := foreground(p.agents)
		for _, a := range p.agents {
			if a != front {
				a.blind()
			}
		}
		p.terminal.Describe(front.see(capture, now, func() { s.stirred(id) }, p.terminal.Expect))
	}
}

// foreground picks the agent whose screen the pane shows.
func foreground(agents []*agent) *agent {
	return agents[max(0, slices.IndexFunc(agents, (*agent).inForeground))]
}
