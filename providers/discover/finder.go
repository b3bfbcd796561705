package discover

import (
	"context"
	"slices"
	"time"

	"agentdeck/providers/catalog"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// finderLinger is how long a home that only an agent made known is still watched after its last agent.
// Work that outlives the agent shows in that time, and so does a restart of the CLI.
const finderLinger = 10 * time.Minute

// home is one folder of one CLI.
type home struct{ cli, dir string }

// finder is a running [provider.Finder]. Its fields are guarded by the discovery's lock.
type finder struct {
	stop context.CancelFunc
	// configured is set if its home is in the options. Otherwise it was last known to have an agent at lastUsed.
	configured bool
	lastUsed   time.Time
}

// homes returns a CLI's usual home, the one that our own variables name, and those in the options.
func (o *Options) homes(cli string) []string {
	usual, named := o.Catalog.UsualHomes(cli, o.Home)
	return append([]string{usual, named}, o.Homes[cli]...)
}

// startFinders starts the finders that the options ask for, and stops those that they no longer do.
func (d *Discovery) startFinders(ctx context.Context) {
	o := d.options.Load()
	configured := map[home]bool{}
	for _, cli := range o.Catalog.All() {
		for _, dir := range o.homes(cli.Name) {
			configured[home{cli: cli.Name, dir: dir}] = true
			d.startFinder(ctx, cli, dir)
		}
	}
	d.mu.Lock()
	for h, f := range d.finders {
		if f.configured && !configured[h] {
			f.lastUsed = time.Time{}
		}
		f.configured = configured[h]
	}
	d.mu.Unlock()
	d.stopUnusedFinders(time.Now())
}

// stopUnusedFinders stops those whose homes are not in the options, and have had no agent for a while.
func (d *Discovery) stopUnusedFinders(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, a := range d.agents {
		if f, ok := d.finders[home{cli: a.name, dir: a.Home}]; ok {
			f.lastUsed = now
		}
	}
	for h, f := range d.finders {
		if !f.configured && now.Sub(f.lastUsed) > finderLinger {
			f.stop()
			delete(d.finders, h)
		}
	}
}

// startFinder starts the CLI's finder in dir, unless it has none or one is there already.
// The agents that it finds last as long as ctx.
func (d *Discovery) startFinder(ctx context.Context, cli *catalog.CLI, dir string) {
	p, ok := cli.Provider.(provider.Finder)
	if !ok {
		return
	}
	h := home{cli: cli.Name, dir: dir}
	d.mu.Lock()
	defer d.mu.Unlock()
	if f, ok := d.finders[h]; ok {
		f.lastUsed = time.Now()
		return
	}
	own, stop := context.WithCancel(ctx)
	d.finders[h] = &finder{stop: stop, lastUsed: time.Now()}
	d.group.Go(func() {
		select {
		case <-d.ready: // so that agents in panes arrive with their panes
		case <-own.Done():
			return
		}
		var detached []*agent
		take := func(found []provider.Found) { detached = d.takeFound(ctx, cli, dir, found, detached) }
		find := func() error { return p.Find(own, dir, d.files, take) }
		d.keepRunning(own, "finding "+cli.Name+" in "+dir, find, func(error) {})
	})
}

// takeFound admits what a finder found, ends the detached work that it no longer finds, and returns the rest of that.
func (d *Discovery) takeFound(ctx context.Context, cli *catalog.CLI, dir string, found []provider.Found, before []*agent) (detached []*agent) {
	for _, f := range found {
		p, err := proc.Again(f.Key)
		if err != nil || marker.InTask(p.PID) {
			continue
		}
		if !f.Detached && d.owner(p.Parent) != nil {
			continue
		}
		known := d.agent(f.Key) != nil
		a := d.admit(ctx, candidate{Process: p, cli: cli, thread: f.Thread, detached: f.Detached, home: dir})
		if a.detached {
			detached = append(detached, a)
		} else if !known {
			d.enqueue(func(ctx context.Context) { d.findPanes(ctx, a) })
		}
	}
	for _, a := range before {
		if !slices.Contains(detached, a) {
			a.end()
		}
	}
	return detached
}

// owner returns the nearest agent that is pid or one of its ancestors, or nil. A shell or script
// that merely reported does not own what it starts.
func (d *Discovery) owner(pid int) *agent {
	for _, p := range proc.Lineage(pid) {
		a := d.agent(p.Key())
		if a != nil && !a.selfReported {
			return a
		}
	}
	return nil
}
