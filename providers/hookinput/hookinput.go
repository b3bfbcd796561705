// Package hookinput has what the readers of each CLI's hook input share.
package hookinput

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
)

// Trim reduces what a CLI gives its hook or status line to a note, which is
// empty if that is no news. It runs in the hook's process, so it must be quick.
type Trim func(payload []byte, now time.Time) report.Note

// CommonFields returns a note with the fields that the CLIs' hooks have in common.
func CommonFields(payload gjson.Result) report.Note {
	return report.Note{
		Event:        payload.Get("hook_event_name").Str,
		Conversation: payload.Get("session_id").Str,
		Transcript:   payload.Get("transcript_path").Str,
	}
}
