package coordinator

import (
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// minJump is the smallest change of the clock that is not taken for a busy machine.
const minJump = 2 * time.Second

// clock is the wall clock, which dates all evidence. It tells when that was set, or ran on while the machine slept.
type clock struct {
	wall   func() time.Time
	last   time.Time // the latest reading
	steady time.Time // the same, by the monotonic clock
	due    time.Time // when the next was to be taken at the latest, or zero
}

// read returns the time, and how much further it has moved since the last reading than we were awake for.
func (c *clock) read() (now time.Time, jump time.Duration) {
	now = c.wall().Round(0)
	steady := time.Now()
	awake := steady.Sub(c.steady)
	if !c.due.IsZero() { // on Windows, and in a stopped process, the monotonic clock runs on too
		awake = min(awake, max(0, c.due.Sub(c.last)))
	}
	jump = now.Sub(c.last) - awake
	if c.last.IsZero() || jump.Abs() < minJump {
		jump = 0
	}
	c.last = now
	c.steady = steady
	return now, jump
}

// now reads the clock, and has the state allow for any jump in it.
func (c *Coordinator) now() time.Time {
	now, jump := c.clock.read()
	if jump != 0 {
		c.state.jumped(jump, now)
	}
	return now
}

// jumped keeps a jump of the clock from counting as time that passed.
func (s *state) jumped(by time.Duration, now time.Time) {
	cause := history.Asleep
	if by < 0 {
		cause = history.ClockSetBack
		s.model = s.model.Shift(by)
	}
	s.timeline.Pause(cause, now.Add(-by))
	s.timeline.Resume(now)
	for _, r := range s.rows {
		if r.verdict.State == session.Running {
			r.evidence.LastActivity = now
		}
		r.tracker.Jumped(by, now)
		r.resolve(now)
	}
}
