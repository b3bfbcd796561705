package discover

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/samefile"
	"agentdeck/providers/ttywatch"
)

const (
	// searchDelay is how long after a terminal's output its processes are walked. One search serves all that happened meanwhile.
	searchDelay = 700 * time.Millisecond
	// maxMisses is how often, between two sweeps, all processes are read for a terminal that none of them has.
	maxMisses = 3
)

// processSearch finds the agents on the user's terminals that are no panes. It has a goroutine of its own.
type processSearch struct {
	d        *Discovery
	activity *ttywatch.Activity
	// restart has the next search cover every terminal, and swept has it try again those with no process.
	restart, swept atomic.Bool

	terminals map[string]*plainTerminal // by path
}

// plainTerminal is one whose screen cannot be read.
type plainTerminal struct {
	// leader is its first process, from which the others descend.
	leader session.Key
	misses int
	agents []*agent
}

// startSearch searches every terminal, and from then on each that is new or writes.
func (d *Discovery) startSearch(ctx context.Context) {
	if !d.SearchProcesses {
		return
	}
	s := &processSearch{d: d, activity: ttywatch.NewActivity(ctx), terminals: map[string]*plainTerminal{}}
	d.search = s
	s.searchActive(ctx)
	d.group.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-s.activity.Changed:
			}
			if err := wake.Sleep(ctx, searchDelay); err != nil {
				return
			}
			select {
			case <-s.activity.Changed: // this search serves that too
			default:
			}
			s.searchActive(ctx)
		}
	})
}

// request asks for a search: after a sweep, or of every terminal. It does nothing to a search that is off.
func (s *processSearch) request(how refresh) {
	if s == nil {
		return
	}
	s.swept.Store(true)
	if how == readAll {
		s.restart.Store(true)
	}
	s.activity.Changed.Notify()
}

func (s *processSearch) searchActive(ctx context.Context) {
	panes := s.d.paneTTYs()
	ttys, known := s.activity.Take(panes)
	if s.swept.Swap(false) {
		maps.DeleteFunc(s.terminals, func(_ string, t *plainTerminal) bool { return !proc.Alive(t.leader) })
	}
	if s.restart.Swap(false) || !known {
		s.searchAll(ctx, panes)
		return
	}
	s.findLeaders(ttys)
	for _, tty := range ttys {
		s.scan(ctx, s.terminals[tty], true)
	}
}

func (s *processSearch) searchAll(ctx context.Context, panes map[string]bool) {
	for tty, leader := range proc.TerminalLeaders(nil) {
		if !panes[tty] {
			t := s.terminal(tty)
			t.leader = leader.Key()
			s.scan(ctx, t, false)
		}
	}
}

func (s *processSearch) terminal(tty string) *plainTerminal {
	if s.terminals[tty] == nil {
		s.terminals[tty] = new(plainTerminal)
	}
	return s.terminals[tty]
}

// findLeaders looks, in one pass over the processes, for the leaders of those terminals that have no live one.
func (s *processSearch) findLeaders(ttys []string) {
	var sought []string
	for _, tty := range ttys {
		t := s.terminal(tty)
		if t.misses < maxMisses && !proc.Alive(t.leader) {
			sought = append(sought, tty)
		}
	}
	if sought == nil {
		return
	}
	leaders := proc.TerminalLeaders(sought)
	for _, tty := range sought {
		if leader, ok := leaders[tty]; ok {
			s.terminals[tty] = &plainTerminal{leader: leader.Key()}
		} else {
			s.terminals[tty].misses++
		}
	}
}

// scan finds a terminal's agents. wrote is set if the terminal is known to have had output.
func (s *processSearch) scan(ctx context.Context, t *plainTerminal, wrote bool) {
	if !proc.Alive(t.leader) {
		return
	}
	found := s.d.catalog().Scan(t.leader.PID)
	endReplaced(t.agents, found)
	t.agents = nil
	for _, f := range found {
		if s.d.agent(f.Key()) == nil && !s.isSession(f) {
			continue
		}
		a := s.d.admit(ctx, candidate{Process: f.Process, cli: f.CLI})
		t.agents = append(t.agents, a)
		if wrote {
			a.noteOutput(time.Now())
		}
	}
}

// isSession reports whether a process whose command line is a CLI's is the user's own, in use by a person, and nobody's helper.
func (s *processSearch) isSession(f catalog.Process) bool {
	if f.TTY == "" || !proc.IsOwn(f.PID) || !s.d.usesOurHome(f) {
		return false
	}
	// A built-in CLI asks for each key when a person uses it, and not in a one-off run such as with -p.
	builtin := !f.CLI.RulesOnly() && marker.Label(f.PID) == ""
	oneOff := !f.Stopped && (!f.Foreground || proc.ReadsLines(f.TTY))
	if builtin && oneOff {
		return false
	}
	chain := s.d.catalog().Lineage(f.PID)
	return len(chain.CLIs()) <= 1 && !chain.InTask() && s.d.owner(f.Parent) == nil
}

// usesOurHome reports whether a process provably keeps its files in one of the folders that we watch for its CLI.
func (d *Discovery) usesOurHome(f catalog.Process) bool {
	home := provider.HomeOf(f.PID, f.CLI.Set, "") // which is no whole path if its variables say nothing
	isHome := func(ours string) bool { return ours == home || samefile.Paths(ours, home) }
	return filepath.IsAbs(home) && slices.ContainsFunc(d.options.Load().homes(f.CLI.Name), isHome)
}

// paneTTYs returns the terminals that a pane's monitor scans.
func (d *Discovery) paneTTYs() map[string]bool {
	ttys := map[string]bool{}
	for _, m := range d.allMonitors() {
		m.mu.Lock()
		for _, tty := range m.ttys {
			ttys[tty] = true
		}
		m.mu.Unlock()
	}
	return ttys
}
