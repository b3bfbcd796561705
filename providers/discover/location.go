package discover

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

// serverTimeout is how long a stopped server may hold up a report.
const serverTimeout = 2 * time.Second

// location is a pane as its server last listed it. An agent has several where one terminal runs in another.
type location struct {
	monitor *paneMonitor
	terminal.Pane
}

func (m *paneMonitor) locationOf(p *pane) location { return location{monitor: m, Pane: p.Pane} }

func (l location) samePane(other location) bool {
	return l.monitor == other.monitor && l.ID == other.ID
}

func (l location) ref() session.TerminalRef {
	server := l.monitor.server
	_, takesKeys := server.(terminal.Sender)
	return session.TerminalRef{Kind: l.monitor.kind, Server: server.Address(), Pane: l.ID, TakesKeys: takesKeys}
}

func (l location) inMultiplexer() bool {
	_, ok := l.monitor.server.(terminal.Multiplexer)
	return ok
}

// sortInnermostFirst orders the panes that hold pid by how near to it they begin.
// Of two that begin with the same process, the multiplexer's holds the other.
func sortInnermostFirst(locations []location, pid int) {
	if len(locations) < 2 {
		return
	}
	chain := proc.Lineage(pid)
	distance := func(l location) int {
		steps := slices.IndexFunc(chain, func(p proc.Process) bool { return p.PID == l.PID })
		if steps < 0 {
			steps = len(chain)
		}
		if l.inMultiplexer() {
			return 2*steps + 1
		}
		return 2 * steps
	}
	slices.SortStableFunc(locations, func(a, b location) int { return distance(a) - distance(b) })
}

// setLocations writes an agent's panes, innermost first, into its place. Its screen
// is read in the innermost, and its window is that of the multiplexer, if it is in one.
func setLocations(place *session.Place, locations []location) {
	place.Terminal = session.TerminalRef{}
	place.TmuxSocket = ""
	place.Pane = ""
	if len(locations) > 0 {
		place.Terminal = locations[0].ref()
	}
	i := slices.IndexFunc(locations, location.inMultiplexer)
	if i < 0 {
		return
	}
	place.TmuxSocket = locations[i].monitor.server.Address()
	place.Pane = locations[i].ID
	place.Window = locations[i].Window
	if place.Window == place.Provider { // tmux named it after the command
		place.Window = ""
	}
}

// locate has each server scan and read the pane that the chain descends from, and returns those panes.
func (d *Discovery) locate(ctx context.Context, chain lineage.Chain) []location {
	d.refreshServers(ctx, listIfChanged)
	monitors := d.allMonitors()
	answers := make(chan []location, len(monitors))
	for _, m := range monitors {
		m.call(func() { answers <- m.locate(ctx, chain) })
	}
	var found []location
	timeout := time.After(serverTimeout)
	for range monitors {
		select {
		case answer := <-answers:
			found = append(found, answer...)
		case <-timeout:
			return found
		}
		if slices.ContainsFunc(found, location.inMultiplexer) {
			timeout = time.After(innerServerTimeout)
		}
	}
	return found
}

// innerServerTimeout is how long the other servers may take once a multiplexer has the pane. One further in may hold the agent too.
const innerServerTimeout = 20 * time.Millisecond

func (m *paneMonitor) locate(ctx context.Context, chain lineage.Chain) []location {
	p := m.findPane(func(p *pane) bool { return chain.Has(p.PID) })
	if p == nil {
		return nil
	}
	arrived := m.scan(ctx, p)
	if arrived {
		m.read(ctx, p)
	}
	return []location{m.locationOf(p)}
}

// findPanes gives an agent that no scan would know the panes that it is in, if any.
func (d *Discovery) findPanes(ctx context.Context, a *agent) {
	if !a.detached && !a.hasScreen() {
		a.joinPanes(d.locate(ctx, lineage.Read(a.PID)))
	}
}

// joinPanes has each pane's monitor watch an agent there that its scan did not find.
func (a *agent) joinPanes(locations []location) {
	for _, l := range locations {
		l.monitor.call(func() { l.monitor.adopt(a, l) })
	}
}

func (m *paneMonitor) adopt(a *agent, l location) {
	p := m.findPane(func(p *pane) bool { return p.ID == l.ID })
	if p == nil {
		a.leave(l)
		return
	}
	if slices.Contains(p.agents, a) {
		return
	}
	a.refresh(m.locationOf(p))
	p.agents = append(p.agents, a)
	m.requestRead(p.ID)
}
