//go:build !darwin || cgo

package sessions

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/raise"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/launch"
	"agentdeck/ui/window/peek"
	"agentdeck/ui/window/prompts"
	"agentdeck/ui/window/why"
	"agentdeck/ui/words"
)

// action is what a row's button does.
type action int

const (
	noAction action = iota
	goTo
	peekAt
	answerIt
	stop
	stopTask
	continueIt
	showLog
	showResult
	remove
	resume
	readMail
	reopenLost
	dismissLost
)

// wording returns the action's label and tooltip.
func (a action) wording(l language.Language) (label, tip string) {
	both := map[action][2]string{
		goTo:        {l.Tr("Go to it"), l.Tr("Brings this session's terminal to the front.")},
		peekAt:      {l.Tr("Peek"), l.Tr("Shows its screen here.")},
		answerIt:    {l.Tr("Answer…"), l.Tr("Shows what it asks, and the answers that you can give.")},
		stop:        {l.Tr("Stop"), l.Tr("Interrupts the turn. The agent stays open.")},
		stopTask:    {l.Tr("Stop"), l.Tr("Ends the task before it is done.")},
		continueIt:  {l.Tr("Send “Continue”"), l.Tr("Sends it a prompt that tells it to carry on. It never approves anything.")},
		showLog:     {l.Tr("Log"), l.Tr("What the task has done, step by step.")},
		showResult:  {l.Tr("Result"), l.Tr("The last that the task said.")},
		remove:      {l.Tr("Remove"), l.Tr("Takes it off the list.")},
		resume:      {l.Tr("Resume"), l.Tr("Reopens this conversation in a terminal.")},
		readMail:    {l.Tr("Read it"), ""},
		reopenLost:  {l.Tr("Reopen"), l.Tr("Resumes all of them, in their order.")},
		dismissLost: {l.Tr("Dismiss"), l.Tr("They can still be found under Resume.")},
	}[a]
	return both[0], both[1]
}

// changesSomething reports whether a click that was meant for another button would do harm.
func (a action) changesSomething() bool {
	return a == stop || a == stopTask || a == continueIt || a == remove
}

// opensText reports whether the action shows a page of the agent's text.
func (a action) opensText() bool {
	return slices.Contains([]action{peekAt, answerIt, showLog, showResult, readMail}, a)
}

var operations = map[action]session.Op{
	goTo: session.OpFocus, stop: session.OpInterrupt, stopTask: session.OpInterrupt, continueIt: session.OpContinue,
	reopenLost: session.OpReopen, dismissLost: session.OpDismissLost,
}

func perform(env *kit.Env, a action, e entry) {
	target := ""
	if e.session != nil {
		target = e.session.ID
	}
	switch {
	case a == noAction:
	case a == readMail:
		env.Open(peek.Page(session.Human))
	case a.opensText():
		env.Open(peek.Page(target))
	case a == resume:
		resumePast(env, e)
	case a == remove:
		closeSession(env, e.session)
	default:
		env.Tell(session.Intent{Op: operations[a], Target: target})
	}
}

// resumePast ends with the terminal in front.
func resumePast(env *kit.Env, e entry) {
	want, _ := e.past.Resume()
	launch.Reopen(env, want, func() {})
}

// shortTitle leaves a dialog's heading room for its own words.
func shortTitle(s *session.Session) string { return words.Shorten(words.Title(s), 32) }

// closeSession asks first, unless that loses nothing.
func closeSession(env *kit.Env, s *session.Session) {
	in := session.Intent{Op: session.OpClose, Target: s.ID}
	over := s.Ended || s.Task != "" && s.State != session.Running
	if over && s.Queued+s.Unconfirmed == 0 {
		env.Tell(in)
		return
	}
	text := env.Tr("This ends {session}, with whatever it is doing.", s.ID)
	if held := s.Queued + s.Unconfirmed; held > 0 {
		text += "\n" + env.Tr("Prompts that will be dropped: {count}.", held)
	}
	env.Confirm(kit.Confirmation{
		Title: env.Tr("Close “{title}”?", shortTitle(s)), Text: text,
		Action: env.Tr("Close the agent"), Dangerous: true, OnConfirm: func() { env.Tell(in) },
	})
}

func rename(env *kit.Env, s *session.Session) {
	field := env.Entry()
	field.SetText(s.Name)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
	env.Confirm(kit.Confirmation{
		Title: env.Tr("Rename “{title}”", shortTitle(s)), Text: env.Tr("Leave it empty to use the agent's own title."), Field: field,
		Action: env.Tr("Rename"), OnConfirm: func() { env.Do(session.Intent{Op: session.OpRename, Target: s.ID, Title: field.Text}, nil) },
	})
}

func openFolder(env *kit.Env, dir string) {
	open := func(ctx context.Context) (struct{}, error) { return struct{}{}, raise.Folder(ctx, dir) }
	kit.Go(env.Lasting(), open, func(_ struct{}, err error) {
		if err != nil {
			env.Fail(err)
		}
	})
}

// menuOf has every control, and greys those that the session cannot take now.
func menuOf(env *kit.Env, e entry) []*fyne.MenuItem {
	s := e.session
	can := func(op session.Op) bool { return slices.Contains(s.Can, op) }
	item := func(label string, enabled bool, choose func()) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Disabled: !enabled, Action: choose}
	}
	control := func(a action, enabled bool) *fyne.MenuItem {
		label, _ := a.wording(env.Language)
		return item(label, enabled, func() { perform(env, a, e) })
	}
	tell := func(op session.Op) func() { return func() { env.Tell(session.Intent{Op: op, Target: s.ID}) } }
	hasPrompts := s.Queued+s.Unconfirmed > 0
	queueLabel := env.Tr("Queue a prompt…")
	if hasPrompts {
		queueLabel = env.Tr("Its queued prompts…")
	}
	items := []*fyne.MenuItem{
		control(goTo, can(session.OpFocus)),
		item(env.Tr("Peek at its screen"), !s.Offline, func() { perform(env, peekAt, e) }),
		control(continueIt, can(session.OpContinue)),
		item(env.Tr("Stop what it is doing"), s.Check(session.OpInterrupt) == nil, tell(session.OpInterrupt)),
		item(queueLabel, can(session.OpQueue) || hasPrompts, func() { env.Open(prompts.Page(s.ID)) }),
	}
	if env.Status.LimitStopOf(s.ID).OffersContinue() {
		items = append(items, item(env.Tr("Continue at the reset"), true, tell(session.OpContinueAtReset)))
	}
	explain := func() { env.Open(why.Page(s.ID)) }
	if !can(session.OpQueue) || s.State.Blocked() {
		items = append(items, item(env.Tr("Why are some greyed?"), true, explain))
	}
	mute := item(env.Tr("Mute its notifications"), !s.Offline, tell(session.OpMute))
	if s.Muted {
		mute = item(env.Tr("Unmute its notifications"), !s.Offline, tell(session.OpUnmute))
	}
	alerts := env.Status.HasAlert(s.ID)
	return append(items,
		fyne.NewMenuItemSeparator(),
		item(env.Tr("Ignore this alert"), alerts, tell(session.OpIgnore)),
		snoozeItem(env, s.ID, alerts),
		mute,
		item(env.Tr("Rename…"), !s.Offline, func() { rename(env, s) }),
		item(env.Tr("Open its folder"), s.Host == session.Local && s.Dir != "" && !env.Status.Demo, func() { openFolder(env, s.Dir) }),
		item(env.Tr("Why this state"), true, explain),
		fyne.NewMenuItemSeparator(),
		item(env.Tr("Close the agent…"), can(session.OpClose), func() { closeSession(env, s) }),
	)
}

func snoozeItem(env *kit.Env, id string, enabled bool) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: env.Tr("Snooze this alert"), Disabled: !enabled}
	if !enabled {
		return item
	}
	item.ChildMenu = fyne.NewMenu("")
	for _, length := range []time.Duration{15 * time.Minute, time.Hour, 4 * time.Hour} {
		in := session.Intent{Op: session.OpSnooze, Target: id, Duration: length}
		item.ChildMenu.Items = append(item.ChildMenu.Items, fyne.NewMenuItem(env.Tr("For {time}", words.Elapsed(env.Language, length)), func() { env.Tell(in) }))
	}
	return item
}
