package claude

import (
	"agentdeck/core/report"
	"agentdeck/core/session"
)

// statusLine is the newest note from the status line.
type statusLine struct{ last report.Note }

// update keeps a note, unless it is nil or out of date.
func (s *statusLine) update(n *report.Note) {
	if n != nil && !n.At.Before(s.last.At) {
		s.last = *n
	}
}

// complete adds the figures that no file has. Limits are the account's, and the rest the conversation's.
func (s *statusLine) complete(f *session.Facts) {
	f.Limits = newestLimits(f.Limits, s.last.Limits)
	if s.last.Conversation != f.Conversation {
		return
	}
	if s.last.CostUSD != nil && *s.last.CostUSD > 0 { // it says 0 until it has counted a reply
		f.CostUSD = s.last.CostUSD
	}
	if f.Context != nil && s.last.Context != nil {
		f.Context = &session.Context{Used: f.Context.Used, Size: s.last.Context.Size}
	}
}
