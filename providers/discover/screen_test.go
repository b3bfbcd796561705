package discover

import (
	"hash/maphash"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

func TestADialogKeepsStepWithWhatTheCLISaysOfIt(t *testing.T) {
	looks, asked := 0, time.Now()
	s := screenTracker{everRead: true, readAgain: func() { looks++ }}
	report := func(state session.State, after time.Duration) {
		s.takeClaims([]session.Claim{{Source: session.Report, States: session.SetOf(state)}}, asked.Add(after))
	}
	report(session.NeedsApproval, 0)
	dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval)}
	if seen := s.update(dialog, session.Claim{}, asked.Add(time.Second)); len(seen) != 1 || !seen[0].At.Equal(asked) {
		t.Errorf("a dialog that was seen late is %+v, want it dated %v", seen, asked)
	}
	report(session.Running, 5*time.Second)
	report(session.Running, 6*time.Second)
	if looks != 1 {
		t.Errorf("its answer called for %d looks, want 1", looks)
	}
}

func TestADialogThatOutstaysItsAnswerIsLookedAtUntilItGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var looks atomic.Int32
		s := screenTracker{screen: session.Claim{States: session.SetOf(session.NeedsApproval)}, readAgain: func() { looks.Add(1) }}
		s.takeClaims([]session.Claim{{Source: session.Transcript, States: session.SetOf(session.Running)}}, time.Now())
		for _, want := range []int32{2, 2} { // still drawn at once, and still drawn when it is no longer likely to go
			s.awaitClosing(time.Now())
			time.Sleep(dialogLag)
			if looks.Load() != want {
				t.Errorf("%d looks were asked for, want %d", looks.Load(), want)
			}
		}
	})
}

func TestADraftLeavesAnAgentAtRestButStartsNoRest(t *testing.T) {
	for before, want := range map[session.StateSet]session.StateSet{session.AtRest: session.AtRest, session.SetOf(session.Running): 0} {
		s := screenTracker{screen: session.Claim{States: before}}
		if got := s.screenClaim(rules.Reading{Draft: true}, "> draft", time.Now()).States; got != want {
			t.Errorf("after %s, a draft claims %q", before, got)
		}
	}
}

func TestOnlyOtherWordsMakeAnotherDialog(t *testing.T) {
	s := screenTracker{everRead: true, seed: maphash.MakeSeed()}
	dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval)}
	for _, look := range []struct {
		screen string
		isNew  bool
	}{
		{"⠋ rm a1 (59s)\n❯ Yes\n  No", true},
		{"⠙ rm a1 (1m 0s)\n  Yes\n❯ No", false},
		{"│ rm\n│ a1 (01:05)\n❯ Yes\n  No", false},
		{"⠙ rm a2 (1s)\n❯ Yes\n  No", true},
	} {
		s.noticeNewDialog(dialog, look.screen, time.Now())
		if claims := s.update(dialog, session.Claim{}, time.Now()); len(claims) > 0 != look.isNew {
			t.Errorf("%q gave %+v", look.screen, claims)
		}
	}
}

func TestADialogIsExpectedOnceForEachToolUnlessTheCLIWouldTellOfIt(t *testing.T) {
	var said []bool
	s, now := screenTracker{expect: func(dialog bool) { said = append(said, dialog) }}, time.Now()
	running := session.SetOf(session.Running)
	hear := func(report, transcript session.StateSet, at time.Duration) {
		s.takeClaims([]session.Claim{{Source: session.Report, States: report}, {Source: session.Transcript, States: transcript, At: now.Add(at)}}, now)
	}
	hear(0, session.ToolOpen, 1)
	hear(0, session.ToolOpen, 1)
	hear(0, running, 2)
	hear(running, session.ToolOpen, 3)
	if !slices.Equal(said, []bool{true, false}) {
		t.Errorf("the terminal was told %v", said)
	}
}

func TestThePaneIsReadAtOnceWhenTheCLINoLongerVouchesForIt(t *testing.T) {
	running := session.SetOf(session.Running)
	for name, next := range map[string]session.Claim{
		"the turn ends":        {States: session.AtRest},
		"the report goes":      {},
		"it may be blocked":    {States: running | session.Blocked},
		"only a hook has said": {States: running, Once: true},
	} {
		looks := 0
		s := screenTracker{readAgain: func() { looks++ }}
		for range 2 {
			s.takeClaims([]session.Claim{{Source: session.Report, States: running}}, time.Now())
		}
		if !s.reportsRunning || looks != 0 {
			t.Errorf("while running: told is %v, after %d looks", s.reportsRunning, looks)
		}
		next.Source = session.Report
		if s.takeClaims([]session.Claim{next}, time.Now()); s.reportsRunning || looks != 1 {
			t.Errorf("%s: told is %v, after %d looks", name, s.reportsRunning, looks)
		}
	}
}

func TestThePaneIsReadOnceForWorkThatItHasNotShown(t *testing.T) {
	for shown, want := range map[bool]int{false: 1, true: 0} {
		looks := 0
		s := screenTracker{activity: activityTracker{working: shown}, readAgain: func() { looks++ }}
		work := session.Claim{Source: session.Transcript, States: session.SetOf(session.Running), At: time.Now()}
		s.takeClaims([]session.Claim{work, work}, work.At)
		if looks != want {
			t.Errorf("with work shown %t, it asked for %d looks", shown, looks)
		}
	}
}

func TestADialogOutlastsTheRedrawAfterAResize(t *testing.T) {
	s := screenTracker{screen: session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval)}}
	now := time.Now()
	for _, look := range []struct {
		size  string
		after time.Duration
		stays bool
	}{
		{size: "100x30", stays: false},
		{size: "70x24", stays: true},
		{size: "70x24", after: redrawTimeout / 2, stays: true},
		{size: "70x24", after: redrawTimeout, stays: false},
	} {
		s.measure(look.size, now.Add(look.after))
		got := s.screenClaim(rules.Reading{Away: true}, "half a dialog", now.Add(look.after))
		if got.States.Has(session.NeedsApproval) != look.stays {
			t.Errorf("%+v: got %q", look, got.States)
		}
	}
}

func TestAHalfRedrawnDialogKeepsItsKind(t *testing.T) {
	approval, question := session.SetOf(session.NeedsApproval), session.SetOf(session.NeedsInput)
	shaped := rules.Reading{Screen: session.Claim{States: question}, Shaped: true}
	for before, want := range map[session.StateSet]session.StateSet{approval: approval, session.AtRest: question} {
		now := time.Now()
		s := screenTracker{screen: session.Claim{States: before}, resized: now}
		if got := s.screenClaim(shaped, "enter confirm", now).States; got != want {
			t.Errorf("after %s, the shape of a dialog claims %q", before, got)
		}
	}
}

func TestAHalfErasedDialogIsNoNewOne(t *testing.T) {
	approval, question := session.SetOf(session.NeedsApproval), session.SetOf(session.NeedsInput)
	shaped := rules.Reading{Screen: session.Claim{States: question}, Shaped: true}
	for after, want := range map[time.Duration]session.StateSet{dialogLag / 2: approval, dialogLag: question} {
		s := screenTracker{screen: session.Claim{States: approval}, answered: time.Now()}
		if got := s.screenClaim(shaped, "enter confirm", s.answered.Add(after)).States; got != want {
			t.Errorf("%v after the answer, the shape of a dialog claims %q", after, got)
		}
	}
}

func TestADialogThatTheTitleOrTheScreenShowsLateIsNoNewOne(t *testing.T) {
	running := session.Claim{States: session.SetOf(session.Running)}
	dialog := session.Claim{States: session.SetOf(session.NeedsApproval)}
	type look struct{ screen, title session.Claim }
	for name, c := range map[string]struct {
		looks []look
		// opened is the look that must date the last one's claim.
		opened int
	}{
		"the title follows":  {looks: []look{{running, running}, {dialog, running}, {dialog, dialog}}, opened: 1},
		"the screen follows": {looks: []look{{running, running}, {running, dialog}, {dialog, dialog}}, opened: 1},
		"a second dialog":    {looks: []look{{running, running}, {dialog, dialog}, {dialog, running}, {dialog, dialog}}, opened: 3},
	} {
		s, start := screenTracker{everRead: true}, time.Now()
		at := func(i int) time.Time { return start.Add(time.Duration(i) * time.Second) }
		var claims []session.Claim
		for i, l := range c.looks {
			claims = s.update(l.screen, l.title, at(i))
		}
		if len(claims) != 1 || !claims[0].At.Equal(at(c.opened)) {
			t.Errorf("%s: got %+v, want one claim dated %v", name, claims, at(c.opened))
		}
	}
}
