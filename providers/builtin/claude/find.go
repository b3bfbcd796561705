package claude

import (
	"context"
	"slices"
	"time"

	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// Find implements [provider.Finder].
func (c cli) Find(ctx context.Context, home string, files *tail.Watcher, found func([]provider.Found)) error {
	registry := newRegistry(c.rules, home)
	list := func(now time.Time) ([]provider.Found, provider.Wait) {
		all, wait := registry.all(now)
		for _, l := range all {
			wait.Exits = append(wait.Exits, l.key)
		}
		return sessions(all), wait
	}
	return provider.FindLoop(ctx, files, list, found)
}

// sessions leaves out headless runs, spare jobs, and jobs that a terminal stands for.
func sessions(all []live) []provider.Found {
	found := []provider.Found{}
	for _, l := range all {
		shown := l.JobID != "" && slices.ContainsFunc(all, func(other live) bool { return other.ParkedJobID == l.JobID })
		if l.hasPerson() && !l.Spare && !shown {
			found = append(found, provider.Found{Key: l.key, Detached: l.Kind == "bg"})
		}
	}
	return found
}
