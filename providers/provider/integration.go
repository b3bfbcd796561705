package provider

// Integrator is a provider whose CLI can be set up to say more than its files do.
// A hook or status line runs "agentdeck report --hook NAME", and what the CLI's
// hookinput.Trim makes of its input arrives in [Agent.Notes].
type Integrator interface {
	Integration(Site) Integration
}

// Site is where an integration is to go.
type Site struct {
	// Home is one of the CLI's own folders, and UserHome the user's.
	Home, UserHome string
	// Program is the path of this program.
	Program string
	// HoldProgram is the path of the one to run for hold. It is empty unless inbox.hold names the CLI.
	HoldProgram string
	// Getenv reads the user's variables.
	Getenv func(name string) string
}

// Integration is a change to one of the CLI's files. It sets one of Content, Hooks and StatusLine.
type Integration struct {
	// Adds says what the user gains, such as "live cost".
	Adds string
	// Then says what to do once it is installed, if anything.
	Then string
	Path string
	// Content is a whole file that is ours. It must contain [Mark].
	Content []byte
	// Hooks names events in the "hooks" object of a JSON settings file.
	Hooks []string
	// FlatHooks is set if each event lists its commands with no groups around them, in a file of "version" 1.
	FlatHooks bool
	// StatusLine chains the "statusLine" command of a JSON settings file.
	StatusLine bool
	// HoldEvent, if set, is the event in that file whose hook runs "agentdeck hold --hook NAME".
	HoldEvent string
	// Holds is set if, given a HoldProgram, it hands the CLI's requests for approval to the inbox.
	Holds bool
	// OnlyHolds is set if it does nothing else.
	OnlyHolds bool
	// HookName, if the CLI takes one, is what it shows in place of a running hook's command.
	HookName string
	// PowerShell is set if that, and no POSIX shell, runs the CLI's hooks on Windows.
	PowerShell bool
	// Also are changes to other files, for other versions of the CLI.
	Also []Integration
}

// Mark tells a file of ours from another's of the same name.
const Mark = "Installed by agentdeck"
