package dispatch

import (
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

var (
	errDemoAgents  = message.New("demo_starts_nothing", "the demo starts no real agents")
	errDemoTasks   = message.New("demo_runs_no_tasks", "the demo runs no tasks")
	errDemoAnswers = message.New("demo_gives_no_answers", "the demo's agents give no answers")
)

// table has a row for every operation; [row] explains the columns. An agent is refused whatever has no row.
// To add an operation, declare it in core/protocol (or an intent in core/session), write its handler
// in this package, give it a row here, and say in grants_test.go who may ask for it.
func table() []row {
	type d = Dispatcher
	return []row{
		// The deck, which the server answers for. The buttons reach all that it can do, and confirm AUTO.
		{does: byServer(protocol.OpStatus), grant: anyone},
		{does: byServer(protocol.OpCancel), grant: anyone},
		{does: byServer(protocol.OpPress), grant: personOnly, to: "press the buttons"},
		{does: byServer(protocol.OpButtonDown), grant: personOnly, to: "press the buttons"},
		{does: byServer(protocol.OpButtonHeld), grant: personOnly, to: "press the buttons"},
		{does: byServer(protocol.OpButtonUp), grant: personOnly, to: "press the buttons"},
		{does: method(protocol.Select, (*d).selectSession), grant: personOnly, to: "press the buttons"},
		{does: method(protocol.KeepMenu, (*d).keepMenu), grant: personOnly, to: "press the buttons"},

		// How a session is shown.
		{does: intent(session.OpFocus, (*d).focus), grant: write, to: "move the focus", lock: operationLock, link: true},
		{does: intent(session.OpIgnore, (*d).ignore), grant: write, to: "hide an alert", link: true},
		{does: intent(session.OpSnooze, (*d).snooze), grant: write, to: "hide an alert", link: true},
		{does: intent(session.OpRename, (*d).rename), grant: write, to: "rename a session", link: true},
		{does: intent(session.OpMute, (*d).mute), grant: write, to: "mute a session", link: true},
		{does: intent(session.OpUnmute, (*d).unmute), grant: write, to: "unmute a session", link: true},

		// Controlling an agent.
		{does: onAgent(session.OpContinueAtReset, (*d).continueAtReset), grant: write, to: "prompt an agent", lock: sessionLock, link: true},
		{does: onAgent(session.OpContinue, (*d).sendContinue), grant: write, to: "prompt an agent", lock: sessionLock, link: true},
		{does: onAgent(session.OpQueue, (*d).enqueue), grant: write, to: "prompt an agent", lock: sessionLock, link: true},
		{does: onAgent(session.OpClear, (*d).clearQueue), grant: write, to: "clear a queue", lock: sessionLock, link: true},
		{does: onAgent(session.OpMove, (*d).moveQueue), grant: read | write, to: "move a queue", lock: sessionLock, link: true},
		{does: onAgent(session.OpInterrupt, (*d).interrupt), grant: write, to: "interrupt an agent", lock: sessionLock, link: true},
		{does: onAgent(session.OpClose, (*d).closeAgent), grant: write, to: "close an agent", lock: sessionLock, link: true},

		// Starting agents.
		{does: intent(session.OpChoices, (*d).choices), grant: read, to: "list what can be started", lock: operationLock, link: true},
		{does: intent(session.OpHistory, (*d).pastConversations), grant: read, to: "list past conversations", lock: operationLock, link: true},
		{does: intent(session.OpNew, (*d).launch), grant: start, to: "start an agent", lock: operationLock, link: true},
		{does: intent(session.OpResume, (*d).launch), grant: start, to: "start an agent", lock: operationLock, link: true},
		{does: intent(session.OpReopen, (*d).reopen), grant: start, to: "start an agent", lock: operationLock, inDemo: errDemoAgents},
		{does: method(protocol.LastLines, (*d).lastLines), grant: read, to: "see a screen", inDemo: errDemoAgents},
		{does: intent(session.OpDismissLost, (*d).dismissLost), grant: write, to: "hide an alert", lock: operationLock, inDemo: errDemoAgents},

		// Evidence.
		{does: method(protocol.SendReport, (*d).hearReport), grant: anyone},
		{does: method(protocol.Gaps, (*d).gaps), grant: anyone},
		{does: method(protocol.Explain, (*d).explain), grant: read, to: "have a state explained"},
		{does: method(protocol.Prompts, (*d).prompts), grant: read, to: "read a queue"},
		{does: method(protocol.RemovePrompt, (*d).removePrompt), grant: write, to: "clear a queue", waits: true},
		{does: method(protocol.Unavailable, (*d).unavailable), grant: read, to: "have a state explained"},
		{does: method(protocol.Viewed, (*d).viewed), grant: read, to: "ask what the person is looking at"},

		// History.
		{does: method(protocol.History, (*d).history), grant: read, to: "read the history", waits: true, link: true},
		{does: intent(session.OpToday, (*d).today), grant: read, to: "read the history", lock: operationLock},
		{does: method(protocol.ClearHistory, (*d).clearHistory), grant: admin, to: "clear the history", waits: true, link: true},

		// The inbox.
		{does: method(protocol.AskHuman, (*d).askHuman), grant: anyone, waits: true},
		{does: method(protocol.Hold, (*d).hold), grant: anyone, waits: true},
		{does: method(protocol.AwaitQuestion, (*d).awaitQuestion), grant: personOnly, to: "be sent the Focus on a question", waits: true},
		{does: method(protocol.AwaitWindow, (*d).awaitWindow), grant: personOnly, to: "be sent the Focus on a question", waits: true},
		{does: method(protocol.Peek, (*d).peek), grant: read, to: "see a screen or a question", waits: true},
		{does: method(protocol.Answer, (*d).answer), grant: respond, to: "answer a dialog or a question", waits: true},
		// A link says who asks, which an agent may not.
		{does: method(protocol.LinkPeek, (*d).peekForLink), grant: personOnly, to: "speak for another machine", waits: true, link: true},
		{does: method(protocol.LinkAnswer, (*d).answerForLink), grant: personOnly, to: "speak for another machine", waits: true, link: true},

		// Tasks. A task that the caller did not start needs a grant: see tasks.go.
		{does: method(protocol.TaskStart, (*d).startTask), grant: delegate, to: "start a task", unless: autoTask, inDemo: errDemoTasks},
		{does: method(protocol.TaskDefault, (*d).defaultWorker), grant: anyone},
		{does: method(protocol.TaskList, (*d).listTasks), grant: anyone},
		{does: method(protocol.TaskStatus, (*d).taskStatus), grant: anyone},
		{does: method(protocol.TaskWait, (*d).awaitTask), grant: anyone},
		{does: method(protocol.TaskResult, (*d).taskResult), grant: anyone},
		{does: method(protocol.TaskRead, (*d).markTaskRead), grant: anyone},
		{does: method(protocol.TaskLog, (*d).taskLog), grant: anyone},
		{does: method(protocol.TaskStop, (*d).stopTask), grant: anyone},

		// Fans.
		{does: method(protocol.FanList, (*d).listFans), grant: start, to: "work with fans", inDemo: errDemoAgents},
		{does: method(protocol.FanOpen, (*d).openFan), grant: start, to: "make a fan", unless: autoFan, inDemo: errDemoAgents},
		{does: method(protocol.FanStart, (*d).startAttempt), grant: start, to: "make a fan", unless: autoAttempt, inDemo: errDemoAgents},
		{does: method(protocol.FanRelease, (*d).releaseFan), grant: start, to: "make a fan", inDemo: errDemoAgents},
		{does: method(protocol.FanForget, (*d).forgetFan), grant: start, to: "undo a fan", inDemo: errDemoAgents},
		{does: method(protocol.FanNote, (*d).noteAttempt), grant: start, to: "work with fans", inDemo: errDemoAgents},
		{does: method(protocol.FanSettings, (*d).fanSettings), grant: start, to: "make a fan", inDemo: errDemoAgents},
		{does: method(protocol.FanClose, (*d).closeAttempt), grant: start, to: "close a fan's agents", inDemo: errDemoAgents},
		{does: method(protocol.FanStop, (*d).stopFan), grant: start, to: "close a fan's agents", inDemo: errDemoAgents},

		// Mail and asks.
		{does: method(protocol.MailAddress, (*d).mailAddress), grant: anyone},
		{does: method(protocol.SendMail, (*d).sendMail), grant: anyone},
		{does: method(protocol.ReadMail, (*d).readMail), grant: anyone},
		{does: method(protocol.PersonsMail, (*d).personsMail), grant: personOnly, to: "read the person's mail"},
		{does: method(protocol.DeleteMail, (*d).deleteMail), grant: personOnly, to: "delete the person's mail"},
		{does: method(protocol.DiscardMail, (*d).discardMail), grant: anyone},
		{does: method(protocol.AskAgent, (*d).askAgent), grant: write, to: "ask an agent", waits: true, inDemo: errDemoAnswers},

		// AgentDeck itself.
		{does: intent(session.OpPrefer, (*d).prefer), grant: admin, to: "change the preferences", lock: operationLock, connect: true},
		{does: intent(session.OpResetPrefs, (*d).resetPreferences), grant: admin, to: "change the preferences", lock: operationLock, connect: true},
		{does: intent(session.OpPause, (*d).pause), grant: admin, to: "pause the notifications", lock: operationLock, connect: true},
		{does: intent(session.OpDemo, (*d).openDemo), grant: admin, to: "open the demo", lock: operationLock},
		{does: intent(session.OpShowWindow, (*d).onlyInApp), grant: admin, to: "show the window"},
		{does: intent(session.OpQuit, (*d).onlyInApp), grant: admin, to: "stop AgentDeck"},
		{does: method(protocol.AllowsAuto, (*d).allowsAuto), grant: anyone},
		{does: method(protocol.Review, (*d).review), grant: anyone, unless: approves},
		{does: method(protocol.HotkeyProblem, (*d).hotkeyProblem), grant: admin, to: "speak for the app", connect: true},
		{does: method(protocol.Quit, (*d).quit), grant: admin, to: "stop AgentDeck", connect: true},
	}
}
