package pi

import (
	"os"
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
	b.w.peers.Leave(b.w.changed)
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
	f.Drive(f.w.look)
	f.w.peers = provider.Peers[peer]{}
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
	f.Drive(f.w.look)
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

func TestTwinsAreToldApartByWhichOneWrote(t *testing.T) { withEachWitness(t, tellTwinsApart) }

func tellTwinsApart(t *testing.T, watched func(*fixture) *fixture) {
	a := watched(newFixture(t))
	b := watched(a.neighbour())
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
		a.Now = provider.Latest(a.Now, b.Now).Add(time.Second)
		b.Now = a.Now
	}
	b.WantReplies(1)
	a.WantReplies(2)
}

func TestAHeadlessRunInTheFolderIsNotTakenForANewConversation(t *testing.T) {
	withEachWitness(t, runHeadlessBeside)
}

func runHeadlessBeside(t *testing.T, watched func(*fixture) *fixture) {
	f := watched(newFixture(t))
	f.writeOwn(prompt, aborted)
	f.Want(session.Idle, "")
	own := f.name
	for _, draws := range []bool{false, true} { // the person may be scrolling just as it begins
		f.Pass(time.Second)
		f.open()
		if draws {
			f.draw()
		}
		f.write(prompt)
		f.LookOnce()
		f.Pass(time.Second)
		f.write(finished)
		f.Want(session.Idle, "")
	}
	f.Never(session.Done)
	f.name = own
	f.writeOwn(prompt)
	f.Want(session.Running, "")
}

func TestANewConversationIsFollowedOnceAPolledScreenShowsIt(t *testing.T) {
	f := newFixture(t).onScreen()
	f.writeOwn(prompt, finished, prompt, finished)
	f.Want(session.Done, "")
	f.Pass(time.Minute)
	f.open()
	f.write(prompt, finished)
	f.LookOnce()
	f.Pass(500 * time.Millisecond)
	f.draw()
	f.WantReplies(1)
}

func TestAHeadlessRunThatBeginsJustBeforeATurnIsNotFollowed(t *testing.T) {
	withEachWitness(t, func(t *testing.T, watched func(*fixture) *fixture) {
		f := watched(newFixture(t))
		f.restInSecondConversation()
		own := f.name
		f.open()
		headless := f.name
		f.write(prompt)
		f.LookOnce()
		f.name = own
		f.writeOwn(prompt)
		f.Want(session.Running, "")
		f.draw()
		f.name = headless
		f.write(finished)
		f.Want(session.Running, "")
		f.Never(session.Done)
	})
}

func TestATranscriptIsNotAdoptedBeforeItsWriterIsKnown(t *testing.T) {
	f := newFixture(t).counted()
	f.writeOwn(prompt, finished)
	f.Want(session.Done, "")
	f.States = nil

	f.open()
	f.Write(f.name, "") // pi makes the file first, and then fills it
	f.Must(os.Chtimes(filepath.Join(f.Home, f.name), f.Now, f.Now))
	f.Want(session.Done, "")
	f.write(prompt, finished)
	f.Want(session.Done, "")
	f.Never(session.Unknown)
	f.WantReplies(1)
}

func TestAnEarlierConversationThatAnotherProcessGoesOnWithIsNotTakenUpAgain(t *testing.T) {
	f := newFixture(t).counted()
	earlier := f.name
	for range 2 {
		f.writeOwn(prompt, finished)
		f.Want(session.Done, "")
	}
	f.open()
	f.writeOwn(prompt, aborted)
	f.Want(session.Idle, "")

	f.name = earlier
	f.write(prompt, finished)
	f.Want(session.Idle, "")
}

func TestAHeadlessRunThatBeginsWhileAPromptIsTypedIsLeftOnceThatIsSent(t *testing.T) {
	withEachWitness(t, func(t *testing.T, watched func(*fixture) *fixture) {
		f := watched(newFixture(t))
		f.restInSecondConversation()
		own := f.name
		f.open()
		headless := f.name
		f.writeOwn(prompt) // the terminal echoes the keys just then
		f.Want(session.Running, "")
		f.Pass(time.Second)
		f.name = own
		f.writeOwn(prompt)
		f.Want(session.Running, "")
		f.Pass(time.Second)
		f.name = headless
		f.writeOwn(finished) // and streams just then
		f.Want(session.Running, "")
		f.Never(session.Done)
	})
}

// restInSecondConversation leaves the agent idle after /new, where no start time tells its transcript from another's.
func (f *fixture) restInSecondConversation() {
	f.Pass(time.Minute)
	f.open()
	f.writeOwn(prompt, aborted)
	f.Want(session.Idle, "")
	f.Pass(time.Minute)
}
