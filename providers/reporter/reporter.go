// Package reporter makes the report of "agentdeck report" and the request of "agentdeck hold", in the process of the script or hook that runs it.
package reporter

import (
	"fmt"
	"os"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/builtin/hooks"
	"agentdeck/providers/hookinput"
	"agentdeck/providers/marker"
)

// State returns the report that the agent above this process is in a state. The name may be empty.
func State(name string, state session.State, tool string, now time.Time) (report.Report, error) {
	if name != "" && !session.ValidName(name) {
		return report.Report{}, fmt.Errorf("provider %q must be a short lower-case word, such as \"build\"", name)
	}
	note := report.Note{States: session.SetOf(state), Tool: tool, At: now}
	if state == session.Unknown {
		note.States = 0
	}
	return report.Report{Provider: name, Note: note, Label: marker.OwnLabel()}, nil
}

// Hook trims what a CLI gave its integration. It returns false if nothing in it is news.
func Hook(name string, payload []byte, now time.Time) (report.Report, bool) {
	trim := hooks.Trimmer(name)
	if trim == nil {
		return report.Report{}, false
	}
	note := trim(payload, now)
	plausible := session.Facts{CostUSD: note.CostUSD, Limits: note.Limits}.Plausible()
	note.CostUSD = plausible.CostUSD
	note.Limits = plausible.Limits
	if note.At.IsZero() {
		note.At = now
	}
	news := note.Event != "" || note.Conversation != ""
	return report.Report{Provider: name, Hook: true, Note: note, Label: marker.OwnLabel()}, news
}

// Approval reads the request that a CLI gave its hook, or with no name, a script's. It returns false if that is not to be held.
func Approval(name string, payload []byte) (hookinput.Approval, bool) {
	read := hooks.ApprovalReader(name)
	if read == nil {
		return hookinput.Approval{}, false
	}
	return read(payload, os.Getenv)
}
