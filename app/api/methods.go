package api

import (
	"agentdeck/app/config"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// The methods.
var (
	// Do carries out an intent.
	Do = Method[session.Intent, session.Result]{"do"}
	// Explain says why the session with the given id is in its state.
	Explain = Method[string, session.Explanation]{"explain"}
	// Report takes the word of the agent above the caller.
	Report = Method[providers.Report, None]{"report"}
	// Gaps lists the sources that live sessions lack.
	Gaps = Method[None, []providers.Gap]{"gaps"}
	// Prompts lists what is queued or unconfirmed for the session with the given id.
	Prompts = Method[string, []session.Prompt]{"prompts"}
	// Review reloads the config, approves the given changes, and returns those that still wait.
	Review = Method[Approval, []config.Change]{"review"}
	// Viewed returns those of the given ids whose sessions the person is provably looking at.
	Viewed = Method[[]string, []string]{"viewed"}
	// HotkeyProblem says why the app could not take its hotkey, or with no text, that it could.
	HotkeyProblem = Method[string, None]{"hotkey_problem"}
	// AllowsAuto says whether the settings in force allow that mode.
	AllowsAuto = Method[None, bool]{"allows_auto"}
	// Quit stops AgentDeck.
	Quit = Method[None, None]{"quit"}
)

// Approval is the parameters of [Review].
type Approval struct {
	// File, if set, must be the coordinator's config file.
	File string `json:"file,omitempty"`
	// Strict makes another File an error even for a mere look.
	Strict bool `json:"strict,omitempty"`
	// Apply says that changes will follow, so that a caller who may not approve is refused at once.
	Apply   bool            `json:"apply,omitempty"`
	Changes []config.Change `json:"changes,omitempty"`
}
