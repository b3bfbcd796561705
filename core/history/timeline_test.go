package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestGrowingTotalsWaitForTheNextTransitionAndOnlyTheNewestStay(t *testing.T) {
	type reading struct {
		second int
		input  int64
		state  session.State
	}
	for name, test := range map[string]struct {
		readings []reading
		want     string
		wakes    bool
	}{
		"growth alone":      {[]reading{{1, 20, session.Running}, {2, 30, session.Running}}, "30", false},
		"then a new state":  {[]reading{{1, 20, session.Running}, {2, 30, session.Running}, {3, 40, session.NeedsApproval}}, "30 40", true},
		"then a fall":       {[]reading{{1, 20, session.Running}, {2, 5, session.Running}}, "20 5", true},
		"then a new minute": {[]reading{{59, 20, session.Running}, {60, 30, session.Running}}, "20 30", true},
	} {
		t.Run(name, func(t *testing.T) {
			feed := NewFeed()
			timeline := NewTimeline(feed)
			observe := func(r reading) {
				o := Observation{Session: Session{Key: "a"}, State: r.state, Reading: Reading{Numbers: Numbers{Known: Tokens, Input: r.input}}}
				timeline.Observe(o, noon.Add(time.Duration(r.second)*time.Second))
			}
			observe(reading{0, 10, session.Running})
			<-feed.Ready()
			feed.Take()
			for _, r := range test.readings {
				observe(r)
			}
			if woke := len(feed.Ready()) > 0; woke != test.wakes {
				t.Errorf("the reader was woken: %t", woke)
			}
			timeline.Advance(noon.Add(CheckpointEvery))
			if len(feed.Ready()) == 0 {
				t.Error("not even a checkpoint woke the reader")
			}
			var inputs []string
			for _, got := range feed.Take() {
				if got.Kind == Changed {
					inputs = append(inputs, fmt.Sprint(got.Reading.Input))
				}
			}
			if got := strings.Join(inputs, " "); got != test.want {
				t.Errorf("got the totals %q, want %q", got, test.want)
			}
		})
	}
}
