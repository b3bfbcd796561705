package notify

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

func TestMailIsToldOnceWhenItIsNotQuiet(t *testing.T) {
	var r recorder
	var saved map[string]attention.Entry
	save := func(entries map[string]attention.Entry) { saved = entries }
	n := notifier{desktop: &r, log: silent, ledger: attention.NewLedger(nil, save)}
	s := session.Snapshot{Prefs: prefs.Default(), Mail: session.Mailbox{Unread: 1, Newest: time.Unix(1, 0)}}
	s.Prefs.PausedUntil = time.Now().Add(time.Hour)
	if again := n.tellOfMail(t.Context(), &s); again == 0 || r.calls != nil {
		t.Errorf("in a pause it showed %q, and tries again in %v", r.calls, again)
	}
	s.Prefs.PausedUntil = time.Time{}
	n.tellOfMail(t.Context(), &s)
	n = notifier{desktop: &r, log: silent, ledger: attention.NewLedger(saved, save)} // as after a restart
	for _, s.Mail = range []session.Mailbox{s.Mail, {Unread: 2, Newest: time.Unix(2, 0)}, {}} {
		n.tellOfMail(t.Context(), &s)
	}
	for i := range r.calls {
		r.calls[i], _, _ = strings.Cut(r.calls[i], " unread")
	}
	if want := []string{"-3 Mail for you: 1", "-3 Mail for you: 2", "withdraw -3"}; !slices.Equal(r.calls, want) {
		t.Errorf("got %q, want %q", r.calls, want)
	}
}
