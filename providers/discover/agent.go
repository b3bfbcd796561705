package discover

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/gitbranch"
	"agentdeck/providers/input"
	"agentdeck/providers/nesting"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// candidate is a process that is to be a session.
type candidate struct {
	proc.Process
	cli *catalog.CLI
	// thread is set where one process serves several sessions.
	thread string
	// detached is set for work that has no terminal, and selfReported if nothing but its own report makes it a session.
	detached, selfReported bool
	// home is its CLI's folder. If that is empty, the process's own variables give it.
	home      string
	locations []location
}

func (c candidate) key() session.Key {
	key := c.Key()
	key.Thread = c.thread
	return key
}

// agent is one session being watched.
type agent struct {
	provider.Agent
	d            *Discovery
	name         string // of its CLI
	detached     bool
	script       bool // it may be a mere launcher
	selfReported bool
	cancel       context.CancelFunc
	notes        chan *report.Note
	titles       chan string
	exit         chan proc.Exit
	redrawn      wake.Signal
	callChanged  wake.Signal
	branch       gitbranch.Reader
	// firstBindings is what was rebound when that first mattered. Most CLIs read their keys only as they start.
	firstBindings func() provider.Bindings

	mu           sync.Mutex // guards the rest, and orders the posts
	ended        bool
	place        session.Place
	locations    []location // innermost first
	layout       nesting.Layout
	screen       screenTracker
	foreground   bool
	call         openCall
	reportsState bool      // its CLI keeps saying which state it is in
	closing      bool      // the person has asked for its end
	channel      bool      // the CLI's own channel reaches it
	lastReport   time.Time // by its caller's clock, of the newest report of a state
	lastHook     time.Time // likewise, of the newest from a hook
}

// admit returns the agent for c after placing it, and starts to watch it if it is new.
func (d *Discovery) admit(ctx context.Context, c candidate) *agent {
	d.endIfReplaced(c.key())
	d.mu.Lock()
	a, known := d.agents[c.key()]
	var own context.Context
	if !known {
		a = d.newAgent(c)
		own, a.cancel = context.WithCancel(ctx)
		d.agents[a.Key] = a
	}
	d.mu.Unlock()
	a.update(c.Process, c.locations...)
	if !known {
		d.group.Go(func() { a.watch(own, c.cli.Provider) })
		d.group.Go(func() { a.awaitExit(own) })
		d.group.Go(func() { a.watchCalls(own) })
		d.startFinder(ctx, c.cli, a.Home)
	}
	return a
}

// endIfReplaced ends the agent of a wrapper that has become the program, perhaps with other variables.
func (d *Discovery) endIfReplaced(key session.Key) {
	a := d.agent(key)
	if a != nil && a.script && !slices.Equal(a.Args, proc.Args(a.PID)) {
		a.end()
	}
}

func (d *Discovery) newAgent(c candidate) *agent {
	a := &agent{
		d:            d,
		name:         c.cli.Name,
		detached:     c.detached,
		selfReported: c.selfReported,
		notes:        make(chan *report.Note, backlog),
		titles:       make(chan string, 1),
		exit:         make(chan proc.Exit, 1),
		redrawn:      wake.NewSignal(),
		callChanged:  wake.NewSignal(),
		screen:       screenTracker{seed: maphash.MakeSeed()},
	}
	args := proc.Args(c.PID) // before the variables, so that an exec between the two is noticed
	env := proc.Env(c.PID, append([]string{"HOME", c.cli.Home.Env}, c.cli.Process.Env...)...)
	dir := proc.Dir(c.PID)
	home := c.home
	if home == "" {
		home = provider.HomeOf(c.PID, c.cli.Set, d.options.Load().Home)
	}
	a.Agent = provider.Agent{
		Key:      c.key(),
		InnerPID: proc.InnerPID(c.PID),
		Started:  c.Started,
		Dir:      dir,
		Args:     args,
		Env:      env,
		Home:     home,
		Files:    d.files,
		Recalled: d.Conversations[c.key()],
		Titles:   a.titles,
		Redrawn:  a.redrawn,
		Active:   a.lastActive,
		Working:  a.showsWork,
		Notes:    a.notes,
		Heard:    a.noteIntegrationWorks,
	}
	if hosted, ok := c.cli.Provider.(provider.Hosted); ok {
		a.App = hosted.App(a.Key, home)
	}
	a.script = c.cli.Process.Match(args) != rules.Program && !c.detached
	a.firstBindings = sync.OnceValue(a.bindings)
	return a
}

func (a *agent) cli() *catalog.CLI { return a.d.catalog().Named(a.name) }

func (a *agent) bindings() provider.Bindings { return input.Bindings(a.cli(), a.Agent) }

func (a *agent) noteIntegrationWorks() {
	heard := a.d.options.Load().Heard
	if heard != nil {
		heard(a.name, a.Home)
	}
}

func (a *agent) watch(ctx context.Context, p provider.Provider) {
	work := func() error { return p.Watch(ctx, a.Agent, a.post) }
	a.d.keepRunning(ctx, fmt.Sprintf("watching %s (pid %d)", a.name, a.PID), work, func(err error) {
		u := session.Update{Claims: []session.Claim{{Source: session.Report}, {Source: session.Transcript}}}
		if _, ok := errors.AsType[*provider.PanicError](err); ok {
			u.Facts = &session.Facts{} // its numbers would stand still, and so be wrong
		}
		a.post(u)
	})
}

// awaitExit ends the agent when its process does, unless ctx ends first.
func (a *agent) awaitExit(ctx context.Context) {
	exit, err := proc.WaitForExit(ctx, a.Key)
	if err != nil {
		return
	}
	a.exit <- exit
	if a.selfReported {
		a.d.callAndWait(ctx, a.d.takeSpooled) // its last report may be there
	}
	a.end()
}

func (a *agent) post(u session.Update) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.screen.takeClaims(u.Claims, time.Now())
	if u.Facts != nil {
		a.channel = u.Facts.Channel
	}
	a.postLocked(a.followCall(u))
	a.checkCallSoon()
}

func (a *agent) postLocked(u session.Update) {
	if a.ended {
		return
	}
	a.ended = u.Gone
	u.Key = a.Key
	a.d.sink.Post(u)
}

func (a *agent) end() {
	a.noteForeground(proc.Process{PID: a.PID, Start: a.Start}, false)
	died := a.died()
	a.post(session.Update{Gone: true, Died: died, Quit: died && a.quit()})
	a.cancel()
	a.d.mu.Lock()
	defer a.d.mu.Unlock()
	if a.d.agents[a.Key] == a {
		delete(a.d.agents, a.Key)
	}
}

// died reports whether the agent's process has exited unasked, and taken any turn with it.
func (a *agent) died() bool {
	_, stops := a.cli().Provider.(provider.Stopper)
	a.mu.Lock()
	defer a.mu.Unlock()
	turnGoesOn := stops && a.channel && !a.detached // in the CLI's daemon
	return !a.closing && !turnGoesOn && !proc.Alive(a.Key)
}

// quit reports whether the agent's process, which has gone, was quit. A scan may find it gone before the system has said how.
func (a *agent) quit() bool {
	const maxLag = 100 * time.Millisecond
	select {
	case exit := <-a.exit:
		a.exit <- exit // for another who ends it at the same time
		return exit == proc.Quit
	case <-time.After(maxLag):
		return false
	}
}

func (a *agent) setClosing(closing bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closing = closing
}
