package session

import "time"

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
	return Tokens{Input: t.Input + other.Input, Cached: t.Cached + other.Cached, Output: t.Output + other.Output}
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
