package session

import (
	"testing"
	"time"
)

func stoppedAt(id string, since time.Time, limits ...Limit) Session {
	s := Session{ID: id, State: Error, Reason: ReasonLimit, Since: since}
	s.Provider = "a"
	s.Limits = limits
	return s
}

func TestAStopIsPutDownToTheWindowThatIsUsedUp(t *testing.T) {
	soon, late := noon.Add(time.Hour), noon.Add(72*time.Hour)
	hours := func(used float64) Limit { return Limit{WindowMinutes: 300, UsedPercent: used, ResetsAt: soon} }
	week := func(used float64) Limit { return Limit{WindowMinutes: 10080, UsedPercent: used, ResetsAt: late} }
	for name, test := range map[string]struct {
		agent Session
		want  time.Time
	}{
		"the short one":                  {agent: stoppedAt("a-1", noon, hours(100), week(96)), want: soon},
		"both, so the later":             {agent: stoppedAt("a-1", noon, hours(104), week(100)), want: late},
		"read just before":               {agent: stoppedAt("a-1", noon, hours(98), week(40)), want: soon},
		"neither, as with a rate":        {agent: stoppedAt("a-1", noon, hours(60), week(91))},
		"one that had reset before":      {agent: stoppedAt("a-1", soon.Add(time.Minute), hours(100))},
		"one that began after the stop":  {agent: stoppedAt("a-1", noon.Add(-6*time.Hour), hours(100))},
		"a CLI that tells of no windows": {agent: stoppedAt("a-1", noon)},
	} {
		s := Snapshot{Sessions: []Session{test.agent}}
		if got := s.ResetOf(&s.Sessions[0]); !got.Equal(test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestOnlySessionsAtOneLimitAreOneStop(t *testing.T) {
	full := Limit{WindowMinutes: 300, UsedPercent: 100, ResetsAt: noon.Add(3 * time.Hour)}
	const together, apart = "a-1 and 1 more stopped: LIMIT", "a-1 stopped: LIMIT"
	for name, test := range map[string]struct {
		limits []Limit
		edit   func(*Session)
		want   string
	}{
		"an hour later in the window": {limits: []Limit{full}, edit: func(s *Session) { s.Since = noon.Add(time.Hour) }, want: together + " until 15:00"},
		"another account":             {limits: []Limit{full}, edit: func(s *Session) { s.Home = "/work" }, want: apart + " until 15:00"},
		"with a dialog":               {limits: []Limit{full}, edit: func(s *Session) { s.State = NeedsInput }, want: apart + " until 15:00"},
		"no reset, and soon after":    {edit: func(s *Session) { s.Since = noon.Add(time.Minute) }, want: together},
		"no reset, and an hour later": {edit: func(s *Session) { s.Since = noon.Add(time.Hour) }, want: apart},
		"no reset, and another model": {edit: func(s *Session) { s.Model = "other" }, want: apart},
		"another failure":             {edit: func(s *Session) { s.Reason = ReasonAuth }, want: apart},
	} {
		s := Snapshot{Sessions: []Session{stoppedAt("a-1", noon, test.limits...), stoppedAt("a-2", noon)}}
		test.edit(&s.Sessions[1])
		if got := s.News(&s.Sessions[0], Error, noon); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
