package codex

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// lockDelay is how long after making a lock file Codex has surely locked it.
const lockDelay = 250 * time.Millisecond

// Find implements [provider.Finder].
func (c *codex) Find(ctx context.Context, dir string, files *tail.Watcher, found func([]provider.Found)) error {
	h := home(dir)
	link, changed, leave := c.follow(h, files)
	defer leave()
	locks := files.Subscribe()
	defer locks.Close()
	rollouts := files.Subscribe()
	defer rollouts.Close()
	apps := appThreads{home: h, rules: c.rules}
	var last, embedded []provider.Found
	var again <-chan time.Time
	for {
		locks.Watch(h.locks())
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-rollouts.C:
		case <-again:
			embedded = c.embedded(h)
			apps.findServers()
		case <-locks.C:
			embedded = c.embedded(h)
			apps.findServers()
			if h.justLocked() {
				again = time.After(lockDelay)
			}
		}
		v := link.current()
		if v.failure != nil {
			return v.failure
		}
		inApps, awaited := apps.sessions(v)
		rollouts.Watch(awaited...)
		all := slices.Concat(v.sessions(last), embedded, inApps)
		slices.SortFunc(all, func(a, b provider.Found) int {
			return cmp.Or(cmp.Compare(a.PID, b.PID), cmp.Compare(a.Thread, b.Thread))
		})
		all = slices.Compact(all)
		if !slices.Equal(all, last) {
			last = all
			found(all)
		}
	}
}

// sessions lists the daemon's terminals, and the turns that have outlived theirs.
// Those stay listed until the daemon unloads them, so that their end is seen.
func (v view) sessions(before []provider.Found) []provider.Found {
	var all []provider.Found
	for _, t := range v.threads {
		top := root(v.threads, t)
		detached := provider.Found{Key: v.daemon, Detached: true}
		detached.Thread = top.id
		switch {
		case top.owner.PID != 0:
			if _, err := proc.Again(top.owner); err == nil {
				all = append(all, provider.Found{Key: top.owner})
			}
		case top.orphan && t.status != lost && (t.status.busy() || slices.Contains(before, detached)):
			all = append(all, detached)
		}
	}
	return all
}

// embedded lists the terminals that hold a thread's lock themselves.
func (c *codex) embedded(h home) []provider.Found {
	var all []provider.Found
	runsCodex := func(pid int) bool { return c.rules.Process.Match(proc.Args(pid)) != rules.NoMatch }
	for _, pid := range h.lockers(runsCodex) {
		// Without a terminal it is headless or an editor's server, whatever comes first on its command line.
		p, err := proc.Stat(pid)
		if err == nil && p.TTY != "" {
			all = append(all, provider.Found{Key: p.Key()})
		}
	}
	return all
}
