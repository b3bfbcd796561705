package provider

import (
	"time"

	"agentdeck/core/session"
)

// Resolve ranks one conversation's claims, with no regard to how old they are.
func Resolve(u session.Update) session.Verdict {
	var e session.Evidence
	for _, c := range u.Claims {
		e.Put(c)
	}
	v, _ := e.Resolve(time.Time{})
	return v
}

// MostUrgent returns the news of the conversation that most needs the person: the one
// that has been on screen since a given time, or one of the others.
func MostUrgent(onScreen session.Update, since time.Time, others []session.Update) session.Update {
	shown := Resolve(onScreen)
	best, top := onScreen, shown
	for _, u := range others {
		v := Resolve(u)
		if outranks(v, top, shown, since) {
			best, top = u, v
		}
	}
	return best
}

// outranks reports whether a hidden conversation needs the person more than the best so far.
// shown is the verdict on the conversation that has been on screen since shownAt.
func outranks(hidden, best, shown session.Verdict, shownAt time.Time) bool {
	if hidden.State == session.Idle {
		return false
	}
	// A turn that has ended counts only until something newer happens on screen.
	shownWorks := shown.State == session.Running || shown.State.Blocked()
	isNewest := hidden.At.After(shown.At) && hidden.At.After(shownAt)
	if session.AtRest.Has(hidden.State) && (shownWorks || !isNewest) {
		return false
	}
	if hidden.State != best.State {
		return hidden.State > best.State
	}
	return hidden.State.Alerts() && hidden.At.After(best.At)
}

// NoConversation returns the update that withdraws a watcher's claims and facts.
func NoConversation() session.Update {
	return session.Update{Claims: []session.Claim{{Source: session.Report}, {Source: session.Transcript}}, Facts: &session.Facts{}}
}
