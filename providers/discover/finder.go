package discover

import (
	"context"
	"slices"

	"agentdeck/providers/catalog"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// home is one folder of one CLI.
type home struct{ cli, dir string }

// searchHomes starts the finders for each CLI's usual home, the one that our
// own variables name, and those in the options.
func (d *Discovery) searchHomes(ctx context.Context) {
	o := d.options.Load()
	for _, k := range o.Catalog.All() {
		usual, named := o.Catalog.UsualHomes(k.Name, o.Home)
		for _, dir := range append([]string{usual, named}, o.Homes[k.Name]...) {
			d.search(ctx, k, dir)
		}
	}
}

// search starts the CLI's finder in dir, unless it has none or one is there already.
func (d *Discovery) search(ctx context.Context, k *catalog.CLI, dir string) {
	finder, ok := k.Provider.(provider.Finder)
	d.mu.Lock()
	defer d.mu.Unlock()
	if !ok || d.finders[home{k.Name, dir}] {
		return
	}
	d.finders[home{k.Name, dir}] = true
	d.group.Go(func() {
		select {
		case <-d.ready: // so that agents in panes arrive with their panes
		case <-ctx.Done():
		}
		var detached []*agent
		find := func() error {
			return finder.Find(ctx, dir, d.files, func(found []provider.Found) {
				detached = d.take(ctx, k, dir, found, detached)
			})
		}
		d.persist(ctx, "finding "+k.Name+" in "+dir, find, func(error) {})
	})
}

// take admits what a finder found, ends the detached work that it no longer finds, and returns the rest of that.
func (d *Discovery) take(ctx context.Context, k *catalog.CLI, dir string, found []provider.Found, before []*agent) (detached []*agent) {
	for _, f := range found {
		p, err := proc.Again(f.Key)
		if err != nil || !f.Detached && d.owner(p.Parent) != nil || marker.InTask(p.PID) {
			continue
		}
		g, known := sighting{Process: p, cli: k}, d.agent(f.Key) != nil
		a := d.admit(ctx, f, g, dir, nil)
		if a.detached {
			detached = append(detached, a)
		} else if !known {
			d.errand(func(ctx context.Context) { d.findPane(ctx, a, g) })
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
		if a := d.agent(p.Key()); a != nil && !a.volunteer {
			return a
		}
	}
	return nil
}
