package discover

import (
	"hash/maphash"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal"
	"agentdeck/providers/ttywatch"
)

// changeGap thins the reports of a changing screen, which only hold off a stall.
const changeGap = 5 * time.Second

// screenTracker turns the reads of an agent's pane into claims. It keeps no text.
type screenTracker struct {
	everRead      bool
	untitled      bool // the title is not one that its CLI sets
	screen, title session.Claim
	seed          maphash.Seed
	screenSum     uint64
	titleSum      uint64
	dialogSum     uint64    // of the words on screen, while that shows a dialog
	lastChange    time.Time // when a change of the screen was last reported
	menu          menuTracker
	activity      activityTracker
	// size is the pane's, and resized when that was seen to change.
	size    string
	resized time.Time
	// asked and answered are when the CLI itself last said that it was blocked, and that it no longer was.
	asked, answered time.Time
	// reports is set while the CLI gives its own state, and reportsRunning while it keeps saying "running", as it would not behind a dialog.
	reports, reportsRunning bool
	toolOpened              time.Time // when its transcript's open tool call began
	workDated               time.Time // the date of its transcript's last claim of work
	// readAgain asks for another read, and expect for more frequent ones.
	readAgain func()
	expect    func(dialog bool)
}

// dialogLag is how long a dialog may be on screen, or unseen there, after the CLI has spoken of it.
const dialogLag = 2 * time.Second

// takeClaims takes the CLI's own claims. A dialog is read only now and then, so its answer calls for a read.
func (s *screenTracker) takeClaims(claims []session.Claim, now time.Time) {
	for _, c := range claims {
		if c.States.Within(session.Blocked) {
			s.asked = now
		} else if c.States.Within(session.Unblocked) && s.dialog() && now.Sub(s.answered) > dialogLag {
			s.answered = now
			s.readAgain()
		}
		if c.States == session.SetOf(session.Running) {
			s.menu.noteWork()
		}
		switch c.Source {
		case session.Report:
			s.takeReport(c)
		case session.Transcript:
			s.takeTranscript(c)
			s.catchUpWithWork(c)
		}
	}
}

// takeTranscript expects a dialog just after a tool is called, unless the CLI would tell of it.
func (s *screenTracker) takeTranscript(c session.Claim) {
	if s.expect == nil {
		return
	}
	if !session.ToolOpen.Within(c.States) {
		s.toolOpened = time.Time{}
		s.expect(false)
		return
	}
	if !s.reports && !c.At.Equal(s.toolOpened) {
		s.toolOpened = c.At
		s.expect(true)
	}
}

// catchUpWithWork asks for a read if the transcript has news of work that the last read did not show.
// A spinner alone is read only once a second, and whether a turn has ended may depend on it.
func (s *screenTracker) catchUpWithWork(c session.Claim) {
	if c.States != session.SetOf(session.Running) || c.At.Equal(s.workDated) {
		return
	}
	s.workDated = c.At
	if !s.reports && !s.activity.working && s.readAgain != nil {
		s.readAgain()
	}
}

func (s *screenTracker) takeReport(c session.Claim) {
	running := c.States == session.SetOf(session.Running) && !c.Once
	if s.reportsRunning && !running && s.readAgain != nil {
		s.readAgain() // the screen matters once more
	}
	s.reports = c.States != 0
	s.reportsRunning = running
}

func (s *screenTracker) dialog() bool {
	return s.screen.States.Within(session.Blocked) || s.title.States.Within(session.Blocked)
}

// readScreen applies the agent's rules to a capture. A dialog counts in the result only if it is likely to stay.
func (a *agent) readScreen(c terminal.Capture, now time.Time, readAgain func(), expect func(bool)) ttywatch.Content {
	cli := a.cli()
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &a.screen
	s.readAgain = readAgain
	s.expect = expect
	reading := a.layout.Read(cli.Set, c.Screen, c.Title)
	s.activity.take(reading, c.Screen, s.seed, now)
	a.redrawn.Notify()
	titleSum := maphash.String(s.seed, c.Title)
	if titleSum != s.titleSum {
		s.titleSum = titleSum
		s.untitled = cli.Expect.Title != nil && !cli.Expect.Title.MatchString(c.Title)
		replace(a.titles, c.Title)
	}

	s.measure(c.Size, now)
	claim := s.screenClaim(reading, c.Screen, now)
	s.noticeNewDialog(claim, c.Screen, now)
	u := session.Update{Claims: s.update(claim, reading.Title, now)}
	screenSum := maphash.String(s.seed, c.Screen)
	if screenSum != s.screenSum && now.Sub(s.lastChange) >= changeGap {
		s.screenSum = screenSum
		s.lastChange = now
		u.LastActivity = now
	}
	if u.Claims != nil || !u.LastActivity.IsZero() {
		a.postLocked(u)
	}
	s.awaitClosing(now)
	return ttywatch.Content{Writer: a.PID, Dialog: s.dialog() && now.Sub(s.answered) > dialogLag, SelfReports: s.reportsRunning}
}

// closingDialogPoll is the pause between reads of a dialog that has been answered, and is still drawn.
const closingDialogPoll = 100 * time.Millisecond

// awaitClosing asks for another read of such a dialog. Left as it is, its claim would pass for the next tool's approval.
func (s *screenTracker) awaitClosing(now time.Time) {
	if s.dialog() && now.Sub(s.answered) < dialogLag {
		time.AfterFunc(closingDialogPoll, s.readAgain)
	}
}

// redrawTimeout is how long a CLI may take to draw its screen again for another size.
const redrawTimeout = 2 * time.Second

func (s *screenTracker) measure(size string, now time.Time) {
	if s.size != "" && size != s.size {
		s.resized = now
	}
	s.size = size
}

// screenClaim returns the screen's claim. One that a resize or an answer has torn says nothing new. An agent stays at rest
// behind the person's menu, between two views, and under a draft, which hides the hints that show it to be at rest.
func (s *screenTracker) screenClaim(r rules.Reading, screen string, now time.Time) session.Claim {
	claim := r.Screen
	inMenu := s.menu.take(r, now)
	if inMenu {
		claim = session.Claim{Source: session.Screen}
	}
	halfDrawn := r.Shaped && s.screen.States.Within(session.Blocked)
	tornByResize := (claim.States == 0 || halfDrawn) && now.Sub(s.resized).Abs() < redrawTimeout
	tornByAnswer := halfDrawn && now.Sub(s.answered).Abs() < dialogLag
	if !inMenu && (tornByResize || tornByAnswer) {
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

// noticeNewDialog has the next update date a dialog afresh if its words have changed, since
// one can replace another between two reads. A CLI that tells of its dialogs knows better.
func (s *screenTracker) noticeNewDialog(claim session.Claim, screen string, now time.Time) {
	if !claim.States.Within(session.Blocked) || !s.asked.IsZero() {
		return
	}
	sum := maphash.String(s.seed, incidental().ReplaceAllString(screen, ""))
	if sum != s.dialogSum && claim.States == s.screen.States && now.Sub(s.answered) > dialogLag {
		s.screen = session.Claim{At: now}
	}
	s.dialogSum = sum
}

// forgetScreen withdraws what was read, because the pane no longer shows the agent.
func (a *agent) forgetScreen() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forgetScreenLocked()
}

func (a *agent) forgetScreenLocked() {
	if a.screen.everRead {
		a.screen = screenTracker{seed: a.screen.seed}
		a.postLocked(session.Update{Claims: []session.Claim{{Source: session.Screen}, {Source: session.OSC}}})
	}
}

// update dates the claims that differ from the last read, and returns them.
func (s *screenTracker) update(screen, title session.Claim, now time.Time) (changed []session.Claim) {
	if screen.States == 0 && (s.screen.States.Within(session.Blocked) || s.screen.States == session.Unblocked) {
		screen.States = session.Unblocked
		screen.Why = "the dialog went"
	}
	if !s.everRead {
		s.everRead = true
		now = time.Time{} // found so, since who knows when
	}
	lastScreen, lastTitle := s.screen, s.title
	if differs(screen, lastScreen) {
		screen.At = s.date(screen, lastScreen, lastTitle, now)
		s.screen = screen
		changed = append(changed, screen)
	}
	if differs(title, lastTitle) {
		title.At = s.date(title, lastTitle, lastScreen, now)
		s.title = title
		changed = append(changed, title)
	}
	return changed
}

func differs(a, b session.Claim) bool {
	return a.States != b.States || a.Failure != b.Failure || a.Retrying != b.Retrying
}

// date returns when a claim of the screen or the title began. It replaces last, and other is the other one's.
// A dialog that is seen late keeps its first time, or it would pass for one that opened after its answer.
func (s *screenTracker) date(c, last, other session.Claim, now time.Time) time.Time {
	if c.States == last.States {
		return last.At
	}
	if !c.States.Within(session.Blocked) {
		return now
	}
	if now.After(s.asked) && now.Sub(s.asked) < dialogLag {
		return s.asked
	}
	notShownYet := !last.States.Within(session.Blocked) && !last.At.After(other.At)
	if other.States.Within(session.Blocked) && notShownYet {
		return other.At
	}
	return now
}

// replace replaces the value in a channel that holds one. There must be no other sender.
func replace[T any](c chan T, v T) {
	select {
	case <-c:
	default:
	}
	c <- v
}
