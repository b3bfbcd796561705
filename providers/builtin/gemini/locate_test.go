package gemini

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestProcessesThatStartInTurnKeepTheirOwnChats(t *testing.T) {
	a := newFixture(t)
	a.say()
	b := a.another()
	b.Want(session.Unknown, "")
	b.open()
	b.say()
	b.say()
	a.WantInput(1000)
	b.WantInput(2000)
}

func TestProcessesThatStartTogetherGetNoNumbersUnlessNamed(t *testing.T) {
	root := newFixture(t)
	root.Pass(time.Hour)
	a, b, named := root.another(), root.another(), root.another("--session-id=00000004-0000-4000-8000-000000000000")
	all := []*fixture{b, a, named}
	for i, f := range all {
		f.Pass(time.Duration(i) * 3 * time.Second)
		f.open()
		f.say()
	}
	for _, f := range all {
		f.Look()
	}
	a.WantInput(0)
	b.WantInput(0)
	named.WantInput(1000)
}

func TestALauncherWhoseWorkerStartsLaterCastsNoLastingDoubt(t *testing.T) {
	root := newFixture(t)
	root.Pass(time.Hour)
	a, b := root.another(), root.another()
	b.Look()
	a.open()
	a.say()
	a.WantInput(0)
	b.w.locator = newLocator(b.w.agent, a.Tick())
	b.Look()
	a.WantInput(1000)
}

func TestAChatThatAnotherStartDeletedIsKnownByItsName(t *testing.T) {
	for name, seenBefore := range map[string]bool{"watched throughout": true, "found afterwards": false} {
		t.Run(name, func(t *testing.T) {
			a := newFixture(t)
			if seenBefore {
				a.Want(session.Idle, "")
			}
			a.Pass(10 * time.Second)
			b := a.another()
			a.Must(os.Remove(filepath.Join(a.Home, a.name)))
			b.open()
			a.Now = b.Now
			a.say()
			for range 2 {
				a.Look()
				b.Look()
			}
			a.Want(session.Done, "")
			a.WantInput(1000)
			b.Want(session.Idle, "")
		})
	}
}

func TestAChatOfAnUnwatchedProcessIsNotFollowed(t *testing.T) {
	f := newFixture(t)
	f.say()
	headless := f.another()
	headless.open()
	headless.enter("/clear")
	headless.open()
	headless.write(prompt, apiError)
	f.Want(session.Done, "")
}

func TestClearLeadsToTheNextChat(t *testing.T) {
	f := newFixture(t)
	for _, command := range []string{"/clear", "/new"} {
		f.say()
		f.enter(`ZEBRA "message": "/clear", `)
		f.WantInput(1000)
		f.enter(command)
		f.LookOnce() // the next is not there yet
		f.open()
		f.Want(session.Idle, "")
		f.WantInput(0)
	}
	f.say()
	f.w.locator = nil // as when AgentDeck starts again
	if f.Want(session.Done, ""); f.Facts.Conversation != f.id {
		t.Errorf("got chat %s, want %s", f.Facts.Conversation, f.id)
	}
}

func TestAClearedChatIsLeftEvenIfTheNextIsNeverFound(t *testing.T) {
	f := newFixture(t)
	f.say()
	f.enter("/clear")
	f.Want(session.Unknown, "")
	f.WantInput(0)
}

func TestAResumeThatPicksNothingLeavesTheChatAsItWas(t *testing.T) {
	f := newFixture(t)
	f.say()
	f.enter("/resume")
	f.Want(session.Done, "")
	f.WantInput(1000)
}

func TestAResumedChatIsIdleAndKeepsItsNumbers(t *testing.T) {
	for name, resume := range map[string]func(old *fixture) *fixture{
		"latest": func(old *fixture) *fixture { return old.another("--resume", "latest") },
		"by id":  func(old *fixture) *fixture { return old.another("-r", old.id) },
		"by id, after the empty chat that it first opens under that id": func(old *fixture) *fixture {
			f := old.another("--resume", old.id)
			f.folder.chats--
			f.open()
			f.LookOnce()
			return f
		},
		"latest, after such an empty chat, which it is seen to write": func(old *fixture) *fixture {
			old.enter("ZEBRA")
			f := old.another("--resume", "latest")
			writes := f.counted()
			f.folder.chats--
			f.open()
			writes()
			f.LookOnce()
			return f
		},
		"from within": func(old *fixture) *fixture {
			f := old.another()
			f.open()
			f.enter("/resume")
			f.LookOnce()
			return f
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := newFixture(t)
			old.say()
			old.Pass(time.Hour)
			f := resume(old)
			f.resume(old)
			f.Want(session.Idle, "")
			f.WantInput(1000)
			f.say()
			f.Want(session.Done, "")
		})
	}
}

func TestAnOlderChatThatAStartAddsASummaryToIsNotTakenForItsOwn(t *testing.T) {
	for _, args := range [][]string{nil, {"--resume", "latest"}} {
		older := newFixture(t)
		older.enter("ZEBRA")
		older.say()
		older.Pass(time.Hour)
		latest := older.another()
		latest.open()
		latest.say()
		latest.Pass(time.Hour)

		f := latest.another(args...)
		writes := f.counted()
		older.Now = f.Tick()
		older.write(`{"$set":{"summary":"Mock title"}}`)
		writes()
		f.LookOnce()
		if args == nil {
			f.open()
		} else {
			f.resume(latest)
		}
		writes()
		f.LookOnce()
		f.say()
		writes()
		if f.Want(session.Done, ""); f.Facts.Conversation != f.id {
			t.Errorf("with %q, got chat %s, want %s", args, f.Facts.Conversation, f.id)
		}
	}
}

// counted has the system count what the process writes, and returns the function that has it write.
func (f *fixture) counted() (write func()) {
	written := int64(1)
	f.Look()
	f.w.locator.author.Written = func() int64 { return written }
	f.Look()
	return func() { written += 1000 }
}

// onScreen has the process's screen watched, as on a system that counts nothing, and returns the function that has it draw.
func (f *fixture) onScreen() (draw func()) {
	var active time.Time
	f.Look()
	f.w.locator.author.Active = func() (time.Time, bool) { return active, true }
	f.Look()
	return func() { active = f.Now }
}

// witnesses are the kinds of evidence of who wrote a chat.
var witnesses = map[string]func(*fixture) func(){"count": (*fixture).counted, "screen": (*fixture).onScreen}

func TestProcessesThatStartTogetherAreToldApartByWhichOneWrote(t *testing.T) {
	for name, watch := range witnesses {
		t.Run(name+", in doubt", func(t *testing.T) { tellApart(t, watch, false) })
		t.Run(name+", each sure of the other's chat", func(t *testing.T) { tellApart(t, watch, true) })
	}
}

func tellApart(t *testing.T, watch func(*fixture) func(), swapped bool) {
	root := newFixture(t)
	root.Pass(time.Hour)
	a, b := root.another(), root.another()
	a.open()
	b.open()
	writes := []func(){watch(a), watch(b)}
	if swapped {
		for f, other := range map[*fixture]*fixture{a: b, b: a} {
			l, wrong := f.w.locator, chat{path: filepath.Join(f.Home, other.name), short: other.id[:8]}
			l.first, l.current, l.path = wrong, wrong, wrong.path
		}
	}
	for turns, f := range []*fixture{a, b} {
		f.enter("ZEBRA")
		for range turns + 1 {
			writes[turns]()
			f.say()
		}
		for range 2 {
			a.Look()
			b.Look()
		}
		f.Want(session.Done, "")
		b.Pass(time.Minute)
	}
	a.WantInput(1000)
	b.WantInput(2000)
}

func TestAHeadlessRunsChatIsGivenUpWhenItGrows(t *testing.T) {
	for name, watch := range witnesses {
		t.Run(name, func(t *testing.T) { runHeadlessBeside(t, watch) })
	}
}

func runHeadlessBeside(t *testing.T, watch func(*fixture) func()) {
	root := newFixture(t)
	root.Pass(time.Hour)
	f, headless := root.another(), root.another()
	headless.open()
	f.Now = headless.Now
	f.open()
	write := watch(f)
	headless.Now = f.Now
	headless.say()
	f.Want(session.Idle, "")
	f.Never(session.Done)
	write()
	f.say()
	f.Want(session.Done, "")
}

func TestAChatThatIsOpenedBehindAStillScreenIsKept(t *testing.T) {
	root := newFixture(t)
	root.Pass(time.Hour)
	f := root.another()
	f.onScreen()
	f.open()
	f.Want(session.Idle, "")
}
