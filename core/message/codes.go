package message

// The codes that some program tests for. Any other is written where its message is made.
const (
	// NotInRepository is of a folder that git knows no repository for.
	NotInRepository Code = "not_in_repository"
	// ExitedAtOnce and EndedAtStart are of an agent that failed to start. Each names it as "starter".
	ExitedAtOnce Code = "exited_at_once"
	EndedAtStart Code = "attempt_ended_at_start"
	// Unexpected is a failure that has no code of its own, such as one from the system.
	Unexpected Code = "unexpected"
	// Several is two failures at once, as [errors.Join] makes them.
	Several Code = "several"

	NoSession   Code = "no_session"
	HostOffline Code = "host_offline"
	Stopped     Code = "stopped"

	// TerminalNotRaised is a Focus that found the terminal, and could not bring it forward.
	TerminalNotRaised  Code = "terminal_not_raised"
	FocusCommandFailed Code = "focus_command_failed"

	// StartedWithPrompt tells a host that took a launch's prompt from an earlier version, which ignores it.
	StartedWithPrompt Code = "started_with_prompt"

	// AwaitsApproval is the one problem that is no fault: a changed setting waits for agentdeck config apply.
	AwaitsApproval   Code = "awaits_approval"
	ConfigNotInForce Code = "config_not_in_force"
	LastConfigKept   Code = "last_config_kept"
	BadRules         Code = "bad_rules"

	FormatTooNew     Code = "format_too_new"
	HistoryOff       Code = "history_off"
	HistorySetAside  Code = "history_set_aside"
	HistoryUnwritten Code = "history_unwritten"
)
