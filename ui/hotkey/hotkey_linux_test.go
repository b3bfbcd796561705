package hotkey

import (
	"strings"
	"testing"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

// The end-to-end tests press the key.
func TestAKeyThatIsTakenIsReportedUntilAnotherIsChosen(t *testing.T) {
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("DISPLAY", ":"+uitest.Serve(t, "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"))
	release, problem := take("ctrl+alt+j", func() {})
	defer release()
	if problem != "" {
		t.Fatal(problem)
	}
	d, reports := uitest.NewDeck(), make(chan string, 10)
	go Run(t.Context(), d, func() {}, func(problem string) { reports <- problem })
	d.Show(session.Snapshot{Prefs: prefs.Default()})
	if problem = testwait.Next(t, reports); !strings.Contains(problem, "ctrl+alt+j: another program") {
		t.Errorf("reported %q", problem)
	}
	d.Show(session.Snapshot{Prefs: prefs.Prefs{Hotkey: "super+f9"}, HotkeyProblem: problem})
	if problem = testwait.Next(t, reports); problem != "" {
		t.Errorf("reported %q", problem)
	}
}
