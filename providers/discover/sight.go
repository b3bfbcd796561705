package discover

import (
	"hash/maphash"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/pulse"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal/tmux"
)

// stirGap thins the reports of a changing screen, which only hold off a stall.
const stirGap = 5 * time.Second

// sight is what was last seen of an agent's pane. It keeps no text.
type sight struct {
	looked              bool
	untitled            bool // the title is not one that its CLI sets
	screen, title       session.Claim
	seed                maphash.Seed
	screenSum, titleSum uint64
	dialogSum           uint64 // of the words on screen, while that shows a dialog
	stirred             time.Time
	menu                menuTracker
	activity            activityTracker
	// size is the pane's, and resized when that was seen to change.
	size    string
	resized time.Time
	// asked and answered are when the CLI itself last said that it was blocked, and that it no longer was.
	asked, answered time.Time
	// reports is set while the CLI gives its own state, and told while it keeps saying "running", as it would not behind a dialog.
	reports, told bool
	opened        time.Time // when its transcript's open tool call began
	// again asks for another look, and expect for keener ones.
	again  func()
	expect func(dialog bool)
}

// lingers is how long a dialog may be on screen, or unseen there, after the CLI has spoken of it.
const lingers = 2 * time.Second

// hear takes the CLI's own claims. A dialog is looked at only now and then, so its answer calls for a look.
func (s *sight) hear(claims []session.Claim, now time.Time) {
	for _, c := range claims {
		if c.States.Within(session.Blocked) {
			s.asked = now
		} else if c.States.Within(session.Unblocked) && s.dialog() && now.Sub(s.answered) > lingers {
			s.answered = now
			s.again()
		}
		if c.States == session.SetOf(session.Running) {
			s.menu.work()
		}
		s.foresee(c)
	}
}

// foresee expects a dialog just after a tool is called, unless the CLI would tell of it.
func (s *sight) foresee(c session.Claim) {
	switch open := session.ToolOpen.Within(c.States); {
	case c.Source == session.Report:
		s.takeReport(c)
	case c.Source != session.Transcript || s.expect == nil:
	case open && !s.reports && !c.At.Equal(s.opened):
		s.opened = c.At
		s.expect(true)
	case !open:
		s.opened = time.Time{}
		s.expect(false)
	}
}

func (s *sight) takeReport(c session.Claim) {
	told := c.States == session.SetOf(session.Running) && !c.Once
	if s.told && !told && s.again != nil {
		s.again() // the screen matters once more
	}
	s.reports, s.told = c.States != 0, told
}

func (s *sight) dialog() bool {
	return s.screen.States.Within(session.Blocked) || s.title.States.Within(session.Blocked)
}

// see applies the agent's rules to a capture. A dialog counts in the scene only if it is likely to stay.
func (a *agent) see(c tmux.Capture, now time.Time, again func(), expect func(bool)) pulse.Scene {
	k := a.d.catalog().Named(a.name)
	a.mu.Lock()
	defer a.mu.Unlock()
	reading := a.nesting.Read(k.Set, c.Screen, c.Title)
	s := &a.sight
	s.again, s.expect = again, expect
	s.activity.see(reading, c.Screen, s.seed, now)
	provider.Signal(a.redrawn)
	s.measure(c.Size, now)
	screen, title := s.screenClaim(reading, c.Screen, now), reading.Title
	if sum := maphash.String(s.seed, c.Title); sum != s.titleSum {
		s.titleSum = sum
		s.untitled = k.Expect.Title != nil && !k.Expect.Title.MatchString(c.Title)
		offer(a.titles, c.Title)
	}
	s.reread(screen, c.Screen, now)
	u := session.Update{Claims: s.update(screen, title, now)}
	if sum := maphash.String(s.seed, c.Screen); sum != s.screenSum && now.Sub(s.stirred) >= stirGap {
		s.screenSum, s.stirred, u.Stirred = sum, now, now
	}
	if u.Claims != nil || !u.Stirred.IsZero() {
		a.postLocked(u)
	}
	s.awaitClosing(now)
	return pulse.Scene{Writer: a.PID, Dialog: s.dialog() && now.Sub(s.answered) > lingers, Told: s.told}
}

// closingEvery is the pause between looks at a dialog that has been answered, and is still drawn.
const closingEvery = 100 * time.Millisecond

// awaitClosing asks for another look at such a dialog. Left as it is, its claim would pass for the next tool's approval.
func (s *sight) awaitClosing(now time.Time) {
	if s.dialog() && now.Sub(s.answered) < lingers {
		time.AfterFunc(closingEvery, s.again)
	}
}

// redrawTakes is how long a CLI may take to draw its screen again for another size.
const redrawTakes = 2 * time.Second

func (s *sight) measure(size string, now time.Time) {
	if s.size != "" && size != s.size {
		s.resized = now
	}
	s.size = size
}

// screenClaim returns the screen's claim. One that a resize has torn says nothing new. An agent stays at rest
// behind the person's menu, between two views, and under a draft, which hides the hints that show it to be at rest.
func (s *sight) screenClaim(r rules.Reading, screen string, now time.Time) session.Claim {
	claim := r.Screen
	inMenu := s.menu.see(r, now)
	if inMenu {
		claim = session.Claim{Source: session.Screen}
	}
	torn := claim.States == 0 || r.Shaped && s.screen.States.Within(session.Blocked)
	if torn && !inMenu && now.Sub(s.resized).Abs() < redrawTakes {
		return s.screen
	}
	covered := inMenu || r.Command || r.Draft || strings.TrimSpace(screen) == ""
	if claim.States == 0 && covered && s.screen.States.Within(session.AtRest) {
		return s.screen
	}
	return claim
}

// incidental matches what changes in a dialog that stays: timers, the cursor, frames and line breaks.
var incidental = lazy.Regexp(`\b\d+(\.\d+)? ?(ms|s|m|h)\b|\b\d+(:\d\d)+\b|[^\pL\pN]`)

// reread has the next update date a dialog afresh if its words have changed, since
// one can replace another between two looks. A CLI that tells of its dialogs knows better.
func (s *sight) reread(claim session.Claim, screen string, now time.Time) {
	if !claim.States.Within(session.Blocked) || !s.asked.IsZero() {
		return
	}
	sum := maphash.String(s.seed, incidental().ReplaceAllString(screen, ""))
	if sum != s.dialogSum && claim.States == s.screen.States && now.Sub(s.answered) > lingers {
		s.screen = session.Claim{At: now}
	}
	s.dialogSum = sum
}

// blind withdraws what was seen, because the pane no longer shows the agent.
func (a *agent) blind() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := &a.sight; s.looked {
		*s = sight{seed: s.seed}
		a.postLocked(session.Update{Claims: []session.Claim{{Source: session.Screen}, {Source: session.OSC}}})
	}
}

// update dates the claims that differ from the last look, and returns them.
func (s *sight) update(screen, title session.Claim, now time.Time) (changed []session.Claim) {
	if screen.States == 0 && (s.screen.States.Within(session.Blocked) || s.screen.States == session.Unblocked) {
		screen.States, screen.Why = session.Unblocked, "the dialog went"
	}
	if !s.looked {
		s.looked, now = true, time.Time{} // found so, since who knows when
	}
	lastScreen, lastTitle := s.screen, s.title
	if screen.States != lastScreen.States {
		screen.At = s.date(screen, lastScreen, lastTitle, now)
		s.screen = screen
		changed = append(changed, screen)
	}
	if title.States != lastTitle.States {
		title.At = s.date(title, lastTitle, lastScreen, now)
		s.title = title
		changed = append(changed, title)
	}
	return changed
}

// date returns when a claim of the screen or the title began. It replaces last, and other is the other one's.
// A dialog that is seen late keeps its first time, or it would pass for one that opened after its answer.
func (s *sight) date(c, last, other session.Claim, now time.Time) time.Time {
	if !c.States.Within(session.Blocked) {
		return now
	}
	if now.After(s.asked) && now.Sub(s.asked) < lingers {
		return s.asked
	}
	notShownYet := !last.States.Within(session.Blocked) && !last.At.After(other.At)
	if other.States.Within(session.Blocked) && notShownYet {
		return other.At
	}
	return now
}

// offer replaces the value in a channel that holds one. There must be no other sender.
func offer[T any](c chan T, v T) {
	select {
	case <-c:
	default:
	}
	c <- v
}
