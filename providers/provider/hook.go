package provider

import (
	"time"

	"github.com/tidwall/gjson"
)

// Trim reduces what a CLI gives its hook or status line to a note, which is
// empty if that is no news. It runs in the hook's process, so it must be quick.
type Trim func(payload []byte, now time.Time) Note

// HookNote takes from a payload the fields that the CLIs' hooks have in common.
func HookNote(payload gjson.Result) Note {
	return Note{
		Event:        payload.Get("hook_event_name").Str,
		Conversation: payload.Get("session_id").Str,
		Transcript:   payload.Get("transcript_path").Str,
	}
}
