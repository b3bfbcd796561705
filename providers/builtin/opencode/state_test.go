package opencode

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
)

func inTurn(t *testing.T) *fixture {
	f := newFixture(t)
	f.open("one", "fix login")
	f.Want(session.Running, "")
	return f
}

func TestTurnGoesThroughItsToolToDone(t *testing.T) {
	f := inTurn(t)
	f.tool("bash", "running", "")
	f.Want(session.Running, "bash")
	f.tool("bash", "completed", "")
	f.end(toolCalls)
	f.LookOnce()
	f.step()
	f.Want(session.Running, "")
	f.Never(session.Unknown)
	f.end(stop)
	f.Want(session.Done, "")
	at, posts := f.Verdict().At, len(f.Posts)
	if f.Pass(time.Hour); f.LookOnce() || len(f.Posts) != posts || !f.Verdict().At.Equal(at) {
		t.Error("a session at rest set a timer, or posted")
	}
}

func TestScreenTellsAnApprovalFromAToolThatIsSlowToBegin(t *testing.T) {
	f := inTurn(t)
	f.tool("bash", "running", "")
	f.Want(session.Running, "bash")
	if v := f.Verdict(screen(session.SetOf(session.NeedsApproval))); v.State != session.NeedsApproval || v.Tool != "bash" {
		t.Errorf("got %+v", v)
	}
}

func TestHowATurnEnds(t *testing.T) {
	for name, c := range map[string]struct {
		tool, end string
		want      session.State
	}{
		"denied":      {"The user rejected permission to use this specific tool call.", toolCalls, session.Idle},
		"dismissed":   {"The user dismissed this question", toolCalls, session.Idle},
		"interrupted": {"ZEBRA", abort, session.Idle},
		"failed":      {"ZEBRA", `"error":{"name":"APIError","data":{"message":"ZEBRA"}}`, session.Error},
		"dropped":     {"ZEBRA", toolCalls, session.Unknown},
		"compacted":   {"ZEBRA", stop + `,"summary":true`, session.Unknown},
		"novel":       {"ZEBRA", `"finish":"paused"`, session.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			f := inTurn(t)
			f.tool("bash", "error", `,"error":"`+c.tool+`"`)
			f.end(c.end)
			f.Want(c.want, "")
			f.Never(session.Done)
		})
	}
}

func TestQuestionNeedsInput(t *testing.T) {
	f := inTurn(t)
	f.tool("question", "running", `,"input":{"questions":"ZEBRA"}`)
	f.Want(session.NeedsInput, "question")
}

func TestAQuestionOutlastsALateReportOfItsTurn(t *testing.T) {
	f := inTurn(t)
	f.tool("question", "running", "")
	f.Want(session.NeedsInput, "question")
	f.say(activity{ID: "one", Busy: true, Since: millis(f.tick())})
	f.Want(session.NeedsInput, "question")
}

func TestADialogThatLingersDoesNotBeatThePlugin(t *testing.T) {
	f := inTurn(t)
	f.say(activity{ID: "one", Busy: true, Since: millis(f.tick())})
	f.tool("question", "running", "")
	dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsInput), At: f.Tick()}
	f.tool("question", "completed", "")
	f.LookOnce()
	if got := f.Verdict(dialog).State; got != session.Running {
		t.Errorf("it is %s", got)
	}
	f.end(abort)
	f.LookOnce()
	if got := f.Verdict(dialog).State; got != session.Running {
		t.Errorf("once the turn has ended, it is %s", got)
	}
}

func TestQueuedPromptIsRunningUnlessTheTurnWasInterrupted(t *testing.T) {
	f := inTurn(t)
	f.prompt()
	f.end(stop)
	f.LookOnce()
	f.step()
	f.prompt()
	f.end(abort)
	f.Want(session.Idle, "")
	f.Never(session.Done)
}

func TestRowsOfAKilledProcessAreNotRunning(t *testing.T) {
	f := newFixture(t)
	f.open("old", "fix login")
	f.tool("question", "running", "")
	f.Pass(time.Hour)
	f.w.agent.Started = f.Now
	f.Want(session.Idle, "")
}

func TestSubagentCountsTowardItsParentAndRaisesNoDone(t *testing.T) {
	f := inTurn(t)
	f.tool("task", "running", "")
	parent := f.reply
	f.create("child", "one", "ZEBRA")
	f.ask()
	f.tool("bash", "running", "")
	f.Want(session.Running, "bash")
	f.end(stop)
	f.Want(session.Running, "task")
	f.Never(session.Done)
	f.id, f.reply = "one", parent
	f.end(stop)
	f.Want(session.Done, "")
	f.WantReplies(2)
}

func TestBackgroundSubagentHoldsBackDone(t *testing.T) {
	f := inTurn(t)
	parent := f.reply
	f.create("child", "one", "ZEBRA")
	f.ask()
	child := f.reply
	f.id, f.reply = "one", parent
	f.end(stop)
	f.Want(session.Running, "")
	f.id, f.reply = "child", child
	f.end(stop)
	f.Want(session.Done, "")
}

func TestHiddenConversationStillNeedsApproval(t *testing.T) {
	f := inTurn(t)
	f.show(homeTitle)
	f.tool("bash", "running", "")
	f.log(`asking id=per_1 patterns="ZEBRA"`)
	f.Want(session.NeedsApproval, "bash")
	f.tool("bash", "running", `,"metadata":{"output":"ZEBRA"}`)
	f.Want(session.Running, "bash")
	f.end(stop)
	f.Want(session.Done, "")
	f.open("two", "other work")
	f.Want(session.Running, "")
}

func TestRequestThatOpenCodeAnswersItselfRaisesNoAlert(t *testing.T) {
	f := inTurn(t)
	f.show(homeTitle)
	f.tool("bash", "running", "")
	f.log("asking id=per_1 ")
	f.LookOnce()
	f.say(activity{ID: "one", Busy: true, Asks: []request{{Since: millis(f.tick())}}})
	f.LookOnce()
	f.say(activity{ID: "one", Busy: true})
	f.Want(session.Running, "bash")
	f.Never(session.NeedsApproval)
}

func TestPluginSaysWhatWaitsAndWhenTheTurnIsOver(t *testing.T) {
	f := inTurn(t)
	f.tool("webfetch", "running", "")
	f.say(activity{ID: "one", Busy: true, Asks: []request{{Since: millis(f.tick())}}})
	f.Want(session.NeedsApproval, "webfetch")
	f.say(activity{ID: "one", Busy: true})
	f.end(stop)
	f.Want(session.Running, "")
	f.say(activity{ID: "one", Since: millis(f.tick())})
	f.Want(session.Done, "")
	f.ask() // it is recorded before the plugin hears of it
	f.Want(session.Running, "")
	f.Never(session.Idle)
}

func TestLosingASourceIsNeverDone(t *testing.T) {
	t.Run("plugin", func(t *testing.T) {
		f := inTurn(t)
		f.Write("agentdeck/-7.json", "{")
		f.Want(session.Running, "")
	})
	t.Run("title", func(t *testing.T) {
		f := inTurn(t)
		f.show("some host")
		f.Want(session.Running, "")
	})
	t.Run("log", func(t *testing.T) {
		f := inTurn(t)
		f.Must(os.RemoveAll(filepath.Join(f.Home, "log")))
		f = start(f.Rig, New().(*versions).cli, f.db, "")
		f.w.agent.Started = f.Now.Add(-time.Minute)
		f.show("OC | fix login")
		f.Want(session.Running, "")
	})
	t.Run("database", func(t *testing.T) {
		f := inTurn(t)
		f.exec(`ALTER TABLE message RENAME TO note`)
		f.Want(session.Unknown, "")
		f.say(activity{ID: "one", Busy: true})
		f.Want(session.Running, "")
		f.say(activity{ID: "one", Since: millis(f.tick())})
		f.Want(session.Idle, "")
		f.Never(session.Done)
	})
}

func TestFailureRecordedAfterThePluginSaysRestIsNeverIdle(t *testing.T) {
	f := inTurn(t)
	f.say(activity{ID: "one", Since: millis(f.tick())})
	f.LookOnce()
	f.end(`"error":{"name":"APIError"}`)
	f.Want(session.Error, "")
	f.Never(session.Idle)
}

func TestPluginAloneShowsANewAgentAsIdle(t *testing.T) {
	f := newFixture(t)
	f.Want(session.Unknown, "")
	f.say()
	f.Want(session.Idle, "")
}

func TestPromptIsRunningWhileOpenCodeWarmsUpButNotForEver(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.prompt()
	f.Pass(5 * time.Second)
	if f.LookOnce(); f.Verdict(screen(session.AtRest)).State != session.Running {
		t.Error("it is not running")
	}
	if f.Look(); f.Verdict(screen(session.AtRest)).State != session.Idle {
		t.Error("it is not idle")
	}
}
