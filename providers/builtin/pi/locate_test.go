package pi

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

func TestNewConversationIsFollowedFromItsFirstPrompt(t *testing.T) {
	f := newFixture(t)
	f.turn()
	f.turn()
	f.open()
	f.turn()
	f.WantReplies(1)
}

func TestTwoInOneFolderKeepTheirOwnNumbers(t *testing.T) {
	a := newFixture(t)
	a.turn()
	b := a.neighbour()
	b.write(prompt, finished, prompt, finished, prompt)
	a.WantReplies(1)
	b.WantReplies(2)
	b.w.roster.Leave(b.w.seat)
	a.Want(session.Done, "")
	a.WantReplies(1)
}

func TestTwoStartedTogetherShowNoNumbers(t *testing.T) {
	a := newFixture(t)
	b := a.neighbour()
	b.write(prompt, finished)
	a.WantReplies(0)
	b.WantReplies(0)
	a.Now = b.Now
	a.turn() // its conversation is older than the other process, which settles both
	b.WantReplies(1)
}

func TestNewConversationOfEitherOfTwoShowsNoNumbers(t *testing.T) {
	a := newFixture(t)
	a.turn()
	b := a.neighbour()
	b.turn()
	b.Pass(time.Minute)
	b.open()
	b.write(prompt, finished)
	a.WantReplies(0)
	b.WantReplies(0)
	a.Now = b.Now
	a.turn()
	a.WantReplies(2)
}

func TestHeadlessChildDoesNotReplaceItsParent(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("bash", ""))
	f.Want(session.Running, "bash")
	own := f.name
	f.open()
	child := f.name
	f.write(prompt, finished)
	f.Want(session.Running, "bash")
	f.Never(session.Done)
	f.name = own
	f.write(result(""), finished)
	f.Want(session.Done, "")
	f.name = child
	f.write(prompt)
	f.Want(session.Done, "")
}

func TestTranscriptOfAnEndedNeighbourIsNotAdoptedAtFirstSight(t *testing.T) {
	f := newFixture(t)
	f.Pass(time.Hour)
	f.open()
	f.write(prompt, finished)
	f.w = f.w.newWatcher(f.w.agent, f.Post)
	f.Drive(&f.w.alarm, f.w.look)
	f.w.roster = provider.Roster[rival]{}
	f.Want(session.Unknown, "")
}

func TestALaterConversationIsStillKnownAfterARestart(t *testing.T) {
	f := newFixture(t)
	f.turn()
	f.turn()
	f.Pass(time.Hour)
	f.open()
	f.name = strings.Replace(f.name, "_7.", "_later.", 1)
	f.turn()

	agent := f.w.agent
	agent.Recalled = "later"
	f.w = New().(*cli).newWatcher(agent, f.Post)
	f.Drive(&f.w.alarm, f.w.look)
	f.Want(session.Done, "")
	f.WantReplies(1)
}

func TestSessionFolderFollowsTheSettingAndTheVariable(t *testing.T) {
	f := newFixture(t)
	a := f.w.agent
	a.Env = map[string]string{"HOME": "/me"}
	f.Write("settings.json", `{"sessionDir":"~/我的 talks"}`)
	if got := sessionFolder(a); got != filepath.Join("/me", "我的 talks") {
		t.Error(got)
	}
	a.Env["PI_CODING_AGENT_SESSION_DIR"] = "talks"
	if got := sessionFolder(a); got != filepath.Join("/shop", "talks") {
		t.Error(got)
	}
}

func TestTwinsAreToldApartByWhichOneWrote(t *testing.T) {
	a := newFixture(t).counted()
	b := a.neighbour().counted()
	a.Now = b.Now
	for turns, f := range []*fixture{b, a} {
		f.open() // both began after both had started
		for range turns + 1 {
			f.writeOwn(prompt, finished)
		}
		for range 2 {
			a.Look()
			b.Look()
		}
		f.Want(session.Done, "")
	}
	b.WantReplies(1)
	a.WantReplies(2)
}

func TestAHeadlessRunInTheFolderIsNotTakenForANewConversation(t *testing.T) {
	f := newFixture(t).counted()
	f.writeOwn(prompt, aborted)
	f.Want(session.Idle, "")
	own := f.name
	for _, drawn := range []int64{0, 1000} { // the person may be typing just as it begins
		f.open()
		f.written += drawn
		f.write(prompt)
		f.Glance()
		f.write(finished)
		f.Want(session.Idle, "")
	}
	f.Never(session.Done)
	f.name = own
	f.writeOwn(prompt)
	f.Want(session.Running, "")
}
