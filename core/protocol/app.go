package protocol

// The methods on AgentDeck itself.
var (
	// Review reloads the config, approves the given changes, and returns those that still wait.
	Review = Method[Approval, []ConfigChange]{Op: "review"}
	// AllowsAuto says whether the settings in force allow that mode.
	AllowsAuto = Method[None, bool]{Op: "allows_auto"}
	// Viewed returns those of the given ids whose sessions the person is provably looking at.
	Viewed = Method[[]string, []string]{Op: "viewed"}
	// LastLines returns, once, what a provider or profile printed before it failed to start just now. That may quote a conversation.
	LastLines = Method[string, []string]{Op: "last_lines"}
	// HotkeyProblem says why the app could not take its hotkey, or with no text, that it could.
	HotkeyProblem = Method[string, None]{Op: "hotkey_problem"}
	// Quit stops AgentDeck.
	Quit = Method[None, None]{Op: "quit"}
)

// Approval is the parameters of [Review].
type Approval struct {
	// File, if set, must be the coordinator's config file.
	File string `json:"file,omitempty"`
	// Strict makes another File an error even when nothing is to be approved.
	Strict bool `json:"strict,omitempty"`
	// Apply says that changes will follow, so that a caller who may not approve is refused at once.
	Apply   bool           `json:"apply,omitempty"`
	Changes []ConfigChange `json:"changes,omitempty"`
}

// Approves reports whether it asks for more than the list of waiting changes.
func (a Approval) Approves() bool { return a.Apply || len(a.Changes) > 0 }

// ConfigChange is an edit of the config that waits for the person's approval.
type ConfigChange struct {
	Key string `json:"key"`
	// From and To are JSON, with all that can be a secret hidden. From is empty if there was no value.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	// Digest is that of the whole new value, and so says exactly what is approved.
	Digest string `json:"digest"`
}
