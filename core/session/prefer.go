package session

import "encoding/json"

// The operations on how AgentDeck shows a session, and on the preferences.
const (
	OpRename Op = "rename" // title the session with the intent's Title, or with none, as before
	OpMute   Op = "mute"   // list its alerts, but never ring for them or show them unasked
	OpUnmute Op = "unmute"

	OpPrefer     Op = "prefer"            // see [Prefer]
	OpPause      Op = "pause"             // send no notification for the intent's Duration
	OpResetPrefs Op = "reset_preferences" // go back to what the config file says
)

// The operations that the app carries out itself. A coordinator refuses them.
const (
	OpShowWindow Op = "show_window" // at the mail, if the intent's Target is [Human]
	OpQuit       Op = "quit"
)

// Preference is a value for one of the preferences.
type Preference struct {
	// Key is its JSON name, and JSON the value.
	Key, JSON string
}

// Prefer returns the intent that sets one of the preferences, by its JSON name.
func Prefer(key string, value any) Intent {
	data, _ := json.Marshal(value) // one that cannot be written is refused as empty
	return Intent{Op: OpPrefer, Preference: Preference{Key: key, JSON: string(data)}}
}
