package gemini

import (
	"bytes"
	"time"

	"agentdeck/core/lazy"
)

// command is a slash command that leads to another chat.
type command struct {
	at     time.Time
	resume bool
}

// switchEntry finds those commands in the log, a JSON array that is only ever read from its end.
var switchEntry = lazy.Regexp(`"sessionId":\s*"([^"]+)",[^{}]*?"message":\s*"/(clear|new|resume|chat)\s*",\s*"timestamp":\s*"([^"]+)"`)

// inputsTailSize is how much of the log's end is read.
const inputsTailSize = 256 << 10

// commands lists the switches that a process has made. The log knows a process by the id of its first chat.
func (p project) commands(first string) []command {
	var commands []command
	for _, m := range switchEntry().FindAllSubmatch(readPart(p.inputs(), -inputsTailSize, inputsTailSize), -1) {
		at, err := time.Parse(time.RFC3339Nano, string(m[3]))
		if err == nil && bytes.HasPrefix(m[1], []byte(first)) {
			commands = append(commands, command{at: at, resume: string(m[2]) == "resume" || string(m[2]) == "chat"})
		}
	}
	return commands
}

// typedInto reports whether the log has a line that was entered in a process whose first chat was c.
func (p project) typedInto(c chat) bool {
	return bytes.Contains(readPart(p.inputs(), -inputsTailSize, inputsTailSize), []byte(`"sessionId": "`+c.short))
}
