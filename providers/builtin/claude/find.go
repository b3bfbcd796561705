package claude

import (
	"context"
	"slices"
	"time"

	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// Find implements [provider.Finder].
func (cli) Find(ctx context.Context, home string, files *tail.Watcher, found func([]provider.Found)) error {
	var alarm provider.Alarm
	registry := newRegistry(home, &alarm)
	var last []provider.Found
	return alarm.Loop(ctx, files, func(_ context.Context, now time.Time) error {
		all := registry.all(now)
		alarm.Paths = []string{registry.dir}
		for _, l := range all {
			alarm.Exits = append(alarm.Exits, l.key)
		}
		if next := sessions(all); last == nil || !slices.Equal(next, last) {
			last = next
			found(next)
		}
		return nil
	})
}

// sessions leaves out headless runs, spare jobs, and jobs that a terminal stands for.
func sessions(all []live) []provider.Found {
	found := []provider.Found{}
	for _, l := range all {
		shown := l.JobID != "" && slices.ContainsFunc(all, func(other live) bool { return other.ParkedJobID == l.JobID })
		if l.Entrypoint == "cli" && !l.Spare && !shown {
			found = append(found, provider.Found{Key: l.key, Detached: l.Kind == "bg"})
		}
	}
	return found
}
