package ttywatch

import (
	"strings"
	"testing"
	"time"
)

func TestWhenABusyTerminalIsRead(t *testing.T) {
	// A character is a tick: . silence, w a small write, W a burst, k a key and its echo. Looks are L, and Q is quiet again.
	for _, c := range []struct {
		name, writes, want string
		dialog             bool
	}{
		{"a spinner is looked at on the beat", "wwwwwwwwwwwwwwww", ".............L..", false},
		{"a pause earns a read", "www....", "....L..", false},
		{"a burst earns one at once, and one when it ends", "wwW....", "..L.L..", false},
		{"heavy streaming earns no more", "WWWWWWWWWW", "L.........", false},
		{"a dialog's blinking is no pause", "k...w...w...w..", ".............L.", true},
		{"with no key it waits for the slower beat", "w...w...w...w...w...w...w...", "..........................L.", true},
		{"unless it is redrawn", "w...W.", "....L.", true},
		{"or stops blinking", "w....................", "....................L", true},
		{"silence calms it", "w....................", "..L.................Q", false},
	} {
		r, now := pacer{dialog: c.dialog}, time.Now()
		var got strings.Builder
		for i, w := range c.writes {
			bytes := map[rune]int64{'w': 40, 'k': 40, 'W': 2000}[w]
			a := activity{wrote: bytes > 0, bytes: bytes, input: w == 'k'}
			due := schedule{output: i == 13 || i == 26, dialogs: i == 26}
			switch read, quiet := r.step(now.Add(time.Duration(i)*tick), a, due, newBudget()); {
			case read:
				got.WriteByte('L')
			case quiet:
				got.WriteByte('Q')
			default:
				got.WriteByte('.')
			}
		}
		if got.String() != c.want {
			t.Errorf("%s:\nwrites %s\n   got %s\n  want %s", c.name, c.writes, &got, c.want)
		}
	}
}

func TestAnExpectedDialogIsSoughtAsFarAsTheBudgetAllows(t *testing.T) {
	p := newBudget()
	now := time.Now()
	// seek plays a spinner for a while after a tool opens.
	seek := func() (looks int, longest time.Duration) {
		r := pacer{lastRead: now, expectUntil: now.Add(expectFor)}
		for end := now.Add(2 * time.Second); now.Before(end); now = now.Add(r.interval(now)) {
			last := r.lastRead
			if read, _ := r.step(now, activity{wrote: true, bytes: 40}, schedule{}, p); read {
				looks, longest = looks+1, max(longest, now.Sub(last))
			}
		}
		return looks, longest
	}
	if looks, longest := seek(); looks != 18 || longest > 3*fastTick {
		t.Errorf("the first tool got %d looks, up to %v apart", looks, longest)
	}
	began, all := now, 0
	for range 100 {
		looks, _ := seek()
		all += looks
	}
	if earned := int(now.Sub(began) / fastReadEvery); all < earned || all > earned+fastReadBurst {
		t.Errorf("tools without end got %d looks, and earned %d", all, earned)
	}
}

func TestABurstThatFoundADialogLeavesRoomForTheNext(t *testing.T) {
	var r pacer
	now := time.Now()
	for i := range 3 {
		now = now.Add(tick)
		if read, _ := r.step(now, activity{wrote: true, bytes: 2000}, schedule{}, newBudget()); !read {
			t.Fatalf("dialog %d got no read", i)
		}
		r.noteDialog(true, newBudget())
		r.noteDialog(false, newBudget())
	}
}
