// Package fan gives one prompt to several agents, each in a git worktree of its own.
//
// The coordinator's [Registry] keeps the records, and starts, prompts and closes the agents. Git and
// the checks run in the command's own process, so that a fan lends nobody the coordinator's powers.
package fan

import (
	"fmt"
	"path/filepath"
	"time"

	"agentdeck/core/session"
)

// MaxAttempts is the most that one fan has.
const MaxAttempts = 16

// Plan asks for a fan.
type Plan struct {
	// Repo is the repository's .git folder, and Base the commit to start from.
	Repo string `json:"repo"`
	Base string `json:"base"`
	// Name, unless it is empty, must be none of the Branches, nor a folder of them.
	Name     string   `json:"name,omitempty"`
	Branches []string `json:"branches,omitempty"`
	// Starters has each attempt's provider or profile.
	Starters []string `json:"starters"`
	Prompt   string   `json:"prompt"`
	Manner
}

// Manner is the mode in which agents start, as in a [session.Launch].
type Manner struct {
	Mode      session.Mode `json:"mode,omitempty"`
	Confirmed bool         `json:"confirmed,omitempty"`
}

func (m Manner) launch(starter, dir string) session.Launch {
	return session.Launch{Starter: starter, Dir: dir, Mode: m.Mode, Confirmed: m.Confirmed}
}

// Fan is one prompt's attempts.
type Fan struct {
	Name string `json:"name"`
	Repo string `json:"repo"`
	Base string `json:"base"`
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
	// Session and State are set while its agent is listed.
	Session string        `json:"session,omitempty"`
	State   session.State `json:"state,omitzero"`
	Ended   bool          `json:"ended,omitempty"`
	Prompt  Stage         `json:"prompt,omitempty"`
	Numbers
	Check Check `json:"check,omitzero"`
	// Open lists the sessions in its folder, whoever started them.
	Open []string `json:"open,omitempty"`
}

// Stage is how far an attempt's prompt has got. It has none until its agent is started.
type Stage string

// The stages.
const (
	Waiting Stage = "waiting" // for the agent to be at rest
	Queued  Stage = "queued"
	Given   Stage = "given"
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

// Ref names a fan, and one of its attempts unless that is zero.
type Ref struct {
	Repo    string `json:"repo"`
	Name    string `json:"name"`
	Attempt int    `json:"attempt,omitempty"`
}

// Start asks for an attempt's agent.
type Start struct {
	Ref
	Manner
}

// Note is what a command has found out about an attempt.
type Note struct {
	Ref
	Check *Check `json:"check,omitempty"`
	// Branch is where its work went, and Saved is as in [Attempt].
	Branch string `json:"branch,omitempty"`
	Saved  bool   `json:"saved,omitempty"`
}

// Ref names the fan's attempt n, or with zero, the whole.
func (f *Fan) Ref(n int) Ref { return Ref{Repo: f.Repo, Name: f.Name, Attempt: n} }

// Attempt returns the one with that number.
func (f *Fan) Attempt(n int) (*Attempt, error) {
	if n < 1 || n > len(f.Attempts) {
		return nil, fmt.Errorf("%s has no attempt %d; use 1 to %d", f.Name, n, len(f.Attempts))
	}
	return &f.Attempts[n-1], nil
}

// Holds reports whether dir is the attempt's folder, or below it.
func (a *Attempt) Holds(dir string) bool { return within(a.Dir, dir) }

func within(top, dir string) bool {
	below, err := filepath.Rel(top, dir)
	return err == nil && filepath.IsLocal(below)
}
