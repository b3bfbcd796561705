package panel

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Row is a session's lines in the list: who it is, how it stands and where, and its numbers.
type Row [3]string

// RowOf leaves out what is not known.
func RowOf(s *session.Session, now time.Time) Row {
	state := s.Label()
	if !s.Since.IsZero() {
		state += " " + deck.Elapsed(now.Sub(s.Since))
	}
	if s.MayBeWaiting {
		state += " (agentdeck run would tell)"
	}
	var muted string
	if s.Muted {
		muted = "muted"
	}
	var clash string
	if len(s.Collides) > 0 {
		clash = "CLASH"
	}
	var auto string
	if s.Mode == session.Auto {
		auto = "AUTO"
	}
	return Row{join(s.ID, s.Title), join(state, auto, clash, s.Activity, deck.Folder(s.Dir), s.Host, muted), deck.Figures(s)}
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " · ")
}
