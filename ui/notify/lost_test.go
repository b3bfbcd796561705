package notify

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

func TestLostSessionsAreOfferedOnceWhenItIsNotQuiet(t *testing.T) {
	var r recorder
	n, s := notifier{desktop: &r, log: silent}, session.Snapshot{Prefs: prefs.Default(), Lost: 3}
	s.Prefs.PausedUntil = time.Now().Add(time.Hour)
	if again := n.offerLost(t.Context(), &s); again == 0 || r.calls != nil {
		t.Errorf("in a pause it showed %q, and tries again in %v", r.calls, again)
	}
	s.Prefs.PausedUntil = time.Time{}
	for _, s.Lost = range []int{3, 3, 1, 0, 0} {
		n.offerLost(t.Context(), &s)
	}
	for i := range r.calls {
		r.calls[i], _, _ = strings.Cut(r.calls[i], ":")
	}
	if want := []string{"-2 Reopen 3 lost sessions?", "revise -2 Reopen 1 lost session?", "withdraw -2"}; !slices.Equal(r.calls, want) {
		t.Errorf("got %q, want %q", r.calls, want)
	}
}
