package codex

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// thread is a loaded thread. Of an embedded one, only the id and path are known.
type thread struct {
	id, path   string
	parent     string // set for a subagent
	dir, model string
	status     status
	// since is when status began, or zero if it was found so.
	since time.Time
	// owner is the terminal that shows the thread, if that is known.
	owner session.Key
	// orphan is set once that terminal has provably ended.
	orphan bool
	// otherClient is set if the daemon runs it for something that is no terminal, such as an app.
	otherClient bool
}

// status is what the daemon reports of a thread.
type status uint8

const (
	unreported status = iota
	resting
	failed
	active
	asking
	approving
	// lost means that the daemon has died, and the thread's turn with it.
	lost
)

func (s status) busy() bool { return s == active || s == asking || s == approving }

func parseStatus(s gjson.Result) status {
	switch s.Get("type").Str {
	case "idle":
		return resting
	case "systemError":
		return failed
	case "active":
		flags := s.Get("activeFlags")
		switch {
		case flags.Get(`#(=="waitingOnApproval")`).Exists():
			return approving
		case flags.Get(`#(=="waitingOnUserInput")`).Exists():
			return asking
		}
		return active
	}
	return unreported
}

// root returns the thread that t works for: t itself, unless it is a subagent.
func root(threads map[string]thread, t thread) thread {
	for range threads { // bounds a cycle
		parent, ok := threads[t.parent]
		if !ok {
			break
		}
		t = parent
	}
	return t
}
