//go:build !darwin || cgo

package sessions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/windowtest"
)

var agent = windowtest.Agent

func openWith(t testing.TB, o windowtest.Options) *windowtest.Window {
	t.Helper()
	o.Screens = frame.Screens{Sessions: Tab(), Today: Tab(), Settings: Tab()} // the others only take their room in the bar
	w := windowtest.Open(t, o)
	w.Settle()
	return w
}

func open(t testing.TB, sessions ...session.Session) *windowtest.Window {
	t.Helper()
	return openWith(t, windowtest.Options{Status: windowtest.StatusOf(sessions...), Size: fyne.NewSize(900, 1000)})
}

// wantOrder checks those of the texts that the window shows below its deck, from the top.
func wantOrder(t *testing.T, w *windowtest.Window, want ...string) {
	t.Helper()
	var got []string
	for _, label := range w.Labels() {
		if slices.Contains(want, label.Text) && label.At.X < 300 {
			got = append(got, label.Text)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\nin %q", diff, w.Texts())
	}
}

func wantIntents(t *testing.T, w *windowtest.Window, want ...session.Intent) {
	t.Helper()
	w.Settle()
	if diff := cmp.Diff(want, w.Client.Intents()); diff != "" {
		t.Error(diff)
	}
}

func withEnded(titles ...string) *windowtest.Client {
	c := windowtest.NewClient()
	windowtest.Handle(c, protocol.History, func(history.Query) (report history.Report, _ error) {
		for _, title := range titles {
			report.Sessions = append(report.Sessions, history.SessionReport{
				ID: "robo-9", Key: title, Host: session.Local, Provider: "robo", Title: title, Dir: "/src/shop",
				Conversation: "of " + title, Ended: windowtest.Start().Add(-time.Hour),
			})
		}
		return report, nil
	})
	return c
}

func TestTheLongestWaitComesFirst(t *testing.T) {
	sessions := []session.Session{
		agent("a-1", "resting", session.Idle, 90), agent("a-2", "finished", session.Done, 5), agent("a-3", "recent", session.NeedsApproval, 1),
		agent("a-4", "working", session.Running, 2), agent("a-5", "oldest", session.NeedsInput, 20), agent("a-6", "broken", session.Error, 3),
	}
	sessions[2].Dir = "/src/api"
	w := open(t, sessions...)
	wantOrder(t, w, "Needs you", "oldest", "recent", "Failed", "broken", "Running", "working", "Done", "finished", "Idle", "resting")

	status := windowtest.StatusOf(sessions...)
	status.Prefs.ByProject = true
	w.Show(status)
	wantOrder(t, w, "api", "recent", "shop", "oldest", "broken", "working", "finished", "resting")
}

func TestNoRowMovesUnderThePointer(t *testing.T) {
	first, second := agent("a-1", "first", session.Running, 2), agent("a-2", "second", session.Running, 1)
	w := open(t, first, second)
	at := w.Find("second")
	w.Point(at)

	w.Show(windowtest.StatusOf(agent("a-2", "second", session.NeedsApproval, 0), agent("a-3", "third", session.NeedsInput, 9)))
	if now := w.Find("second"); now != at || !w.Shows("Needs approval") || !w.Shows("Gone") {
		t.Errorf("the row has moved from %v to %v, or is out of date: %q", at, now, w.Texts())
	}
	wantOrder(t, w, "first", "second", "Just arrived", "third")

	w.Leave()
	w.Advance(time.Second)
	wantOrder(t, w, "Needs you", "third", "second")
	if w.Shows("first") {
		t.Error("the session that ended is still listed")
	}
}

func TestAClickMeantForStopDoesNotContinue(t *testing.T) {
	w := open(t, agent("a-1", "work", session.Running, 2))
	at := w.Find("Stop")
	w.Point(at)
	w.Show(windowtest.StatusOf(agent("a-1", "work", session.Idle, 0)))
	w.TapAt(at)
	wantIntents(t, w)
	w.Advance(answer.Settle)
	w.TapAt(at)
	wantIntents(t, w, session.Intent{Op: session.OpContinue, Target: "a-1"})
}

func TestSearchFindsLiveAndEndedSessions(t *testing.T) {
	w := openWith(t, windowtest.Options{Status: windowtest.StatusOf(windowtest.Crowd(6)...), Client: withEnded("old login page", "other")})
	w.Shortcut(fyne.KeyF)
	w.Type("LOGIN shop")
	wantOrder(t, w, "fix login", "Ended today", "old login page")
	if w.Shows("release notes") || w.Shows("other") {
		t.Errorf("it shows what does not match: %q", w.Texts())
	}
	w.Type("x")
	w.AwaitText("Nothing matches")
	w.Key(fyne.KeyEscape)
	w.AwaitText("round the totals")
}

func TestResumingEndsInTheTerminal(t *testing.T) {
	c := withEnded("old work")
	c.HandleIntents(func(session.Intent) (session.Result, error) { return session.Result{Session: "robo-2"}, nil })
	w := openWith(t, windowtest.Options{Client: c})
	w.Tap("Ended today")
	w.Tap("Resume")
	wantIntents(t, w,
		session.Intent{Op: session.OpResume, Launch: session.Launch{Starter: "robo", Conversation: "of old work"}},
		session.Intent{Op: session.OpFocus, Target: "robo-2"})
}

func TestTheMenuHasEveryControl(t *testing.T) {
	for item, want := range map[string]session.Intent{
		"Go to it":               {Op: session.OpFocus},
		"Send “Continue”":        {Op: session.OpContinue},
		"Ignore this alert":      {Op: session.OpIgnore},
		"Mute its notifications": {Op: session.OpMute},
	} {
		w := open(t, agent("a-1", "work", session.Done, 2))
		w.Tap("More controls")
		w.Tap(item)
		want.Target = "a-1"
		wantIntents(t, w, want)
	}
}

func TestClosingAsksFirst(t *testing.T) {
	w := open(t, agent("a-1", "work", session.Running, 2))
	w.Tap("More controls")
	w.Tap("Close the agent…")
	w.Key(fyne.KeyReturn) // on Cancel
	wantIntents(t, w)
	w.Tap("More controls")
	w.Tap("Close the agent…")
	w.Tap("Close the agent")
	wantIntents(t, w, session.Intent{Op: session.OpClose, Target: "a-1"})
}

func TestAMissingControlSaysWhyAndWhatWouldGiveIt(t *testing.T) {
	plain := agent("a-1", "work", session.Idle, 2)
	plain.Pane = ""
	plain.Can = []session.Op{session.OpFocus}
	w := openWith(t, windowtest.Options{}.With(plain))
	windowtest.Handle(w.Client, protocol.Unavailable, func(string) (map[session.Op]message.Message, error) { return plain.Unavailable(), nil })
	windowtest.Handle(w.Client, protocol.Explain, func(string) (protocol.Explanation, error) {
		claim := session.Claim{Source: session.Report, States: session.AtRest, Why: "its status file"}
		return protocol.Explanation{Verdict: session.Verdict{State: session.Idle, Reason: "the report ranks highest"}, Claims: []session.Claim{claim}}, nil
	})
	w.Tap("More controls")
	w.Tap("Send “Continue”")
	wantIntents(t, w)
	w.Tap("Why are some greyed?")
	w.AwaitText("Continue AgentDeck cannot type into its terminal.")
	w.AwaitText("start the agent with New")
	w.AwaitText("What the agent reports Idle, Done or Error")
	w.Shot("why")
	status := windowtest.StatusOf(plain)
	status.Prefs.Language = "zh"
	w.Show(status)
	w.Settle()
	w.Shot("why-zh")
	if w.Shows("status file") || w.Shows("ranks") || w.Shows("close") {
		t.Errorf("there is English in %q", w.Texts())
	}
}

func TestAClickOnAFinishedTaskShowsItsResultAndKeepsIt(t *testing.T) {
	w := open(t, windowtest.Crowd(6)...)
	windowtest.Handle(w.Client, protocol.TaskLog, func(protocol.TaskCursor) (protocol.TaskLogPart, error) { return protocol.TaskLogPart{}, nil })
	windowtest.Handle(w.Client, protocol.TaskResult, func(protocol.TaskSelection) (protocol.TaskInfo, error) {
		return protocol.TaskInfo{State: protocol.TaskDone, Result: "The change is sound."}, nil
	})
	windowtest.Handle(w.Client, protocol.TaskRead, func(protocol.TaskReceipt) (protocol.None, error) {
		t.Error("the result was marked as read, which removes the task")
		return protocol.None{}, nil
	})
	w.Tap("review-cart")
	w.AwaitText("The change is sound.")
	wantIntents(t, w)
}

func TestQueuedPromptsCanBeReadRemovedAndAdded(t *testing.T) {
	s := agent("a-1", "work", session.Running, 2)
	s.Queued = 2
	w := openWith(t, windowtest.Options{Status: windowtest.StatusOf(s)})
	queue := []session.Prompt{{Text: "run the tests", At: windowtest.Start()}, {Text: "then write the notes", At: windowtest.Start().Add(1)}}
	windowtest.Handle(w.Client, protocol.Prompts, func(string) ([]session.Prompt, error) { return queue, nil })
	windowtest.Handle(w.Client, protocol.RemovePrompt, func(ref protocol.PromptRef) (protocol.None, error) {
		queue = slices.DeleteFunc(queue, func(p session.Prompt) bool { return p.At.Equal(ref.At) })
		return protocol.None{}, nil
	})
	windowtest.Handle(w.Client, protocol.Do, func(in protocol.Intent) (protocol.Result, error) {
		queue = append(queue, session.Prompt{Text: fmt.Sprint(in.Op, ": ", in.Text)})
		return protocol.Result{}, nil
	})
	w.AwaitText("Prompts queued: 2")
	w.Tap("More controls")
	w.Tap("Its queued prompts…")
	w.AwaitText("then write the notes")
	w.Tap("Remove")
	w.Settle()
	if !w.Shows("run the tests") || w.Shows("then write the notes") {
		t.Errorf("the wrong prompt went: %q", w.Texts())
	}
	w.Env.Window.Canvas().Unfocus()
	for range 10 {
		if _, isField := w.Env.Window.Canvas().Focused().(fyne.Shortcutable); !isField {
			w.Key(fyne.KeyTab)
		}
	}
	w.Type("and 1 more")
	w.Shortcut(fyne.KeyReturn)
	w.AwaitText("queue: and 1 more")
}

func TestTheKeyboardReachesEveryRowAndKeepsItsPlace(t *testing.T) {
	var sessions []session.Session
	for i := range 60 {
		sessions = append(sessions, agent(fmt.Sprint("a-", i+1), fmt.Sprint("work ", i+1), session.Idle, 1))
	}
	w := openWith(t, windowtest.Options{Status: windowtest.StatusOf(sessions...)})
	windowtest.Handle(w.Client, protocol.Peek, func(id string) (session.Peek, error) { return session.Peek{Text: "the screen of " + id}, nil })
	w.Key(fyne.KeyEnd)
	w.Key(fyne.KeyUp)
	w.Key(fyne.KeySpace)
	w.AwaitText("the screen of a-59")
	w.Key(fyne.KeyEscape)
	if at := w.Find("work 60"); at.Y > w.Env.Window.Canvas().Size().Height {
		t.Errorf("the last row is out of sight, at %v", at)
	}
	w.Key(fyne.KeyReturn)
	w.Settle()
	w.Key(fyne.KeyRight)
	w.Key(fyne.KeyDown)
	w.Key(fyne.KeyDown)
	w.Key(fyne.KeyDown)
	w.Key(fyne.KeyReturn)
	wantIntents(t, w, session.Intent{Op: session.OpFocus, Target: "a-59"}, session.Intent{Op: session.OpContinue, Target: "a-59"})
}

func TestOneRowIsMarkedAsThatOnTheDisplay(t *testing.T) {
	status := windowtest.StatusOf(agent("a-1", "first", session.Idle, 2), agent("a-2", "second", session.Idle, 1))
	w := openWith(t, windowtest.Options{Status: status})
	for id, title := range map[string]string{"a-1": "first", "a-2": "second"} {
		status.Selected = id
		w.Show(status)
		if mark, row := w.Find("Shown above"), w.Find(title); mark.Y != row.Y {
			t.Errorf("the mark is at %v, and %s at %v", mark, title, row)
		}
	}
}

func TestAFailureIsShown(t *testing.T) {
	w := open(t, agent("a-1", "work", session.Idle, 2))
	w.Client.HandleIntents(func(session.Intent) (session.Result, error) {
		return session.Result{}, message.Plain("its prompt is not empty")
	})
	w.Tap("Send “Continue”")
	w.Advance(time.Minute)
	w.AwaitText("its prompt is not empty")
}

func TestEveryLookShowsItsRows(t *testing.T) {
	long := windowtest.Crowd(6)
	for i := range long {
		long[i].Title = strings.Repeat(long[i].Title+" and then some more ", 4)
		long[i].Dir += strings.Repeat("-with-a-long-name", 4)
		long[i].Activity = "mcp__some_server__some_long_tool_name"
		long[i].Collides = []string{"ada-7"}
	}
	windowtest.EachLook(t, func(t *testing.T, look string, o windowtest.Options) {
		for name, sessions := range map[string][]session.Session{"0": nil, "6": windowtest.Crowd(6), "60": windowtest.Crowd(60), "long": long} {
			o := o.With(sessions...)
			o.Client = withEnded("speed up the cart", "rotate the keys")
			if name == "60" {
				o.Status.Mail = session.Mailbox{Unread: 2, Newest: windowtest.Start()}
				o.Status.Prefs.PausedUntil = windowtest.Start().Add(time.Hour)
			}
			w := openWith(t, o)
			w.AwaitText(w.Env.Tr("Sessions"))
			if sessions != nil {
				w.AwaitText("fix login")
			}
			w.Shot("sessions-" + name + "-" + look)
		}
	})
}

func TestEveryLookShowsASessionsPages(t *testing.T) {
	long := strings.Repeat("and then some more words ", 9)
	s := agent("a-1", "work "+long, session.Running, 2)
	s.Queued = 2
	windowtest.EachLook(t, func(t *testing.T, look string, o windowtest.Options) {
		o = o.With(s, agent("a-2", "other", session.Idle, 2))
		o.Status.Mail.Unread = 2
		w := openWith(t, o)
		windowtest.Handle(w.Client, protocol.Prompts, func(string) ([]session.Prompt, error) {
			return []session.Prompt{{Text: "run the tests", At: w.Now()}, {Text: long, At: w.Now()}}, nil
		})
		windowtest.Handle(w.Client, protocol.PersonsMail, func(protocol.None) ([]protocol.Mail, error) {
			return []protocol.Mail{{ID: 1, From: "a-2", At: w.Now(), Text: long}, {ID: 2, At: w.Now(), Text: "hello"}}, nil
		})
		w.Tap(w.Env.Tr("Read it"))
		w.AwaitText(long)
		w.Shot("mail-" + look)
		for name, item := range map[string]string{"prompts": "Its queued prompts…", "rename": "Rename…", "close": "Close the agent…"} {
			for _, key := range []fyne.KeyName{fyne.KeyEscape, fyne.KeyHome, fyne.KeyDown, fyne.KeyRight} {
				w.Key(key)
			}
			w.Shot("menu-" + look)
			w.Tap(w.Env.Phrase(item))
			w.Settle()
			w.Shot(name + "-" + look)
		}
	})
}

// These leave out the painting, which app/e2e measures on a real window.

func BenchmarkStatusWith600Sessions(b *testing.B) {
	status := windowtest.StatusOf(windowtest.Crowd(600)...)
	w := openWith(b, windowtest.Options{Status: status})
	for b.Loop() {
		w.Show(status)
	}
}

func BenchmarkScrollWith600Sessions(b *testing.B) {
	w := openWith(b, windowtest.Options{Status: windowtest.StatusOf(windowtest.Crowd(600)...)})
	at := w.Find("fix login")
	for i := 0; b.Loop(); i++ {
		test.Scroll(w.Env.Window.Canvas(), at, 0, float32(25-i/1000%2*50)*-1)
		w.Labels() // which makes the new rows' renderers, as painting does
	}
}
