//go:build !darwin || cgo

package windowtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

// Agent returns a session in a pane that has been in its state for so many minutes at [Start].
func Agent(id, title string, state session.State, minutes int) session.Session {
	provider, _, _ := strings.Cut(id, "-")
	s := session.Session{ID: id, Key: session.Key{Host: session.Local}, State: state, Since: Start().Add(-time.Duration(minutes) * time.Minute)}
	s.Place = session.Place{Provider: provider, Pane: "%1", Dir: "/src/shop"}
	s.Can = []session.Op{session.OpFocus, session.OpContinue, session.OpInterrupt, session.OpQueue, session.OpClose}
	s.Can = s.Offers()
	s.Title = title
	return s
}

// StatusOf returns a status with the default preferences, in which each session that can have an alert has one.
func StatusOf(sessions ...session.Session) deck.Status {
	status := deck.Status{Snapshot: session.Snapshot{Sessions: sessions, Prefs: prefs.Default()}}
	for _, s := range sessions {
		if s.State.Alerts() {
			status.Alerts = append(status.Alerts, session.Alert{Session: s.ID, Kind: s.State, Since: s.Since})
		}
	}
	return status
}

// Crowd returns so many sessions, in every state and with all kinds of figures.
func Crowd(count int) []session.Session {
	kinds := []session.Session{
		Agent("robo", "fix login", session.NeedsApproval, 20),
		Agent("ada", "round the totals", session.NeedsInput, 3),
		Agent("ada", "修复登录测试", session.Running, 4),
		Agent("robo", "review-cart", session.Done, 1),
		Agent("robo", "release notes", session.Done, 75),
		Agent("ada", "upgrade the payment library", session.Idle, 130),
	}
	kinds[0].Activity = "Bash"
	kinds[0].Branch = "main"
	kinds[0].CostUSD = new(6.96)
	kinds[1].Asks = true
	kinds[1].Mode = session.Auto
	kinds[1].Dir = "/src/billing"
	kinds[2].Activity = "Edit"
	kinds[2].Dir = "/src/api"
	kinds[2].Queued = 2
	kinds[2].Context = &session.Context{Used: 116_000, Size: 200_000}
	kinds[2].Changes = &session.Changes{Files: 3, Added: new(27), Removed: new(5)}
	kinds[2].Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: 82, ResetsAt: Start().Add(90 * time.Minute), At: Start()}}
	kinds[3].Task = "review-cart"
	kinds[4].Dir = "/src/docs"
	kinds[4].Unread = 1
	kinds[5].Muted = true
	sessions := make([]session.Session, count)
	for i := range sessions {
		s := kinds[i%len(kinds)]
		s.ID = fmt.Sprint(s.Provider, "-", i+1)
		s.Model = s.Provider + "-large"
		s.Tokens = &session.Tokens{Input: 8400, Output: 1100}
		sessions[i] = s
	}
	return sessions
}

// EachLook runs a test for a window that is light, dark and enlarged, in Chinese, and as small as it can be.
// The test fills in the options' screens and sessions, and takes a [Window.Shot] with the look's name.
func EachLook(t *testing.T, test func(t *testing.T, name string, o Options)) {
	t.Helper()
	english := StatusOf()
	chinese := StatusOf()
	chinese.Prefs.Language = "zh"
	for name, o := range map[string]Options{
		"light":         {Status: english},
		"dark-2x":       {Status: english, Dark: true, Scale: 2},
		"zh":            {Status: chinese},
		"smallest":      {Status: english, Size: Smallest()},
		"zh-dark-small": {Status: chinese, Dark: true, Scale: 2, Size: Smallest()},
	} {
		t.Run(name, func(t *testing.T) { test(t, name, o) })
	}
}

// With returns the options with these sessions, and their alerts.
func (o Options) With(sessions ...session.Session) Options {
	preferred := o.Status.Prefs
	o.Status = StatusOf(sessions...)
	o.Status.Prefs = preferred
	return o
}
