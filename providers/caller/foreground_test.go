package caller

import (
	"testing"
	"time"

	"agentdeck/providers/proc"
)

// In "sh -c 'claude; agentdeck focus'", the shell and the agent start in one tick of the kernel's clock.
func TestASpanLeavesOutWhatStartedTogetherWithItsAgent(t *testing.T) {
	started := time.Now()
	s := newSpan(proc.Process{Started: started}, "robo")
	if s.covers(started.Add(time.Millisecond)) {
		t.Error("it covers another reading of the same tick")
	}
	if !s.covers(started.Add(10 * time.Millisecond)) {
		t.Error("it does not cover the next tick")
	}
}

// The monotonic clock stands still while the machine sleeps, and a process's age does not.
func TestSpansGoByTheWallClock(t *testing.T) {
	var l ForegroundLog
	p := proc.Process{PID: 2, Started: time.Now()}
	for _, holds := range []bool{true, false, true} {
		l.Note(p, "robo", holds)
	}
	spans := l.all() // which ends the second, since there is no such process
	if len(spans) != 2 {
		t.Fatalf("got %+v", spans)
	}
	for _, s := range spans {
		if s.From != s.From.Round(0) || s.Until != s.Until.Round(0) { // Equal would ignore the difference
			t.Errorf("%v to %v has a monotonic reading", s.From, s.Until)
		}
	}
}
