// Package dispatch decides who may ask for each operation.
package dispatch

import (
	"cmp"
	"encoding/json"
	"fmt"

	"agentdeck/app/config"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// What a rule can ask of a caller.
const (
	anyone    session.Grants = 0
	read                     = session.GrantRead
	write                    = session.GrantWrite
	fan                      = session.GrantFan
	respond                  = session.GrantRespond
	admin                    = session.GrantAdmin
	delegate                 = session.GrantDelegate
	thePerson                = session.AllGrants + 1 // which no agent can hold
)

// need is what a request asks of its caller, and what it does, to follow "may" in a refusal.
type need struct {
	grants session.Grants
	to     string
}

// rules says what each request on the control socket needs. [Server] checks it before any
// handler runs, and refuses an agent whatever has no row. A row is a [need], or where that
// depends on the parameters, made with [by]. Each has its like in grants_test.go.
//
// A handler gets its caller from [CallerOf]. An agent cannot pass on more than it has, so one that
// starts a process ends its environment with CallerOf(ctx).Limit(), whoever the caller is, and one
// that starts a session sends CallerOf(ctx).Bound(launch). Both hold across restarts.
var rules = map[protocol.Op]rule{
	protocol.OpStatus:      need{grants: anyone},
	protocol.OpCancel:      need{grants: anyone},
	protocol.SendReport.Op: need{grants: anyone},
	protocol.Gaps.Op:       need{grants: anyone},
	protocol.AllowsAuto.Op: need{grants: anyone},

	// For a task that the caller did not start, see [ReadOthersTask] and [StopOthersTask].
	protocol.TaskStart.Op:  by(protocol.TaskStart, func(s protocol.TaskSpec) need { return inMode(s.Mode, need{delegate, "start a task"}) }),
	protocol.TaskList.Op:   need{grants: anyone},
	protocol.TaskStatus.Op: need{grants: anyone},
	protocol.TaskWait.Op:   need{grants: anyone},
	protocol.TaskResult.Op: need{grants: anyone},
	protocol.TaskRead.Op:   need{grants: anyone},
	protocol.TaskLog.Op:    need{grants: anyone},
	protocol.TaskStop.Op:   need{grants: anyone},

	protocol.Explain.Op: need{read, "have a state explained"},
	protocol.Prompts.Op: need{read, "read a queue"},
	protocol.Viewed.Op:  need{read, "ask what the person is looking at"},

	protocol.MailAddress.Op: need{grants: anyone},
	protocol.SendMail.Op:    need{grants: anyone},
	protocol.ReadMail.Op:    need{grants: anyone},
	protocol.DiscardMail.Op: need{grants: anyone},
	protocol.AskAgent.Op:    need{write, "ask an agent"},

	protocol.AskHuman.Op:      need{grants: anyone},
	protocol.AwaitQuestion.Op: need{thePerson, "be sent the Focus on a question"},
	protocol.Peek.Op:          need{read, "see a screen or a question"},
	protocol.Answer.Op:        need{respond, "answer a dialog or a question"},

	protocol.FanList.Op:    need{fan, "work with fans"},
	protocol.FanOpen.Op:    by(protocol.FanOpen, func(p protocol.FanPlan) need { return inMode(p.Mode, need{fan, "make a fan"}) }),
	protocol.FanStart.Op:   by(protocol.FanStart, func(s protocol.AttemptStart) need { return inMode(s.Mode, need{fan, "make a fan"}) }),
	protocol.FanRelease.Op: need{fan, "make a fan"},
	protocol.FanForget.Op:  need{fan, "undo a fan"},
	protocol.FanNote.Op:    need{fan, "work with fans"},
	protocol.FanStop.Op:    need{fan, "close a fan's agents"},

	protocol.HotkeyProblem.Op: need{admin, "speak for the app"},
	protocol.Quit.Op:          need{admin, "stop AgentDeck"},

	// The buttons reach all that the deck can do, and confirm AUTO.
	protocol.OpPress:      need{thePerson, "press the buttons"},
	protocol.OpButtonDown: need{thePerson, "press the buttons"},
	protocol.OpButtonHeld: need{thePerson, "press the buttons"},
	protocol.OpButtonUp:   need{thePerson, "press the buttons"},

	protocol.Do.Op: by(protocol.Do, func(in session.Intent) need {
		return inMode(in.Launch.Mode, cmp.Or(intents[in.Op], unruled(string(in.Op))))
	}),
	protocol.Review.Op: by(protocol.Review, func(r protocol.Approval) need {
		if r.Apply || len(r.Changes) > 0 {
			return need{thePerson, "apply the config"}
		}
		return need{grants: anyone}
	}),
}

// intents is the rules for [Do]. One for another host is checked here, where its caller is known.
var intents = map[session.Op]need{
	session.OpChoices: {read, "list what can be started"},
	session.OpHistory: {read, "list past conversations"},

	session.OpFocus:       {write, "move the focus"},
	session.OpIgnore:      {write, "hide an alert"},
	session.OpDismissLost: {write, "hide an alert"},
	session.OpSnooze:      {write, "hide an alert"},
	session.OpRename:      {write, "rename a session"},
	session.OpMute:        {write, "mute a session"},
	session.OpUnmute:      {write, "unmute a session"},
	session.OpContinue:    {write, "prompt an agent"},
	session.OpQueue:       {write, "prompt an agent"},
	session.OpClear:       {write, "clear a queue"},
	session.OpMove:        {read | write, "move a queue"},
	session.OpInterrupt:   {write, "interrupt an agent"},
	session.OpClose:       {write, "close an agent"},

	session.OpNew:    {fan, "start an agent"},
	session.OpResume: {fan, "start an agent"},
	session.OpReopen: {fan, "start an agent"},

	session.OpPrefer:     {admin, "change the preferences"},
	session.OpResetPrefs: {admin, "change the preferences"},
	session.OpPause:      {admin, "pause the notifications"},
	session.OpDemo:       {admin, "open the demo"},
	session.OpShowWindow: {admin, "show the window"},
	session.OpQuit:       {admin, "stop AgentDeck"},
}

// inMode is safe, unless the mode is AUTO: an agent that is told to confirm that would do so.
func inMode(mode session.Mode, safe need) need {
	if mode == session.Auto {
		return need{thePerson, "start AUTO"}
	}
	return safe
}

func unruled(op string) need { return need{thePerson, fmt.Sprintf("ask for %q", op)} }

// rule finds the need of a request from its parameters.
type rule interface {
	of(params json.RawMessage) (need, error)
}

func (n need) of(json.RawMessage) (need, error) { return n, nil }

type ruleFunc func(json.RawMessage) (need, error)

func (f ruleFunc) of(params json.RawMessage) (need, error) { return f(params) }

// by makes a rule that reads the parameters just as m's handler will.
func by[P, V any](m protocol.Method[P, V], f func(P) need) rule {
	return ruleFunc(func(raw json.RawMessage) (need, error) {
		params, err := m.Decode(raw)
		return f(params), err
	})
}

// permit refuses a request that its caller may not make. It asks who that is only if it matters.
func permit(req protocol.Request, caller func() session.Caller) error {
	r, known := rules[req.Op]
	if !known {
		r = unruled(string(req.Op))
	}
	n, err := r.of(req.Params)
	if err != nil || n.grants == anyone {
		return err
	}
	return n.check(caller())
}

// Permit is the server's check, for a command that does m's work itself while no coordinator runs.
func Permit[P, V any](m protocol.Method[P, V], c session.Caller, params P) error {
	raw, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return permit(protocol.Request{Op: m.Op, Params: raw}, func() session.Caller { return c })
}

func (n need) check(c session.Caller) error {
	lacks := n.grants &^ c.Grants
	var why string
	switch {
	case c.Person || lacks == 0:
		return nil
	case n.grants == thePerson:
		return protocol.DeniedError{Reason: fmt.Errorf("only the person may %s, and this runs under %s; use a terminal of your own", n.to, c)}
	case lacks&c.Withheld != 0:
		why = "whoever started it lacked that, so the person would have to start it anew"
	default:
		why = fmt.Sprintf("the person can add it to %s under [grants] in the config, and run agentdeck config apply", cmp.Or(c.Starter, config.EveryAgent))
	}
	return protocol.DeniedError{Reason: fmt.Errorf("%s may not %s without the grant %q; %s", c, n.to, lacks, why)}
}
