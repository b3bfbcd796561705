package provider

import (
	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// ReasonOfResponse returns the reason for a failed request to a model, for a CLI that keeps the
// response's status and JSON body. Of the body it reads only the error's code, never its message.
func ReasonOfResponse(status int64, body string) session.Reason {
	failure := gjson.Parse(body)
	if failure.Get("error").IsObject() {
		failure = failure.Get("error")
	}
	if failure.Get("code").Str == "context_length_exceeded" {
		return session.ReasonContext
	}
	return session.ReasonOfStatus(status)
}
