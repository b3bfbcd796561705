//go:build !darwin || cgo

package peek

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
	"agentdeck/ui/window/windowtest"
)

// settled is long enough for a dialog to be answered.
const settled = answer.Settle + 2*lookEvery

// bench is a page on one session, whose answers the coordinator's own check takes or refuses.
type bench struct {
	*windowtest.Window
	t *testing.T

	mu      sync.Mutex // guards the rest
	shows   session.Peek
	looks   int
	answers []string
}

func openWith(t *testing.T, o windowtest.Options, peek session.Peek) *bench {
	t.Helper()
	s := windowtest.Agent("robo-1", "fix login", session.NeedsApproval, 20)
	if peek.Question && !peek.Held {
		s.State = session.NeedsInput
		s.Asks = true
	}
	b := &bench{Window: windowtest.Open(t, o.With(s)), t: t, shows: peek}
	windowtest.Handle(b.Client, protocol.Peek, func(string) (session.Peek, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.looks++
		return b.shows, nil
	})
	windowtest.Handle(b.Client, protocol.Answer, func(a session.Answer) (session.Option, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		picked, err := b.shows.Pick(a)
		b.answers = append(b.answers, strings.TrimSpace(a.Session+" "+picked.Label+" "+a.Rule))
		return picked, err
	})
	b.Env.Open(Page("robo-1"))
	b.Settle()
	return b
}

func open(t *testing.T, peek session.Peek) *bench {
	t.Helper()
	return openWith(t, windowtest.Options{}, peek)
}

func (b *bench) show(peek session.Peek) {
	b.mu.Lock()
	b.shows = peek
	b.mu.Unlock()
	b.Advance(lookEvery)
}

func (b *bench) wants(answers ...string) {
	b.t.Helper()
	b.Settle()
	if !slices.Equal(b.answers, answers) {
		b.t.Errorf("answered %q, want %q; the window shows %q", b.answers, answers, b.Texts())
	}
}

func dialog(command string) session.Peek {
	const before = "> fix the login test\n\n● 我先看一下测试。\n  ⎿  Read 42 lines\n\n"
	text := before + strings.Repeat("─", 120) + "\n Bash command\n\n   " + command + "\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n   3. No, and say why"
	options := []session.Option{{Label: "Yes"}, {Label: "No"}, {Label: "No, and say why", Typed: true}}
	return session.Peek{Text: text, Top: strings.Count(before, "\n"), Fingerprint: command, Options: options}
}

func question(labels ...string) session.Peek {
	peek := session.Peek{Text: "Should the totals be rounded for each line, or once for the whole invoice?", Question: true, Fingerprint: "q"}
	for _, label := range labels {
		peek.Options = append(peek.Options, session.Option{Label: label})
	}
	return peek
}

func held() session.Peek {
	peek, _ := session.Request{Text: "Bash\n\nmake test", Rule: "Bash(make *) in this project"}.Peek()
	peek.Fingerprint = "h"
	return peek
}

func TestADialogIsAnsweredOnlyOnceItHasStoodStill(t *testing.T) {
	b := open(t, dialog("make test"))
	b.Tap("Yes")
	b.wants()
	b.Advance(settled)
	b.show(dialog("rm -r build"))
	b.Tap("Yes")
	b.wants()
	b.Advance(settled)
	b.Tap("No, and say why")
	b.wants()
	b.Tap("No")
	b.Tap("No")
	b.wants("robo-1 No")
	b.AwaitText("Answered “No”")
}

func TestDigitsWorkTheDeckAndNeverAnswer(t *testing.T) {
	b := open(t, dialog("make test"))
	b.Advance(settled)
	for range 2 { // on the text, and then on an answer's button
		b.Key(fyne.Key1)
		b.Type("1")
		b.Key(fyne.KeyTab)
	}
	b.wants()
	b.Await("the deck's key to go down and up twice", func() bool { return len(b.Client.Edges) == 4 })
}

func TestAKeyMeantForOneDialogDoesNotAnswerTheNext(t *testing.T) {
	b := open(t, dialog("make test"))
	b.Advance(settled)
	b.Key(fyne.KeyTab)
	b.show(dialog("rm -r build"))
	b.Advance(settled)
	b.Key(fyne.KeyReturn)
	b.wants()
	b.Key(fyne.KeyTab)
	b.Key(fyne.KeyReturn)
	b.wants("robo-1 Yes")
}

func TestAllOfALongRequestMustHaveBeenInView(t *testing.T) {
	b := open(t, dialog(strings.Repeat("echo a line;\n", 70)))
	b.AwaitText("Do you want to proceed?") // a screen opens at its foot
	b.Advance(settled)
	b.Key(fyne.KeyHome) // which skips the middle
	b.Tap("Yes")
	b.wants()
	b.AwaitText("Lines not yet seen")
	b.Shot("peek-unseen")
	for range 5 {
		b.Key(fyne.KeyPageDown)
	}
	b.Env.Window.Resize(fyne.NewSize(700, 700)) // its lines now break elsewhere
	b.Tap("Yes")
	b.wants()
	for range 5 {
		b.Key(fyne.KeyPageUp)
	}
	b.Tap("Yes")
	b.wants("robo-1 Yes")
}

func TestAllowAlwaysShowsItsRuleFirst(t *testing.T) {
	b := open(t, held())
	b.Advance(settled)
	at := b.Find("Allow always…")
	b.TapAt(at)
	b.AwaitText("Bash(make *) in this project")
	b.Advance(settled)
	b.Shot("peek-rule")
	b.TapAt(at)
	b.wants()
	b.show(question("a", "b"))
	b.show(held())
	b.Advance(settled)
	b.Tap("Allow always…")
	b.Advance(settled)
	b.Tap("Allow, and add the rule")
	b.wants("robo-1 Allow always Bash(make *) in this project")
}

func TestOptionsThatDoNotFitTheirButtonsAreListedWhole(t *testing.T) {
	var labels []string
	for i := range session.MaxOptions {
		labels = append(labels, fmt.Sprint("an option that starts as all the others do, and ends in number ", i+1))
	}
	b := open(t, question(labels...))
	b.Advance(settled)
	b.AwaitText("I: " + labels[8])
	b.Shot("peek-nine-options")
	for range 9 {
		b.Key(fyne.KeyTab)
	}
	b.Key(fyne.KeySpace)
	b.wants("robo-1 " + labels[8])
}

func TestNoLabelOfADialogIsCutShort(t *testing.T) {
	peek := dialog("make test")
	long := "Yes, and do not ask again for " + strings.Repeat("commands such as this one, ", 5) + "in /src/shop"
	peek.Options = []session.Option{{Label: "Yes"}, {Label: long}, {Label: "No, and tell the agent what to do differently instead"}}
	b := openWith(t, windowtest.Options{Size: windowtest.Smallest()}, peek)
	b.AwaitText("Option B: " + long)
	b.Find(peek.Options[2].Label)
	b.Key(fyne.KeyPageUp)
	b.Advance(settled)
	b.Shot("peek-long-option")
	b.Tap("Option B")
	b.wants("robo-1 " + long)
}

func TestAScreenIsReadOnlyWhileItIsOpen(t *testing.T) {
	b := open(t, dialog("make test"))
	b.Key(fyne.KeyEscape)
	b.Advance(time.Minute)
	if b.looks != 1 || b.Shows("make test") {
		t.Errorf("it was read %d times, and the window shows %q", b.looks, b.Texts())
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	b := open(t, dialog("make test").Refused(session.HostOffline("build")))
	b.AwaitText("build is offline")
}

func TestDeletingMailSparesWhatCameMeanwhile(t *testing.T) {
	status := windowtest.StatusOf()
	status.Mail = session.Mailbox{Unread: 2}
	w := windowtest.Open(t, windowtest.Options{Status: status})
	box := []protocol.Mail{
		{ID: 1, From: "robo-1", At: w.Now(), Text: "The test failed because of the clock.\nI have left a note."},
		{ID: 2, From: "ada-2", To: "robo-3", Returned: true, At: w.Now(), Text: "接口已经改好了。"},
	}
	var through int64
	windowtest.Handle(w.Client, protocol.PersonsMail, func(protocol.None) ([]protocol.Mail, error) { return box, nil })
	windowtest.Handle(w.Client, protocol.DiscardMail, func(id int64) (protocol.None, error) {
		through = id
		return protocol.None{}, nil
	})
	w.Env.Open(Page(session.Human))
	w.AwaitText("I have left a note.")
	w.Tap("14:30 · ada-2")
	w.AwaitText("It was for robo-3, which ended before reading it")
	w.Shot("peek-mail")
	windowtest.Handle(w.Client, protocol.DeleteMail, func(id int64) (protocol.None, error) {
		box = slices.DeleteFunc(box, func(m protocol.Mail) bool { return m.ID == id })
		return protocol.None{}, nil
	})
	w.Tap("Delete this one…")
	w.Tap("Delete")
	w.Settle()
	if !w.Shows("I have left a note.") || w.Shows("ada-2") {
		t.Errorf("after one was deleted, it shows %q", w.Texts())
	}
	w.Tap("Delete all…")
	box = append(box, protocol.Mail{ID: 3, Text: "late"})
	status.Mail.Unread++
	w.Show(status)
	w.Settle()
	w.Tap("Delete")
	w.Settle()
	if through != 1 {
		t.Errorf("mail was deleted through %d", through)
	}
}

func TestATasksLogIsFollowedToItsResult(t *testing.T) {
	w := windowtest.Open(t, windowtest.Options{Status: windowtest.StatusOf(windowtest.Crowd(4)[3])})
	parts := make(chan protocol.TaskLogPart, 1)
	windowtest.Handle(w.Client, protocol.TaskLog, func(protocol.TaskCursor) (protocol.TaskLogPart, error) { return <-parts, nil })
	windowtest.Handle(w.Client, protocol.TaskResult, func(protocol.TaskSelection) (protocol.TaskInfo, error) {
		return protocol.TaskInfo{Name: "review-cart", State: protocol.TaskFailed, Error: "it ran out of turns", Result: "Half done."}, nil
	})
	w.Env.Open(Page("robo-4"))
	parts <- protocol.TaskLogPart{Alive: true, Events: []protocol.TaskEvent{{At: w.Now(), Kind: "tool", Tool: "Read", Text: "cart.go"}}}
	w.AwaitText("14:30:00 [Read] cart.go")
	w.Shot("peek-task")
	close(parts)
	w.AwaitText("it ran out of turns")
	w.AwaitText("Half done.")
	w.Tap("Log")
	w.AwaitText("cart.go")
}

func TestEveryLookCanAnswer(t *testing.T) {
	windowtest.EachLook(t, func(t *testing.T, look string, o windowtest.Options) {
		for name, peek := range map[string]session.Peek{"screen": dialog("make test"), "question": question("For each line", "Once, at the end"), "held": held()} {
			b := openWith(t, o, peek)
			b.Advance(settled)
			b.Shot("peek-" + name + "-" + look)
			b.Key(fyne.KeyTab)
			b.Key(fyne.KeyReturn)
			b.wants("robo-1 " + peek.Options[0].Label)
		}
	})
}
