package discover

import (
	"os"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/rules"
)

func TestOnlyWhatFollowsACommandIsThePersonsMenu(t *testing.T) {
	var (
		box     = rules.Reading{}
		command = rules.Reading{Command: true}
		dialog  = rules.Reading{Shaped: true}
		unknown = rules.Reading{Away: true}
		working = rules.Reading{Screen: session.Claim{States: session.SetOf(session.Running)}}
	)
	for name, c := range map[string]struct {
		looks []rules.Reading // two seconds apart, and followed by a dialog
		want  bool
	}{
		"at the start":             {nil, false},
		"out of the blue":          {[]rules.Reading{box}, false},
		"after a command":          {[]rules.Reading{command}, true},
		"after an empty box":       {[]rules.Reading{command, box}, true},
		"long after a command":     {[]rules.Reading{command, box, box}, false},
		"after the command's turn": {[]rules.Reading{command, working}, false},
		"a menu that stays":        {[]rules.Reading{command, dialog, dialog, dialog}, true},
		"a menu below a view":      {[]rules.Reading{command, unknown, unknown, unknown}, true},
		"after the menu closed":    {[]rules.Reading{command, dialog, dialog, box}, false},
	} {
		var m menuTracker
		now := time.Now()
		for _, look := range c.looks {
			m.take(look, now)
			now = now.Add(2 * time.Second)
		}
		if got := m.take(dialog, now); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAMenuThatIsDrawnLikeAQuestionIsNoWait(t *testing.T) {
	for _, c := range []struct {
		before, dialog string
		waits          bool
	}{
		{before: "completions-80", dialog: "question-120", waits: false},
		{before: "done-120", dialog: "question-120", waits: true},
		{before: "completions-80", dialog: "approval-120", waits: true},
	} {
		var s screenTracker
		for _, name := range []string{c.before, c.dialog} {
			screen, err := os.ReadFile("../builtin/pi/testdata/screens/" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			s.screen = s.screenClaim(pi.New().Rules().Read(string(screen), ""), string(screen), time.Now())
		}
		if s.dialog() != c.waits {
			t.Errorf("%s after %s is %q", c.dialog, c.before, s.screen.States)
		}
	}
}
