package deck_test

import (
	"errors"
	"fmt"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// epoch starts a blink and a round of the rail.
var epoch = time.Unix(1_800_000_000, 0)

// rig drives a model as the coordinator does, on a clock of its own.
type rig struct {
	session.Snapshot
	model   deck.Model
	now     time.Time
	next    time.Time
	intents []session.Intent
}

func newRig(sessions ...session.Session) *rig {
	r := &rig{now: epoch}
	r.Sessions = sessions
	return r.advance()
}

func (r *rig) keep(in *session.Intent) {
	if in != nil {
		r.intents = append(r.intents, *in)
	}
}

func (r *rig) advance() *rig {
	var in *session.Intent
	r.model, in, r.next = r.model.Advance(&r.Snapshot, r.now)
	r.keep(in)
	return r
}

// wait lets time pass, and advances the model only when it asked for that.
func (r *rig) wait(d time.Duration) *rig {
	end := r.now.Add(d)
	for !r.next.IsZero() && !r.next.After(end) {
		r.now = r.next
		r.advance()
	}
	r.now = end
	return r
}

func (r *rig) press(b deck.Button, motion deck.Motion) *rig {
	var in *session.Intent
	r.model, in = r.model.Press(deck.Edge{Button: b, Motion: motion}, &r.Snapshot, r.now)
	r.keep(in)
	return r.advance()
}

func (r *rig) tap(b deck.Button) *rig { return r.press(b, deck.Tap) }

func (r *rig) change(edit func(*rig)) *rig {
	edit(r)
	return r.advance()
}

// alert puts a session in a state, and lists its alert last.
func (r *rig) alert(id string, kind session.State) *rig {
	r.Find(id).State, r.Find(id).Since = kind, r.now
	r.Alerts = append(r.Alerts, session.Alert{Session: id, Kind: kind, Since: r.now, Ring: r.now})
	return r.advance()
}

func (r *rig) finish(text string, err error) *rig {
	r.model = r.model.Finish(r.intents[len(r.intents)-1], session.Result{Message: message.Plain(text)}, err, r.now)
	return r.advance()
}

func (r *rig) drawAt(at time.Time) (f screen.Frame, next time.Time) {
	next = r.model.Draw(&f, &r.Snapshot, at)
	return f, next
}

func (r *rig) frame() screen.Frame {
	f, _ := r.drawAt(r.now)
	return f
}

func agent(id, title string, state session.State) session.Session {
	s := session.Session{ID: id, State: state, Since: epoch.Add(-83 * time.Second)}
	s.Title, s.Dir, s.Pane = title, "/src/shop", "%1"
	s.Can = []session.Op{session.OpFocus, session.OpContinue, session.OpInterrupt, session.OpQueue, session.OpClose}
	return s
}

// busy is a session of which everything is known.
func busy(id, title string) session.Session {
	s := agent(id, title, session.Running)
	s.Activity, s.Model, s.TurnStart = "Bash", "gpt-5.6-sol", epoch.Add(-293*time.Second)
	s.Tokens, s.CostUSD = &session.Tokens{Input: 25400, Output: 5500}, new(6.96)
	s.Changes = &session.Changes{Files: 3, Added: new(120), Removed: new(20)}
	return s
}

func trio() *rig {
	return newRig(busy("claude-1", "fix login"), agent("codex-1", "api", session.Idle), agent("pi-1", "docs", session.Idle))
}

// home shows the first of trio's sessions after an edit.
func home(edit func(*session.Session)) *rig {
	return trio().change(func(r *rig) { edit(&r.Sessions[0]) })
}

func crowd(n int) *rig {
	var all []session.Session
	for i := range n {
		all = append(all, agent(fmt.Sprint("gemini-", i+1), "shop", session.State(i%7)))
	}
	return newRig(all...)
}

func lostThree(r *rig) { r.Lost = 3 }

func troubled(r *rig) {
	r.Problems = []message.Message{message.Plain("config.toml:3: unknown key motoin")}
}

func unapproved(r *rig) {
	r.Problems = append([]message.Message{{Code: message.AwaitsApproval}}, r.Problems...)
}

// nearLimit gives a session the readings of two windows.
func nearLimit(s *session.Session) {
	s.Provider = "claude"
	s.Limits = []session.Limit{
		{WindowMinutes: 300, UsedPercent: 93, At: epoch.Add(-3 * time.Minute), ResetsAt: epoch.Add(125 * time.Minute)},
		{WindowMinutes: 7 * 24 * 60, UsedPercent: 41, At: epoch.Add(-3 * time.Minute), ResetsAt: epoch.Add(80 * time.Hour)},
	}
}

// atLimit has one limit stop all of trio's sessions, which then share an alert.
func atLimit() *rig {
	return trio().change(func(r *rig) {
		for i := range r.Sessions {
			s := &r.Sessions[i]
			nearLimit(s)
			s.Limits[0].UsedPercent = 100
			s.State, s.Reason, s.Activity = session.Error, session.ReasonLimit, ""
		}
	}).alert("claude-1", session.Error).wait(time.Second)
}

// today opens that page, and answers it.
func today(day session.DaySummary) *rig {
	r := trio().tap(3).tap(1).tap(1).tap(3)
	r.model = r.model.Finish(session.Intent{Op: session.OpToday}, session.Result{Today: day}, nil, r.now)
	return r
}

// busyDay lacks one CLI's cost, and a host.
func busyDay() session.DaySummary {
	return session.DaySummary{
		Waited: 47*time.Minute + 12*time.Second, Worked: 6*time.Hour + 5*time.Minute, Turns: 141,
		Tokens: &session.Tokens{Input: 25_400_000, Output: 555_000}, CostUSD: new(46.96), MoreCost: true, HostMissing: true,
	}
}

// scenes has every page in each of its forms.
func scenes() map[string]*rig {
	chinese := busy("opencode-1", "修复登录测试并更新说明文档")
	chinese.Dir, chinese.Activity = `C:\项目\商店`, "搜索"
	return map[string]*rig{
		"empty":                    newRig(),
		"empty-demo":               newRig().change(func(r *rig) { r.Demo = true }),
		"empty-problem":            newRig().change(troubled),
		"empty-unapproved":         newRig().change(unapproved),
		"empty-unapproved-problem": newRig().change(troubled).change(unapproved),
		"empty-lost":               newRig().change(lostThree),
		"lost":                     newRig().change(lostThree).tap(3),
		"home-lost":                trio().change(lostThree),
		"home":                     trio(),
		"home-chinese":             newRig(chinese),
		"home-scrolled":            newRig(busy("codex-2@build", "Move the billing tables to Postgres")).wait(4 * time.Second),
		"home-quiet": home(func(s *session.Session) {
			s.QuietSince, s.TurnStart = epoch.Add(-12*time.Minute), epoch.Add(-time.Hour)
		}),
		"home-retrying":    home(func(s *session.Session) { s.Activity, s.Retrying = "", true }),
		"home-reason":      home(func(s *session.Session) { s.State, s.Activity, s.Reason = session.Error, "", session.ReasonContext }),
		"home-context":     home(func(s *session.Session) { s.Context = &session.Context{Used: 42, Size: 100} }),
		"home-nearly-full": home(func(s *session.Session) { s.Context = &session.Context{Used: 86, Size: 100} }),
		"alert-sign-in":    home(func(s *session.Session) { s.Activity, s.Reason = "", session.ReasonAuth }).alert("claude-1", session.Error),
		"alert-overloaded": home(func(s *session.Session) { s.Activity, s.Reason = "", session.ReasonOverloaded }).alert("claude-1", session.Error),
		"alert-limit":      home(func(s *session.Session) { s.Activity, s.Reason = "", session.ReasonLimit }).alert("claude-1", session.NeedsInput),
		"home-auto":        home(func(s *session.Session) { s.Mode = session.Auto }),
		"home-clash":       home(func(s *session.Session) { s.Collides = []string{"codex-1"} }),
		"home-blocked":     home(func(s *session.Session) { s.State = session.NeedsApproval }),
		"home-done": home(func(s *session.Session) {
			s.State, s.Activity, s.Background, s.TurnEnd = session.Done, "", true, epoch
			s.CostUSD, s.Tokens, s.Changes = nil, nil, &session.Changes{Files: 1}
		}),
		"home-unknown":       newRig(agent("copilot-1", "shop 😀", session.Unknown)).change(troubled),
		"home-overflow":      crowd(21).change(func(r *rig) { r.Demo = true }),
		"home-unread":        trio().alert("codex-1", session.Done).wait(8 * time.Second),
		"home-pressed":       trio().press(3, deck.Down),
		"home-all-states":    crowd(7).alert("gemini-5", session.Error).change(func(r *rig) { r.Alerts[0].Hushed = true }),
		"home-cannot":        home(func(s *session.Session) { s.Pane, s.Can = "", nil }).tap(4),
		"home-queued":        home(func(s *session.Session) { s.Queued = 1 }),
		"home-held":          home(func(s *session.Session) { s.State, s.Queued, s.Waits = session.Idle, 1, "the last turn was cut short" }),
		"home-unconfirmed":   home(func(s *session.Session) { s.State, s.Unconfirmed = session.Done, 1 }),
		"close":              trio().tap(3).tap(1).tap(3),
		"new-looking":        newRig().tap(1),
		"new":                newMenu(false),
		"new-none":           newRig().tap(1).answer(session.Choices{}, nil),
		"folder":             newMenu(false).tap(3),
		"resume":             resumeMenu(),
		"history":            historyMenu(),
		"mode":               modeMenu(true),
		"mode-auto-off":      modeMenu(false).tap(2),
		"mode-refused":       modeMenu(false).tap(2).tap(3),
		"today":              today(busyDay()),
		"today-empty":        today(session.DaySummary{}),
		"danger":             dangerMenu(),
		"home-near-limit":    home(nearLimit),
		"actions-limits":     home(nearLimit).tap(3).tap(1),
		"limits":             home(nearLimit).tap(3).tap(1).tap(3),
		"alert-limit-shared": atLimit(),
		"alert-limit-reset":  atLimit().wait(3 * time.Hour),
		"at-reset":           atLimit().press(3, deck.Hold),
		"home-at-reset":      atLimit().change(func(r *rig) { r.Alerts, r.Sessions[0].ContinueAt = nil, epoch.Add(time.Hour) }),
		"limits-week":        home(nearLimit).tap(3).tap(1).tap(3).tap(2),
		"limits-reset":       home(nearLimit).wait(3 * time.Hour).tap(3).tap(1).tap(3),
		"actions":            trio().tap(3),
		"alert-approval":     trio().alert("claude-1", session.NeedsApproval).alert("pi-1", session.Error).wait(128 * time.Second),
		"alert-input":        newRig(chinese).alert("opencode-1", session.NeedsInput),
		"alert-error":        trio().alert("claude-1", session.NeedsApproval).alert("pi-1", session.Error).wait(time.Second).tap(2),
		"alert-untitled":     newRig(busy("codex-1", "shop")).alert("codex-1", session.NeedsApproval),
		"home-offline":       newRig(session.Session{ID: "codex-2@build", Facts: session.Facts{Title: "api"}, Offline: true, Since: epoch}, busy("pi-1", "shop")).wait(3 * time.Minute),
		"alert-done":         trio().alert("codex-1", session.Done),
		"focus-failed":       trio().press(3, deck.Hold).finish("", errors.New("no terminal shows this pane; run tmux attach")),
	}
}
