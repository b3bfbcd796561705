package terminal

import "agentdeck/core/session"

// ReportedStates returns what a state and a kind of OSC 7501 mean. Any other words mean no state.
func ReportedStates(state, kind string) session.StateSet {
	switch state {
	case "idle":
		return session.SetOf(session.Idle)
	case "working":
		return session.SetOf(session.Running)
	case "done":
		return session.SetOf(session.Done)
	case "error":
		return session.SetOf(session.Error)
	case "blocked":
		if kind == "permission" {
			return session.SetOf(session.NeedsApproval)
		}
		return session.SetOf(session.NeedsInput)
	}
	return 0
}
