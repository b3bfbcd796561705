package opencode

import (
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestNewResetsTheNumbersAndASwitchBringsThemBack(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.WantReplies(1)
	f.show(homeTitle)
	f.WantReplies(0)
	f.show("OC | fix login")
	f.WantReplies(1)
}

func TestTwoInOneFolderWithOneTitleKeepTheirOwnState(t *testing.T) {
	a := inTurn(t)
	b := a.neighbour(a.Tick())
	b.open("two", "fix login")
	b.end(stop)
	b.Want(session.Done, "")
	b.WantReplies(1)
	a.Want(session.Running, "")
	a.WantReplies(0)
}

func TestTwoStartedTogetherAreToldApartByTitleOrNotAtAll(t *testing.T) {
	a := newFixture(t)
	b := a.neighbour(a.w.agent.Started)
	a.create("one", nil, "fix login")
	a.ask()
	a.end(stop)
	b.Now = a.Now
	b.create("two", nil, "fix login")
	b.ask()
	b.end(stop)
	b.Look()
	a.Now = b.Now
	for _, f := range []*fixture{a, b} {
		f.show("OC | fix login")
		f.WantReplies(0)
	}
	a.exec(`UPDATE session SET title = ? WHERE id = 'two'`, strings.Repeat("长", 50))
	b.show("OC | " + strings.Repeat("长", 37) + "…")
	b.WantReplies(1)
}

func TestHeadlessRunInTheFolderIsNotOurs(t *testing.T) {
	f := inTurn(t)
	f.run = "child"
	f.boot()
	f.create("two", nil, "fix login")
	f.ask()
	f.end(stop)
	f.Want(session.Running, "")
	f.WantReplies(0)
}

func TestConversationIsKnownByItsTitleBeforeTheLogIsWritten(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.show(homeTitle)
	f.create("two", nil, "fix login")
	f.prompt()
	f.States = nil
	if f.show("OC | fix login"); f.Facts.Conversation != "two" {
		t.Errorf("it shows %q", f.Facts.Conversation)
	}
	f.Never(session.Done)
}

func TestOnlyTheEndOfALongLogIsRead(t *testing.T) {
	now := time.Now()
	line := func(at time.Time) string { return watchtest.Stamp("timestamp=$T level=INFO\n", at) }
	old := strings.Repeat(line(now.Add(-time.Hour)), 50_000)
	log := old + strings.Repeat(line(now), 50_000)
	if skipped := offsetAt(strings.NewReader(log), int64(len(log)), now); skipped > int64(len(old)) || skipped < int64(len(old))*9/10 {
		t.Errorf("skipped %d of %d old bytes", skipped, len(old))
	}
}

func TestLinesAfterAHugeOneStillCount(t *testing.T) {
	f := newFixture(t)
	f.log(strings.Repeat("ZEBRA", 100_000))
	f.create("one", nil, "New session - 2026")
	f.ask()
	if f.Want(session.Running, ""); f.Facts.Title != "" {
		t.Errorf("the placeholder %q is shown", f.Facts.Title)
	}
}

func TestContinueTakesTheNewestOfTwoWithOneTitle(t *testing.T) {
	for _, flag := range []string{"-c", "--continue"} {
		earlier := inTurn(t)
		earlier.end(stop)
		earlier.create("two", nil, "fix login")
		earlier.ask()
		earlier.end(stop)
		f := earlier.neighbour(earlier.Tick())
		f.w.agent.Args = []string{"opencode", flag}
		f.show("OC | fix login")
		if f.Facts.Conversation != "two" {
			t.Errorf("with %s it shows %q", flag, f.Facts.Conversation)
		}
	}
}

func TestTheConversationOnShowOutlastsTheTitle(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.show(homeTitle)
	f.show("") // Ctrl-Z clears it, and fg does not set it again
	f.WantReplies(0)
	f.create("two", nil, "other") // it may also have been turned off
	f.ask()
	f.end(stop)
	f.WantReplies(1)
}

func TestAContinuedConversationNeedsNoTitle(t *testing.T) {
	earlier := inTurn(t)
	earlier.end(stop)
	f := earlier.neighbour(earlier.Tick())
	f.w.agent.Args = []string{"opencode", "--continue"}
	f.show("bash")
	f.WantReplies(1)
}

func TestARestartOnTheHomeScreenBringsNoDoneBack(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.Pass(time.Minute)
	f.w.peers.Leave(f.w.changed)
	f.w = f.w.newWatcher(f.w.agent, f.Post)
	f.Drive(f.w.look)
	f.States = nil
	f.Title = "" // the pane's title arrives a moment after the watch begins
	f.LookOnce()
	f.show(homeTitle)
	f.Never(session.Done)
}
