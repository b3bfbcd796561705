package claude

import (
	"time"

	"agentdeck/providers/tail"
)

// record holds the fields that are read. Its strings point into the line, so what is kept is cloned.
type record struct {
	tail.Value
	kind, cwd       string
	at              time.Time
	message, result tail.Value
	origin          string
	apiError, cut   bool
	// copied is set on a record that /branch took from another conversation.
	copied bool
	// requester names the conversation that asked for a reply, if that is another. A job only carries it on.
	requester string
	job       bool
}

// parse takes one pass over the line, since the type may come after megabytes of content.
func parse(line []byte) record {
	r := record{Value: tail.View(line)}
	for key, value := range r.Members {
		switch key {
		case "type":
			r.kind = value.Text()
		case "cwd":
			r.cwd = value.Text()
		case "timestamp":
			r.at = value.Decode().Time()
		case "message":
			r.message = value
		case "toolUseResult":
			r.result = value
		case "origin":
			r.origin = value.Get("kind").Text()
		case "requestSessionId":
			r.requester = value.Text()
		case "sessionKind":
			r.job = value.Text() == "bg"
		case "forkedFrom":
			r.copied = true
		case "isApiErrorMessage":
			r.apiError = value == "true"
		case "isAbortedMidStream":
			r.cut = value == "true"
		}
	}
	return r
}

// chatMessage holds the fields of a reply that are read.
type chatMessage struct {
	id, model, stopReason string
	content, usage        tail.Value
}

func parseMessage(object tail.Value) (m chatMessage) {
	for key, value := range object.Members {
		switch key {
		case "id":
			m.id = value.Text()
		case "model":
			m.model = value.Text()
		case "stop_reason":
			m.stopReason = value.Text()
		case "content":
			m.content = value
		case "usage":
			m.usage = value
		}
	}
	return m
}
