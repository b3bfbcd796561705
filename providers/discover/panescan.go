package discover

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentdeck/providers/catalog"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/providers/ttywatch"
)

// scan finds the agents in a pane, and reports whether one is new there.
func (m *paneMonitor) scan(ctx context.Context, p *pane) (arrived bool) {
	now := time.Now()
	found := m.d.catalog().Scan(p.PID)
	endReplaced(p.agents, found)
	before := p.agents
	p.agents = nil
	for _, f := range found {
		a := m.d.admit(ctx, candidate{Process: f.Process, cli: f.CLI, locations: []location{m.locationOf(p)}})
		arrived = arrived || !slices.Contains(before, a)
		p.agents = append(p.agents, a)
	}
	// Those that only reports made known, or that have since renamed themselves, stay.
	for _, a := range before {
		if slices.Contains(p.agents, a) {
			continue
		}
		alive := a.refresh()
		if alive {
			p.agents = append(p.agents, a)
		}
	}
	if len(m.shownAgents(p)) == 0 {
		p.lastRead = now
		p.watch.Describe(ttywatch.Content{})
	}
	return arrived
}

// refreshSoleAgent is a cheaper [paneMonitor.scan] for the usual pane, which one CLI's own program holds: nothing
// else can start there meanwhile. It reports whether the pane is such a one.
func (m *paneMonitor) refreshSoleAgent(p *pane) bool {
	if len(p.agents) != 1 {
		return false
	}
	a := p.agents[0]
	if a.script || a.selfReported || m.d.agent(a.Key) != a {
		return false
	}
	process, err := proc.Again(a.Key)
	holdsPane := err == nil && process.Foreground && !process.Stopped && process.TTY == p.TTY
	if holdsPane {
		a.update(process, m.locationOf(p))
	}
	return holdsPane
}

// shownAgents returns the agents whose screens are read in the pane. Any others in it have a pane further in.
func (m *paneMonitor) shownAgents(p *pane) []*agent {
	here := m.locationOf(p).ref()
	return slices.DeleteFunc(slices.Clone(p.agents), func(a *agent) bool { return a.terminal() != here })
}

// frontAgent returns the agent whose screen the pane shows, or nil if it has none.
func (m *paneMonitor) frontAgent(p *pane) *agent {
	agents := m.shownAgents(p)
	if len(agents) == 0 {
		return nil
	}
	return agents[max(0, slices.IndexFunc(agents, (*agent).inForeground))]
}

// read captures in one call those of the panes that show an agent, and applies its rules.
func (m *paneMonitor) read(ctx context.Context, panes ...*pane) {
	var ids []string
	for _, p := range panes {
		if p.HasStatus || len(m.shownAgents(p)) > 0 {
			ids = append(ids, p.ID)
		}
	}
	if len(ids) == 0 {
		return
	}
	now := time.Now() // what a capture shows was there no later than this
	captures, err := m.server.Capture(ctx, ids...)
	if errors.Is(err, terminal.ErrSilent) {
		m.showResult(err)
	} else if err != nil && ctx.Err() == nil {
		m.d.log.Warn("cannot read panes", "error", err)
	}
	for _, p := range panes {
		if capture, ok := captures[p.ID]; ok {
			m.takeStatus(ctx, p, capture.Status)
			m.apply(p, capture, now)
		}
	}
}

// apply gives a capture to the agent in the pane's foreground.
func (m *paneMonitor) apply(p *pane, capture terminal.Capture, now time.Time) {
	p.lastRead = now
	front := m.frontAgent(p)
	if front == nil {
		return
	}
	for _, a := range m.shownAgents(p) {
		if a != front {
			a.forgetScreen()
		}
	}
	id := p.ID
	readAgain := func() { m.requestRead(id) }
	p.watch.Describe(front.readScreen(capture, now, readAgain, p.watch.Expect))
}

// endReplaced ends the agents that a scan of their terminal shows to be none any more.
// A launcher ends before its program arrives, so that the program gets its number.
func endReplaced(agents []*agent, found []catalog.Process) {
	for _, a := range agents {
		if a.replacedBy(found) || a.becameShell(found) {
			a.end()
		}
	}
}

// replacedBy reports whether the agent is only the launcher of one of the processes.
func (a *agent) replacedBy(found []catalog.Process) bool {
	isAgent := func(p proc.Process) bool { return p.Key() == a.Key }
	return slices.ContainsFunc(found, func(f catalog.Process) bool {
		return !isAgent(f.Process) && slices.ContainsFunc(proc.Lineage(f.PID), isAgent)
	})
}

// becameShell reports whether a script that was an agent has handed its process to the person's shell.
func (a *agent) becameShell(found []catalog.Process) bool {
	stillFound := slices.ContainsFunc(found, func(f catalog.Process) bool { return f.Key() == a.Key })
	return !stillFound && !a.selfReported && cmdline.IsInteractiveShell(proc.Args(a.PID))
}
