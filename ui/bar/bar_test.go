package bar

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestEachFormatKeepsTextAsText(t *testing.T) {
	s := &session.Snapshot{
		Sessions: []session.Session{{ID: "a-1@#(x)", State: session.NeedsInput, Facts: session.Facts{Title: "<b>"}}, {ID: "a-2", State: session.Running}},
		Alerts:   []session.Alert{{Session: "a-1@#(x)", Kind: session.NeedsInput}, {Session: "a-3", Kind: session.Done}},
	}
	for name, want := range map[string][2]string{
		"line": {"a-1@#(x) NEEDS INPUT +1 · 1 running", "no agents"},
		"tmux": {"#[fg=black,bg=yellow,bold] a-1@##(x) NEEDS INPUT +1 #[default] · 1 running", "no agents"},
		"waybar": {
			`{"text":"a-1@#(x) NEEDS INPUT +1 · 1 running","tooltip":"a-1@#(x) · NEEDS INPUT · \u0026lt;b\u0026gt;\na-2 · RUNNING","class":"needs_input","alt":"needs_input"}`,
			`{"text":"no agents","tooltip":"","class":"idle","alt":"idle"}`,
		},
	} {
		format, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{format(s), format(new(session.Snapshot))}; got != want {
			t.Errorf("%s gave\n%s, want\n%s", name, got, want)
		}
	}
}

func TestTheLineSkipsTheMutedAndNamesAnOfflineHost(t *testing.T) {
	s := &session.Snapshot{
		Sessions: []session.Session{{ID: "a-1", State: session.NeedsInput}, {ID: "a-2", State: session.Done}, {State: session.Running}},
		Alerts:   []session.Alert{{Session: "a-1", Kind: session.NeedsInput}, {Session: "a-2", Kind: session.Done}},
		Hosts:    []session.Host{{Name: "build", Offline: time.Now()}},
	}
	s.Sessions[0].Muted = true
	if got := line(s); got != "a-2 DONE +1 · 1 running · build offline" {
		t.Error(got)
	}
}

func TestTheLineCountsABlockedSessionThatWasIgnored(t *testing.T) {
	s := &session.Snapshot{
		Sessions: []session.Session{{ID: "a-1", State: session.Done}, {ID: "a-2", State: session.NeedsApproval}, {State: session.Running}},
		Alerts:   []session.Alert{{Session: "a-1", Kind: session.Done}},
	}
	if got := line(s); got != "a-2 NEEDS APPROVAL +1 · 1 running" {
		t.Error(got)
	}
}
