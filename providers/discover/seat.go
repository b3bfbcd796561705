package discover

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal/tmux"
)

// Recall lists again a live session of an earlier run, with its last one-off
// report: a script that waits will not say so twice.
func (d *Discovery) Recall(key session.Key, name string, said session.Claim) {
	d.errand(func(ctx context.Context) { d.recall(ctx, key, name, said) })
}

func (d *Discovery) recall(ctx context.Context, key session.Key, name string, said session.Claim) {
	p, err := proc.Again(key)
	k := d.catalog().Named(name)
	// What needs no report may have happened meanwhile, so a CLI whose screen can tell is left to that.
	if err != nil || len(k.Screen)+len(k.Title) > 0 && k.Process.Match(proc.Args(p.PID)) != rules.NoMatch {
		return
	}
	g := sighting{Process: p, cli: k, volunteer: true}
	a := d.admit(ctx, provider.Found{Key: key}, g, "", nil)
	said.Why = byReport + ", before AgentDeck restarted"
	a.post(session.Update{Claims: []session.Claim{said}})
	d.findPane(ctx, a, g)
}

// findPane gives an agent that no scan would know the pane that it is in, if any.
func (d *Discovery) findPane(ctx context.Context, a *agent, g sighting) {
	if !a.detached && !a.inPane() {
		d.paneOf(ctx, d.catalog().Lineage(g.PID)).seat(a, g)
	}
}

// berth is a pane as its server last listed it. The zero value is no pane.
type berth struct {
	server *server
	tmux.Pane
}

// paneOf has each server look at the pane that the lineage descends from, and returns that.
func (d *Discovery) paneOf(ctx context.Context, line lineage.Chain) berth {
	d.survey(ctx, glance)
	d.mu.Lock()
	berths := make(chan berth, len(d.servers))
	for _, s := range d.servers {
		s.visit(func() {
			i := slices.IndexFunc(s.order, func(id string) bool { return line.Has(s.panes[id].PID) })
			if i < 0 {
				berths <- berth{}
				return
			}
			p := s.panes[s.order[i]]
			if s.scan(ctx, p) {
				s.look(ctx, []string{p.ID})
			}
			berths <- berth{s, p.Pane}
		})
	}
	d.mu.Unlock()
	patience := time.After(serverPatience)
	for range cap(berths) {
		select {
		case b := <-berths:
			if b.server != nil {
				return b
			}
		case <-patience:
			return berth{}
		}
	}
	return berth{}
}

// serverPatience is how long a stopped tmux server may hold up a report.
const serverPatience = 2 * time.Second

// visit runs f on the server's goroutine, once its panes are listed afresh.
func (s *server) visit(f func()) {
	s.ask(func(c *chores) { c.survey, c.visits = max(c.survey, glance), append(c.visits, f) })
}

// put is the edit that places an agent in b.
func (b berth) put(place *session.Place) {
	if b.server == nil {
		return
	}
	place.TmuxSocket, place.Pane, place.Window = b.server.Socket, b.ID, b.Window
	place.PaneTTY = b.TTY
	if place.Window == place.Provider { // tmux named it after the command
		place.Window = ""
	}
}

// seat has b's server watch an agent there that its scan did not find.
func (b berth) seat(a *agent, g sighting) {
	s := b.server
	if s == nil {
		return
	}
	s.visit(func() {
		switch p := s.panes[b.ID]; {
		case p == nil:
			a.evict(s.Socket, b.ID)
		case !slices.Contains(p.agents, a):
			a.locate(g.Process, berth{s, p.Pane}.put)
			p.agents = append(p.agents, a)
			s.stirred(b.ID)
		}
	})
}
