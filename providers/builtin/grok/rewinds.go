package grok

import (
	"bytes"
	"time"

	"agentdeck/providers/tail"
)

// rewinds folds logs/unified.jsonl, which all its processes share. An interrupt before
// the model's first word takes the prompt back, and only this log tells that the turn is over.
type rewinds struct {
	conversation string
	latest       time.Time
}

// Reset implements [tail.Log].
func (*rewinds) Reset() {}

// Record implements [tail.Log].
func (l *rewinds) Record(line []byte) bool {
	if !bytes.Contains(line, []byte("shell.cancel.rewind_decision")) {
		return true
	}
	r := tail.Parse(line)
	if r.Get("sid").Str == l.conversation && r.Get("ctx.rewind_disposition").Str == "rewound" {
		l.latest = r.Get("ts").Time()
	}
	return true
}
