package codex

import (
	"slices"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// failureOf returns the reason in a codex_error_info. That is the name of a kind of error,
// or an object that has one such name as its key, and the HTTP status in its value.
func failureOf(info gjson.Result) session.Reason {
	switch info.Str {
	case "usage_limit_exceeded", "rate_limit_exceeded":
		return session.ReasonLimit
	case "unauthorized":
		return session.ReasonAuth
	case "server_overloaded":
		return session.ReasonOverloaded
	case "context_window_exceeded":
		return session.ReasonContext
	}
	for kind, detail := range info.Map() {
		status := detail.Get("http_status_code").Int()
		if status != 0 {
			return session.ReasonOfStatus(status)
		}
		if slices.Contains(connectionErrors, kind) {
			return session.ReasonNetwork
		}
	}
	return session.ReasonOther
}

// connectionErrors mean that no answer came, unless they have a status.
var connectionErrors = []string{"http_connection_failed", "response_stream_connection_failed", "response_stream_disconnected"}
