// Package text puts a snapshot into words, for the surfaces that share them: a
// summary of all sessions, a line for one session, and a log of changes.
package text

import (
	"fmt"
	"slices"
	"strings"

	"agentdeck/core/session"
)

// State returns the most urgent state of all sessions. It counts an error or a finished turn only until
// it has been seen, and a blocked session always.
func State(s *session.Snapshot) session.State {
	most := session.Idle
	for _, a := range s.Alerts {
		most = max(most, a.Kind)
	}
	for i := range s.Sessions {
		if state := s.Sessions[i].State; state.Blocked() || state == session.Running {
			most = max(most, state)
		}
	}
	return most
}

// Shape returns the character that stands for a state in a terminal.
func Shape(s session.State) string {
	return [...]string{
		session.Unknown: "·", session.Idle: "○", session.Running: "●", session.Done: "✓",
		session.Error: "✗", session.NeedsInput: "?", session.NeedsApproval: "!",
	}[s]
}

// Counts says how many sessions are in each state, as in "1 needs approval, 2 running".
func Counts(s *session.Snapshot) string {
	var parts []string
	for state, n := range slices.Backward(s.CountByState()) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ToLower(session.State(state).Label())))
		}
	}
	parts = append(parts, Offline(s)...)
	if len(parts) == 0 {
		return "no agents"
	}
	return strings.Join(parts, ", ")
}

// Offline names each host that is offline, as in "build offline".
func Offline(s *session.Snapshot) (hosts []string) {
	for _, host := range s.Hosts {
		if !host.Offline.IsZero() {
			hosts = append(hosts, host.Name+" offline")
		}
	}
	return hosts
}
