package workspace

import (
	"slices"

	"agentdeck/app/store"
	"agentdeck/core/session"
)

// restoreNames gives each session that has just opened a conversation the name that the person gave that before.
// It returns the sessions as they are then named.
func (l *Launcher) restoreNames(live []session.Session) []session.Session {
	runs := l.currentRuns()
	named := slices.Clone(live)
	for i := range named {
		s := &named[i]
		if !isLocal(s) {
			continue
		}
		name := earlierName(newRun(s), runs)
		if name == "" || name == s.Name {
			continue
		}
		s.Name = name
		_, _ = l.deck.Rename(s.ID, name) // it fails only if the session has ended
	}
	return named
}

// earlierName returns the name that the run's conversation had when it was last open, or "" if this run had it open already.
func earlierName(run store.Run, old []store.Run) string {
	if run.ID == "" {
		return ""
	}
	name := ""
	for _, other := range slices.Backward(old) {
		if !sameConversation(run, other) {
			continue
		}
		if other.Status == store.Live && other.Key == run.Key {
			return ""
		}
		name = other.Name
	}
	return name
}
