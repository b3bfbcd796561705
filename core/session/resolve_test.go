package session

import (
	"testing"
	"time"
)

var epoch = time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)

func at(seconds float64) time.Time { return epoch.Add(time.Duration(seconds * float64(time.Second))) }

func claim(source Source, states StateSet, seconds float64) Claim {
	return Claim{Source: source, States: states, At: at(seconds)}
}

func hook(state State, seconds float64) Claim {
	return Claim{Source: Report, States: SetOf(state), At: at(seconds), Once: true}
}

func TestResolve(t *testing.T) {
	running, approval, done := SetOf(Running), SetOf(NeedsApproval), SetOf(Done)
	for _, c := range []struct {
		name    string
		claims  []Claim
		now     float64
		state   State
		source  Source
		recheck float64
	}{
		{"no evidence", nil, 0, Unknown, Detect, 0},
		{"withdrawn", []Claim{claim(Report, done, 0), {Source: Report}}, 1, Unknown, Detect, 0},
		{"weak signs stay weak", []Claim{claim(Report, SetOf(Idle), 0), claim(Transcript, done, 1), claim(OSC, done, 1), claim(Screen, done, 1)}, 2, Idle, Report, 0},
		{"the transcript says how a turn ended", []Claim{claim(Report, AtRest, 1), claim(Transcript, SetOf(Error), 0)}, 2, Error, Report, 0},
		{"at rest alone is never done", []Claim{claim(Report, AtRest, 1), claim(Transcript, running, 0)}, 2, Idle, Report, 0},
		{"a blocked title takes its kind from the screen", []Claim{claim(OSC, Blocked, 0), claim(Screen, SetOf(NeedsInput), 0)}, 1, NeedsInput, OSC, 0},
		{"an open tool runs", []Claim{claim(Transcript, ToolOpen, 0)}, 1, Running, Transcript, 30},
		{"an open tool waits if a dialog shows", []Claim{claim(Transcript, ToolOpen, 1), claim(OSC, Blocked, 0)}, 1, NeedsApproval, Transcript, 0},
		{"no dialog is no state", []Claim{claim(Screen, Unblocked, 0)}, 1, Unknown, Screen, 0},
		{"a new dialog beats running at once", []Claim{claim(Report, running, 0), claim(Screen, approval, 0.1)}, 0.1, NeedsApproval, Screen, 0},
		{"an old dialog may be lingering", []Claim{claim(Screen, approval, 0), claim(Report, running, 1)}, 2, Running, Report, 3},
		{"an old dialog that stays wins", []Claim{claim(Screen, approval, 0), claim(Report, running, 1)}, 3, NeedsApproval, Screen, 0},
		{"running stands again when the dialog goes", []Claim{claim(Report, running, 0), claim(Screen, approval, 1), claim(Screen, Unblocked, 2)}, 99, Running, Report, 0},
		{"a new dialog beats rest at once", []Claim{claim(Report, done, 0), claim(Screen, approval, 1)}, 1, NeedsApproval, Screen, 0},
		{"a denied dialog may be lingering", []Claim{claim(Screen, approval, 0), claim(Report, SetOf(Idle), 1)}, 2, Idle, Report, 3},
		{"a dialog that stays beats rest", []Claim{claim(Screen, approval, 0), claim(Report, SetOf(Idle), 1)}, 3, NeedsApproval, Screen, 0},
		{"a dialog beats a report that knows of none", []Claim{claim(Report, Unblocked, 0), claim(Screen, approval, 1)}, 1, NeedsApproval, Screen, 0},
		{"an unproven running stalls", []Claim{claim(Transcript, running, 0)}, 30, Unknown, Stall, 0},
		{"a spinner proves running", []Claim{claim(Transcript, running, 0), claim(OSC, running, 0)}, 99, Running, Transcript, 0},
		{"a hook's running stalls", []Claim{hook(Running, 0)}, 31, Unknown, Stall, 0},
		{"a hook lapses when the turn ends", []Claim{hook(Running, 0), claim(Transcript, SetOf(Idle), 1)}, 2, Idle, Transcript, 0},
		{"a hook lapses when its dialog goes", []Claim{hook(NeedsApproval, 0), claim(Screen, Unblocked, 1), {Source: Screen}}, 2, Unknown, Detect, 0},
		{"older evidence does not end a hook", []Claim{hook(NeedsApproval, 1), claim(Transcript, running, 0)}, 2, NeedsApproval, Report, 0},
		{"a hook's running outlasts a dialog", []Claim{hook(Running, 0), claim(Screen, approval, 1), claim(Screen, Unblocked, 2)}, 3, Running, Report, 32},
	} {
		t.Run(c.name, func(t *testing.T) {
			var e Evidence
			for _, claim := range c.claims {
				e.Put(claim)
			}
			v, recheck := e.Resolve(at(c.now))
			if v.State != c.state || v.Source != c.source {
				t.Errorf("got %s by %s, want %s by %s", v.State, v.Source, c.state, c.source)
			}
			if recheck.IsZero() != (c.recheck == 0) || c.recheck != 0 && !recheck.Equal(at(c.recheck)) {
				t.Errorf("recheck at %v, want %v s", recheck, c.recheck)
			}
		})
	}
}

func TestAnAnswerThatIsReadLateStillLeavesTimeForALook(t *testing.T) {
	e := Evidence{Now: at(0)}
	e.Put(claim(Transcript, ToolOpen, 0))
	e.Put(claim(Screen, SetOf(NeedsApproval), 0))
	for _, now := range []float64{9, 10} { // the second only repeats the first
		e.Now = at(now)
		e.Put(claim(Transcript, SetOf(Running), 1))
		if v, recheck := e.Resolve(e.Now); v.State != Running || !recheck.Equal(at(11)) {
			t.Errorf("at %v s: got %s until %v, want running until 11 s", now, v.State, recheck)
		}
	}
}

func TestSignsOfLifeHoldOffAStall(t *testing.T) {
	e := Evidence{LastActivity: at(20)}
	e.Put(claim(Transcript, SetOf(Running), 0))
	if v, recheck := e.Resolve(at(40)); v.State != Running || !recheck.Equal(at(50)) {
		t.Errorf("got %s until %v, want running until 50 s", v.State, recheck)
	}
}

func TestAToolIsNamedOnlyDuringATurn(t *testing.T) {
	for states, want := range map[StateSet]string{SetOf(Running): "Bash", SetOf(NeedsApproval): "Bash", AtRest: ""} {
		var e Evidence
		e.Put(claim(Report, states, 0))
		e.Put(Claim{Source: Transcript, States: ToolOpen, Tool: "Bash"})
		if v, _ := e.Resolve(at(1)); v.Tool != want {
			t.Errorf("%s: tool %q, want %q", states, v.Tool, want)
		}
	}
}

func TestPrintableIsOneHarmlessLine(t *testing.T) {
	for text, want := range map[string]string{
		"\t修复\n登录\t": "修复 登录", "\x1b[2J\u009b": "\ufffd[2J\ufffd", "a\u202eb": "ab", "\xff": "\ufffd", "0123456789abc": "0123456789",
	} {
		if got := Printable(text, 10); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
