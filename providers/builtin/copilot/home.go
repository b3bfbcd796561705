package copilot

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/tail"
)

// clockSlack allows for a process's start time being less exact than a file's.
const clockSlack = 2 * time.Second

// flag is a conversation's entry in the list of open ones, which all processes
// share. It has no heartbeat, and outlives a process that is killed.
type flag struct {
	OpenedAt    time.Time
	RefreshedAt time.Time // when Working last changed
	Working     *bool
}

const (
	// flagLag is how late a flag may follow the event log.
	flagLag = time.Second
	// maxFlagLag is how long it may contradict the log before it is ignored.
	maxFlagLag = 3 * flagLag
)

func flagsPath(home string) string { return filepath.Join(home, "open-sessions-state.json") }

// readFlags returns the flags by conversation id. If the file cannot be parsed it
// returns old, which the event log overrules once they are out of date.
func readFlags(home string, old map[string]flag) map[string]flag {
	data, err := tail.ReadFile(flagsPath(home))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return old
	}
	var flags map[string]flag
	if err := json.Unmarshal(data, &flags); err != nil {
		return old
	}
	return flags
}

func (f flag) claim() session.Claim {
	c := session.Claim{Source: session.Report}
	switch {
	case f.Working == nil:
	case *f.Working:
		c.States = working
		c.At = f.RefreshedAt
		c.Why = "open sessions: working"
	default:
		c.States = session.AtRest
		c.At = f.RefreshedAt
		c.Why = "open sessions: not working"
	}
	return c
}

// working holds the states of an open turn.
const working = session.Blocked | 1<<session.Running
