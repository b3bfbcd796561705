package protocol

import (
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/subpath"
)

// The methods for fans. Git runs in the caller's process, between them.
var (
	// FanList lists the fans of the repository with the given .git folder, or with none, of every repository.
	FanList = Method[string, []Fan]{Op: "fan_list"}
	// FanOpen records a new fan, and reserves it for the calling process.
	FanOpen = Method[FanPlan, Fan]{Op: "fan_open"}
	// FanStart starts an attempt's agent.
	FanStart = Method[AttemptStart, None]{Op: "fan_start"}
	// FanRelease says that all of a fan's agents have been started.
	FanRelease = Method[FanRef, Fan]{Op: "fan_release"}
	// FanForget deletes a fan's record.
	FanForget = Method[FanRef, None]{Op: "fan_forget"}
	// FanNote records what the caller has found out about an attempt.
	FanNote = Method[AttemptNote, None]{Op: "fan_note"}
	// FanStop closes a fan's agents, but for the attempt that is named.
	FanStop = Method[FanRef, None]{Op: "fan_stop"}
	// FanClose closes the agents of the attempt that is named, and no other's.
	FanClose = Method[FanRef, None]{Op: "fan_close"}
	// FanSettings returns how the config has a new worktree prepared.
	FanSettings = Method[None, FanPreparation]{Op: "fan_settings"}
)

// FanPreparation is what is done in each new worktree, before its agent starts.
type FanPreparation struct {
	// Copy has patterns for the ignored files to copy from the checkout.
	Copy []string `json:"copy,omitempty"`
	// Setup is the command to run, and SetupWaits is set if the config has another, which is not approved yet.
	Setup      []string `json:"setup,omitempty"`
	SetupWaits bool     `json:"setup_waits,omitempty"`
}

// FanPlan asks for a fan.
type FanPlan struct {
	// Repo is the repository's .git folder, and Base the commit to start from.
	Repo string `json:"repo"`
	Base string `json:"base"`
	// From is the branch that is checked out, if one is.
	From string `json:"from,omitempty"`
	// Name, unless it is empty, must be none of the Branches, nor a folder of them.
	Name     string   `json:"name,omitempty"`
	Branches []string `json:"branches,omitempty"`
	// Starters has each attempt's provider or profile.
	Starters []string `json:"starters"`
	Prompt   string   `json:"prompt"`
	StartMode
}

// StartMode is the mode in which agents start, as in a [session.Launch].
type StartMode struct {
	Mode      session.Mode `json:"mode,omitempty"`
	Confirmed bool         `json:"confirmed,omitempty"`
}

// Launch returns the launch of a starter in this mode.
func (m StartMode) Launch(starter, dir string) session.Launch {
	return session.Launch{Starter: starter, Dir: dir, Mode: m.Mode, Confirmed: m.Confirmed}
}

// Fan is one prompt's attempts.
type Fan struct {
	Name string `json:"name"`
	Repo string `json:"repo"`
	Base string `json:"base"`
	// From is the branch that it started from, if that is known.
	From string `json:"from,omitempty"`
	// Made is when its last agent had started, and zero until then.
	Made time.Time `json:"made,omitzero"`
	// Abandoned is set if the command that was making it has died.
	Abandoned bool      `json:"abandoned,omitempty"`
	Attempts  []Attempt `json:"attempts"`
}

// Attempt is one agent's go at the prompt.
type Attempt struct {
	Number  int    `json:"number"`
	Starter string `json:"agent"`
	Dir     string `json:"dir"`
	Branch  string `json:"branch"`
	// Moved is set by a command that has found its worktree elsewhere, and put that in Dir.
	Moved bool `json:"moved,omitempty"`
	// Saved is set once keep has committed its files to the branch, to remove its worktree.
	Saved bool `json:"saved,omitempty"`
	// Kept is set once keep has chosen it, and MergedInto once that has merged it.
	Kept       bool   `json:"kept,omitempty"`
	MergedInto string `json:"merged_into,omitempty"`
	// Session and State are set while its agent is listed.
	Session string        `json:"session,omitempty"`
	State   session.State `json:"state,omitzero"`
	Ended   bool          `json:"ended,omitempty"`
	Prompt  PromptStage   `json:"prompt,omitempty"`
	Numbers
	Check Check `json:"check,omitzero"`
	// Open lists the sessions in its folder, whoever started them.
	Open []string `json:"open,omitempty"`
}

// PromptStage is how far an attempt's prompt has got. It has none until its agent is started.
type PromptStage string

// The stages.
const (
	PromptWaiting PromptStage = "waiting" // for the agent to be at rest
	PromptQueued  PromptStage = "queued"
	PromptGiven   PromptStage = "given"
)

// Numbers are an agent's own, as they were last seen.
type Numbers struct {
	Model   string          `json:"model,omitempty"`
	Tokens  *session.Tokens `json:"tokens,omitempty"`
	CostUSD *float64        `json:"cost_usd,omitempty"`
	// Partial is set if the agent ended while AgentDeck was away, and so may have used more.
	Partial bool `json:"numbers_partial,omitempty"`
}

// Check is the outcome of a command that was run in an attempt.
type Check struct {
	Command []string `json:"command"`
	Passed  bool     `json:"passed"`
	// Failure says how it failed, as in "exit status 2".
	Failure string    `json:"failure,omitempty"`
	At      time.Time `json:"at"`
	// Tree is the attempt's files as the command found them.
	Tree string `json:"tree"`
}

// FanRef names a fan, and one of its attempts unless that is zero.
type FanRef struct {
	Repo    string `json:"repo"`
	Name    string `json:"name"`
	Attempt int    `json:"attempt,omitempty"`
}

// AttemptStart asks for an attempt's agent.
type AttemptStart struct {
	FanRef
	StartMode
}

// AttemptNote is what a command has found out about an attempt.
type AttemptNote struct {
	FanRef
	Check *Check `json:"check,omitempty"`
	// Branch is where its work went, and Saved is as in [Attempt].
	Branch string `json:"branch,omitempty"`
	Saved  bool   `json:"saved,omitempty"`
	// Kept and MergedInto are as in [Attempt]. They count where they are set.
	Kept       bool   `json:"kept,omitempty"`
	MergedInto string `json:"merged_into,omitempty"`
}

// Ref names the fan's attempt n, or with zero, the whole.
func (f *Fan) Ref(n int) FanRef { return FanRef{Repo: f.Repo, Name: f.Name, Attempt: n} }

// Attempt returns the one with that number.
func (f *Fan) Attempt(n int) (*Attempt, error) {
	if n < 1 || n > len(f.Attempts) {
		return nil, message.New("no_attempt", "{fan} has no attempt {attempt}; use 1 to {count}", f.Name, n, len(f.Attempts))
	}
	return &f.Attempts[n-1], nil
}

// Holds reports whether dir is the attempt's folder, or below it.
func (a *Attempt) Holds(dir string) bool { return subpath.Within(dir, a.Dir) }

// Live reports whether its agent has been started, and has not ended.
func (a *Attempt) Live() bool { return a.Prompt != "" && !a.Ended }

// Finished reports whether its agent has ended, or has had the prompt and is at rest.
func (a *Attempt) Finished() bool {
	turnOver := a.Prompt == PromptGiven && session.AtRest.Has(a.State)
	return !a.Live() || turnOver
}

// AwaitsPrompt reports whether its agent is yet to be given the prompt.
func (a *Attempt) AwaitsPrompt() bool { return a.Live() && a.Prompt != PromptGiven }
