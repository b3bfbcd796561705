package discover

import (
	"hash/maphash"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

func TestOnlyWorkAndOutputCountAsActivity(t *testing.T) {
	const before, after = "a\nb\nc\n12:00\n", "b\nc\nd\n12:00\n"
	running := session.Claim{States: session.SetOf(session.Running)}
	for name, c := range map[string]struct {
		earlier rules.Reading
		reading rules.Reading
		screen  string
		want    bool
	}{
		"nothing new":        {screen: before},
		"a clock":            {screen: "a\nb\nc\n12:01\n"},
		"a long draft":       {screen: after, reading: rules.Reading{Draft: true}},
		"a menu":             {screen: after, reading: rules.Reading{Shaped: true}},
		"output":             {screen: after, want: true},
		"work, with a draft": {screen: before, reading: rules.Reading{Screen: running, Draft: true}, want: true},
		"the end of work":    {screen: before, earlier: rules.Reading{Screen: running}, want: true},
		"work, in the title": {screen: before, reading: rules.Reading{Title: running}, want: true},
	} {
		var tracker activityTracker
		seed, now := maphash.MakeSeed(), time.Now()
		tracker.take(c.earlier, before, seed, now.Add(-time.Minute))
		tracker.take(c.reading, c.screen, seed, now)
		if got := tracker.last.Equal(now); got != c.want {
			t.Errorf("%s counts as activity: %t", name, got)
		}
	}
}
