package session

import "time"

// Local is the host name of this machine's sessions.
const Local = "local"

// Key is a session's identity. A reused pid has another Start, and so inherits nothing.
type Key struct {
	Host string
	PID  int // zero on another host
	// Start is the process's start time, in the system's own unit.
	Start int64
	// Thread is set only where sessions share a process.
	Thread string
}

// Update is news about one session. Nil parts are left as they were.
type Update struct {
	Key Key
	// Place must come with a session's first update.
	Place  *Place
	Facts  *Facts
	Outbox *Outbox
	// Claims are applied together.
	Claims []Claim
	// LastActivity is when the agent last gave a sign of life, such as output in its pane.
	LastActivity time.Time
	// Gone ends the session.
	Gone bool
	// Died adds to Gone that its process has exited, and that no Close asked it to.
	// The session then stays listed if it leaves news or prompts behind.
	Died bool
	// Quit adds to Died that it exited as a program does that is quit, or whose terminal is closed.
	Quit bool
}

// Place is what discovery knows of a session without its CLI's help.
type Place struct {
	Provider string
	// TmuxSocket and Pane name the pane of tmux or psmux that it is in, which has a window and clients.
	TmuxSocket string
	Pane       string
	Dir        string
	// Home is the CLI's own folder, if it is not the usual one, as with a second account.
	Home string
	// Mode is [Auto] if AgentDeck started it so, and otherwise empty.
	Mode Mode
	// App is what shows the session, if no terminal does.
	App App
	// Task is the name of a delegated task, if the session is one.
	Task string
	// DelegatedBy names the agent that started the task, and Starter is its key if it is a session.
	DelegatedBy string
	Starter     Key
	// Notice says whether that agent has heard of the task's end. If it cannot, the person gets the alert.
	Notice NoticeStage
	// Terminal is where its screen is read, and where keys go.
	Terminal TerminalRef
	// NoKeys says why Can lacks a control that the CLI has elsewhere.
	NoKeys string
	// Window is the name of the tmux window, if the user chose it.
	Window string
	Branch string
	// Seen is when this run of AgentDeck first saw the session. What began earlier was found, and is no news.
	Seen time.Time
	// Script is set for a program that only its own reports make known, other than the person's shell.
	Script bool
	// MayBeWaiting is set while a tool call is open and silent, and nothing could show a dialog. Under "agentdeck run" the screen would.
	MayBeWaiting bool
	// Suspended is set while the process is stopped, which voids its claims.
	Suspended bool
	// Can lists what the place allows. In a [Session] it is narrowed to what the state does.
	Can []Op
}

// NoticeStage is how far the news of a task's end has got, on its way to the agent that started the task.
type NoticeStage uint8

// The stages.
const (
	NoticeSettled     NoticeStage = iota // it is in the agent's queue, or has arrived, or is not needed
	NoticeDue                            // the task runs, or has only just ended
	NoticeUnreachable                    // the agent cannot be told
)
