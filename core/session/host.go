package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
)

// Host is another machine, whose sessions are listed with ours.
type Host struct {
	Name string `json:"name"`
	// Offline is when it was last heard from, or first tried. It is zero while the link is up.
	Offline time.Time `json:"offline_since,omitzero"`
	// Problem says why it is offline, and what to do.
	Problem string `json:"problem,omitempty"`
	// ProblemDetail is Problem with its code and arguments.
	ProblemDetail message.Message `json:"problem_detail,omitzero"`
}

// String is one line, which does not change as time passes.
func (h Host) String() string {
	if h.Offline.IsZero() {
		return h.Name + " is online"
	}
	return fmt.Sprintf("%s is offline since %s: %s", h.Name, h.Offline.Format("Jan 2 15:04"), h.Problem)
}

// SplitID takes "agent-2@build" apart. A session of this machine has no host.
func SplitID(id string) (own, host string) {
	own, host, _ = strings.Cut(id, "@")
	return own, host
}

// Viewers are the terminals that show a session: for each, the port from which
// its ssh connection comes, or 0 if it has none.
type Viewers []uint16

// OverSSH reports whether any of them is on another machine.
func (v Viewers) OverSSH() bool { return len(v) > 0 && slices.Max(v) > 0 }

// SSHFocus is a Focus that has happened. By it, another machine raises its own terminal.
type SSHFocus struct {
	At      time.Time `json:"at"`
	Viewers Viewers   `json:"ssh_ports"`
}
