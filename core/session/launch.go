package session

import (
	"time"

	"agentdeck/core/message"
)

// ErrAutoOff is the refusal of AUTO while the config does not allow it.
var ErrAutoOff = message.New("auto_off", "AUTO is off; set allow_auto = true, then run agentdeck config apply")

// AutoOff is [ErrAutoOff], which names the host whose config it is, unless that is ours.
func AutoOff(host string) error {
	if host == "" {
		return ErrAutoOff
	}
	return message.New("on_host", "{host}: {cause} there", host, ErrAutoOff)
}

// SettleFor is how long a new agent must be at rest before it gets a prompt, if only its terminal says so.
// A CLI may show its prompt for seconds while it loads, take no Enter there, and then put up a trust screen.
const SettleFor = 10 * time.Second

// Mode is whether an agent asks before it acts.
type Mode string

// The modes.
const (
	Safe Mode = "safe"
	Auto Mode = "auto"
)

// Launch says which agent to start.
type Launch struct {
	// Host is the machine to start it on, unless that is this one.
	Host string `json:"host,omitempty"`
	// Starter is the name of a provider or a profile.
	Starter string `json:"starter,omitempty"`
	// Dir is absolute. A resumed conversation has its own, unless this is set.
	Dir string `json:"dir,omitempty"`
	// Conversation is the id to resume, or its start. With none, it is the latest.
	Conversation string `json:"conversation,omitempty"`
	// Mode is Safe unless it is set.
	Mode Mode `json:"mode,omitempty"`
	// Confirmed is set once the person has said yes to Auto.
	Confirmed bool `json:"confirmed,omitempty"`
	// Limit, if set, is the most that the agent may hold, on whichever host. See [Caller.Bound].
	Limit *Grants `json:"limit,omitempty"`
}

// Choices is what New and Resume have to offer. All its text but the folders is printable.
type Choices struct {
	// Host is the machine that offers them, unless that is this one.
	Host     string    `json:"host,omitempty"`
	Starters []Starter `json:"starters,omitempty"`
	Dirs     []string  `json:"dirs,omitempty"`
	Past     []Past    `json:"past,omitempty"`
	// Auto is set if the config allows that mode.
	Auto bool `json:"auto,omitempty"`
}

// Starter is an installed CLI, or a profile of one.
type Starter struct {
	Name string `json:"name"`
	// Label is the CLI's full name.
	Label string `json:"label"`
	// Profile is set if Name is a profile's.
	Profile bool `json:"profile,omitempty"`
	// Resumes is set for a CLI whose history can be listed.
	Resumes bool `json:"resumes,omitempty"`
}

// Past is a conversation that can be resumed.
type Past struct {
	ID       string `json:"id"`
	Provider string `json:"provider"`
	// Profile is the one that it ran under, if any.
	Profile string `json:"profile,omitempty"`
	// Title is one that the user set or the model generated, never a prompt.
	Title string `json:"title,omitempty"`
	Dir   string `json:"dir"`
	// Home is the CLI's own folder that holds it.
	Home string    `json:"home,omitempty"`
	At   time.Time `json:"at"`
	// Headless is set if it last ran with no terminal, as a delegated task does.
	Headless bool `json:"-"`
}
