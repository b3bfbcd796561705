package claude

import (
	"runtime"
	"strconv"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// status is the file sessions/PID.json, which each process keeps about itself.
// It has no heartbeat, and outlives a process that is killed.
type status struct {
	PID        int // in a container, an inner one
	ProcStart  string
	Entrypoint string // "cli" for the interactive program
	Kind       string // "bg" for a job in the background daemon
	Spare      bool   // a job that waits to be given a session
	JobID      string
	// ParkedJobID names the job that has taken over. The rest of the file is then frozen.
	ParkedJobID string

	SessionID  string
	Cwd        string
	Name       string
	NameSource string
	Status     string
	WaitingFor string

	StartedAt, SessionSince, PromptedAt, StatusUpdatedAt millis
}

// millis is a Unix time in milliseconds, or zero.
type millis int64

func (m millis) time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m))
}

// claim is empty if the status is missing or is not a known one.
func (s *status) claim() session.Claim {
	c := session.Claim{Source: session.Report, At: s.StatusUpdatedAt.time(), Why: "status file: " + s.Status}
	switch s.Status {
	case "busy":
		c.States = session.SetOf(session.Running)
	case "idle", "shell":
		c.States = session.AtRest
	case "waiting":
		c.States = waitingStates(s.WaitingFor)
	default:
		return session.Claim{Source: session.Report}
	}
	return c
}

func waitingStates(waitingFor string) session.StateSet {
	switch waitingFor {
	case "permission prompt":
		return session.SetOf(session.NeedsApproval)
	case "input needed":
		return session.SetOf(session.NeedsInput)
	case "dialog open": // a menu that the person opened, perhaps during a turn
		return session.Unblocked
	}
	return session.Blocked
}

// nameOrigin is who the file says made the name. It names nobody for one made from the folder, or from a job's prompt.
func (s *status) nameOrigin() provider.Origin {
	switch s.NameSource {
	case "user":
		return provider.Named
	case "auto":
		return provider.Generated
	}
	return provider.Unproved
}

// writtenBy tells the file's writer from other processes that have had its pid, here or in a container.
func (s *status) writtenBy(key session.Key, started time.Time) bool {
	if runtime.GOOS == "linux" && s.ProcStart != "" {
		return s.ProcStart == strconv.FormatInt(key.Start, 10)
	}
	const clockSlack = 2 * time.Second
	return started.Before(s.StartedAt.time().Add(clockSlack))
}
