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

// Facts is what a CLI says about its session. What it does not say stays zero or nil.
type Facts struct {
	// Title is one that the user set or the model generated, never a prompt.
	Title   string
	Model   string
	Tokens  *Tokens
	CostUSD *float64
	Changes *Changes
	Context *Context
	Limits  []Limit
	// TurnStart and TurnEnd bound the latest turn. TurnEnd is zero while it lasts.
	TurnStart time.Time
	TurnEnd   time.Time
	// Background is set while a shell that the agent started outlives its turn. In a [Session], a task counts too.
	Background bool
	// Refusals counts the tool calls of a task that were refused, since they would have needed approval.
	Refusals int
	// Skipped counts the records that could not be read.
	Skipped int
	// Recorded is the time of the newest record.
	Recorded time.Time
	// Channel is set while the CLI's own control channel reaches this session.
	Channel bool
	// Folder is where the agent works, if that may differ from its process's folder.
	Folder string
	// Link is a URL that opens the conversation in the session's [App], if there is one.
	Link string
	// Conversation is the CLI's own id for what the session shows.
	Conversation string
	// Basis says what the totals stand for.
	Basis Basis
}

// Basis says what a conversation's totals stand for, so that history counts them once, and on the right day.
type Basis struct {
	// Since is when the first of them was spent, or earlier. Without it, the first that are read are counted on no day.
	Since time.Time
	// Conversation is the one that they are of, where the session does not show it, as with a task.
	Conversation string
	// Carried is the part that was spent under another conversation's id.
	Carried Carried
	// SharedCost is set if the cost includes that of another conversation.
	SharedCost bool
}

// Carried is what a conversation spent before it got a new id.
type Carried struct {
	Tokens         Tokens
	Added, Removed int
}

// Tokens are the CLI's own counts, subagents included.
type Tokens struct {
	Input  int64 `json:"input"`  // all that was sent, cache reads and writes included
	Cached int64 `json:"cached"` // the part of Input read from cache
	Output int64 `json:"output"` // reasoning included
}

// Add returns the sum of t and other.
func (t Tokens) Add(other Tokens) Tokens {
	return Tokens{t.Input + other.Input, t.Cached + other.Cached, t.Output + other.Output}
}

// Context is how full the model's context is, in tokens.
type Context struct {
	Used int64 `json:"used"`
	// Size is zero unless the CLI gives it.
	Size int64 `json:"size,omitempty"`
}

// NearlyFullPercent is how full a context is when its session is marked. CLIs compact soon after that.
const NearlyFullPercent = 80

// Percent returns how full the context is, from 0 to 100 and rounded down, and whether that is known. c may be nil.
func (c *Context) Percent() (percent int, known bool) {
	if c == nil || c.Size <= 0 || c.Used < 0 {
		return 0, false
	}
	return int(min(100, 100*float64(c.Used)/float64(c.Size))), true
}

// NearlyFull reports whether the context is known to stand at [NearlyFullPercent] or over. c may be nil.
func (c *Context) NearlyFull() bool {
	percent, _ := c.Percent()
	return percent >= NearlyFullPercent
}

// Limit is one of the account's rate limits, as the CLI last gave it.
type Limit struct {
	// WindowMinutes is the stated length of the limit's window, or zero.
	WindowMinutes int       `json:"window_minutes,omitempty"`
	UsedPercent   float64   `json:"used_percent"`
	ResetsAt      time.Time `json:"resets_at,omitzero"`
	// At is when the CLI gave these figures.
	At time.Time `json:"at"`
}

// Changes counts the agent's structured edits. A line count is nil if the CLI does not give it.
type Changes struct {
	Files   int  `json:"files"`
	Added   *int `json:"added,omitempty"`
	Removed *int `json:"removed,omitempty"`
	// Paths are the edited files, absolute and sorted. They are never shown.
	Paths []string `json:"-"`
}
