package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"
	"sync"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/gitbranch"
	"agentdeck/providers/input"
	"agentdeck/providers/marker"
	"agentdeck/providers/nesting"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// agent is one session being watched.
type agent struct {
	provider.Agent
	d         *Discovery
	name      string // of its CLI
	detached  bool
	script    bool // it may be a mere launcher
	volunteer bool // only its own report made it a session
	cancel    context.CancelFunc
	notes     chan report.Note
	titles    chan string
	redrawn   chan struct{}
	branch    gitbranch.Reader
	// firstBindings is what was rebound when that first mattered. Most CLIs read their keys only as they start.
	firstBindings func() provider.Bindings

	mu         sync.Mutex // guards the rest, and orders the posts
	ended      bool
	place      session.Place
	foreground bool
	closing    bool      // the person has asked for its end
	channel    bool      // the CLI's own channel reaches it
	reported   time.Time // by its caller's clock, of the newest report of a state
	hooked     time.Time // likewise, of the newest from a hook
	nesting    nesting.Layout
	sight      sight
}

// admit returns the agent for f after placing it, and starts to watch it if it is new.
// With no home, the process's own variables give it.
func (d *Discovery) admit(ctx context.Context, f provider.Found, g sighting, home string, put func(*session.Place)) *agent {
	if a := d.agent(f.Key); a != nil && a.script && !slices.Equal(a.Args, proc.Args(a.PID)) {
		a.end() // a wrapper has become the program, perhaps with other variables
	}
	d.mu.Lock()
	a, known := d.agents[f.Key]
	var own context.Context
	if !known {
		a = d.newAgent(f, g, home)
		own, a.cancel = context.WithCancel(ctx)
		d.agents[f.Key] = a
	}
	d.mu.Unlock()
	a.locate(g.Process, put)
	if !known {
		d.group.Go(func() { a.watch(own, g.cli.Provider) })
		d.group.Go(func() { a.awaitExit(own) })
		d.search(ctx, g.cli, a.Home)
	}
	return a
}

func (d *Discovery) agent(key session.Key) *agent {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.agents[key]
}

func (d *Discovery) newAgent(f provider.Found, g sighting, home string) *agent {
	k := g.cli
	a := &agent{d: d, name: k.Name, detached: f.Detached, titles: make(chan string, 1), redrawn: make(chan struct{}, 1)}
	a.volunteer, a.notes = g.volunteer, make(chan report.Note, backlog)
	args := proc.Args(g.PID) // before the variables, so that an exec between the two is noticed
	env := proc.Env(g.PID, append([]string{"HOME", k.Home.Env}, k.Process.Env...)...)
	a.Agent = provider.Agent{
		Key: f.Key, Started: g.Started, Dir: proc.Dir(g.PID), Args: args, Env: env, Recalled: d.Conversations[f.Key],
		Files: d.files, Titles: a.titles, Redrawn: a.redrawn, Active: a.lastActive, Notes: a.notes,
	}
	a.Home = cmp.Or(home, k.Home.Resolve(env, a.Dir, cmp.Or(env["HOME"], d.options.Load().Home)))
	a.Heard = func() {
		if heard := d.options.Load().Heard; heard != nil {
			heard(a.name, a.Home)
		}
	}
	a.script = k.Process.Match(a.Args) != rules.Program && !f.Detached
	a.firstBindings = sync.OnceValue(a.bindings)
	a.sight.seed = maphash.MakeSeed()
	return a
}

func (a *agent) watch(ctx context.Context, p provider.Provider) {
	work := func() error { return p.Watch(ctx, a.Agent, a.post) }
	a.d.persist(ctx, fmt.Sprintf("watching %s (pid %d)", a.name, a.PID), work, func(err error) {
		u := session.Update{Claims: []session.Claim{{Source: session.Report}, {Source: session.Transcript}}}
		if _, panicked := errors.AsType[*provider.PanicError](err); panicked {
			u.Facts = &session.Facts{} // its numbers would stand still, and so be wrong
		}
		a.post(u)
	})
}

// awaitExit ends the agent when its process does, unless ctx ends first.
func (a *agent) awaitExit(ctx context.Context) {
	if proc.Wait(ctx, a.Key) != nil {
		return
	}
	if a.volunteer {
		a.d.await(ctx, a.d.hearSpooled) // its last report may be there
	}
	a.end()
}

func (a *agent) post(u session.Update) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sight.hear(u.Claims, time.Now())
	if u.Facts != nil {
		a.channel = u.Facts.Channel
	}
	a.postLocked(u)
}

func (a *agent) postLocked(u session.Update) {
	if !a.ended {
		u.Key, a.ended = a.Key, u.Gone
		a.d.sink.Post(u)
	}
}

func (a *agent) end() {
	a.noteForeground(proc.Process{PID: a.PID, Start: a.Start}, false)
	a.post(session.Update{Gone: true, Died: a.died()})
	a.cancel()
	a.d.mu.Lock()
	defer a.d.mu.Unlock()
	if a.d.agents[a.Key] == a {
		delete(a.d.agents, a.Key)
	}
}

// died reports whether the agent's process has exited unasked, and taken any turn with it.
func (a *agent) died() bool {
	_, stops := a.d.catalog().Named(a.name).Provider.(provider.Stopper)
	a.mu.Lock()
	defer a.mu.Unlock()
	turnGoesOn := stops && a.channel && !a.detached // in the CLI's daemon
	return !a.closing && !turnGoesOn && !proc.Alive(a.Key)
}

func (a *agent) setClosing(closing bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closing = closing
}

// locate posts the agent's place if it has changed. put, if not nil, edits it first.
func (a *agent) locate(p proc.Process, put func(*session.Place)) {
	dir := proc.Dir(p.PID)
	branch := a.branch.Read(dir, func() { a.refresh() })
	a.mu.Lock()
	defer a.mu.Unlock()
	place := a.place
	if place.Provider == "" {
		place = session.Place{Provider: a.name, Seen: time.Now()}
		if !a.detached && marker.InAuto(a.PID) {
			place.Mode = session.Auto
		}
		place.Script = a.volunteer && !cmdline.IsInteractiveShell(a.Args)
		if usual := a.d.catalog().Named(a.name).Home; usual.Default != "" && a.Home != usual.Resolve(nil, "", a.d.options.Load().Home) {
			place.Home = a.Home
		}
	}
	place.Dir, place.Branch, place.Suspended = cmp.Or(dir, place.Dir), branch, p.Stopped
	if put != nil {
		put(&place)
	}
	a.nesting = nesting.Of(p, place.PaneTTY)
	place.Can, place.NoKeys = a.abilities(place)
	a.foreground = p.Foreground && !p.Stopped
	a.noteForeground(p, a.foreground && !a.ended)
	if !reflect.DeepEqual(place, a.place) {
		a.place = place
		a.postLocked(session.Update{Place: &place})
	}
}

// refresh reads the agent's process again, and reports whether it may still be there.
func (a *agent) refresh() bool {
	p, err := proc.Again(a.Key)
	if err == nil {
		a.locate(p, nil)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.ended && !errors.Is(err, proc.ErrGone)
}

// evict notes that a pane is gone. An agent that outlives it stays, without one.
func (a *agent) evict(socket, pane string) {
	if p, err := proc.Again(a.Key); err == nil {
		a.blind()
		a.locate(p, func(place *session.Place) {
			if place.TmuxSocket == socket && place.Pane == pane {
				place.TmuxSocket, place.Pane, place.PaneTTY = "", "", ""
			}
		})
	}
}

// replacedBy reports whether the agent is only the launcher of one of the sightings.
func (a *agent) replacedBy(sightings []sighting) bool {
	return slices.ContainsFunc(sightings, func(g sighting) bool {
		return g.Key() != a.Key && slices.ContainsFunc(proc.Lineage(g.PID), func(p proc.Process) bool { return p.Key() == a.Key })
	})
}

// becameShell reports whether a script that was an agent has handed its process to the person's shell.
func (a *agent) becameShell(sightings []sighting) bool {
	sighted := slices.ContainsFunc(sightings, func(g sighting) bool { return g.Key() == a.Key })
	return !sighted && !a.volunteer && cmdline.IsInteractiveShell(proc.Args(a.PID))
}

func (a *agent) inPane() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.place.Pane != ""
}

func (a *agent) inForeground() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.foreground
}

// noteForeground tells the log whether the agent, whose process is p, holds its terminal.
func (a *agent) noteForeground(p proc.Process, holds bool) {
	personsShell := a.volunteer && cmdline.IsInteractiveShell(a.Args)
	if a.detached || personsShell {
		return
	}
	if a.d.Foreground.Note(p, a.name, holds && p.TTY != "") {
		a.d.group.Go(a.d.saveForeground)
	}
}

func (d *Discovery) saveForeground() {
	if err := d.Foreground.Save(); err != nil { // the next change tries again
		d.log.Warn("cannot save which agents hold terminals", "error", err)
	}
}

// sighting is a process that is an agent.
type sighting struct {
	proc.Process
	cli *catalog.CLI
	// volunteer is set if nothing but its own report says so.
	volunteer bool
}

func (a *agent) bindings() provider.Bindings {
	return input.Bindings(a.d.catalog().Named(a.name), a.Agent)
}
