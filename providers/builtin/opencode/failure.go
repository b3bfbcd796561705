package opencode

import (
	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// failureOf returns the reason for a failed reply of version 1, given its error's name, its HTTP status or 0, and whether it could be retried.
func failureOf(name string, status int64, retryable bool) session.Reason {
	switch {
	case name == "ProviderAuthError":
		return session.ReasonAuth
	case name == "ContextOverflowError":
		return session.ReasonContext
	case name == "APIError" && status == 0 && retryable: // no answer came
		return session.ReasonNetwork
	}
	return session.ReasonOfStatus(status)
}

// failureOf2 returns the reason in an error of version 2.
func failureOf2(failure gjson.Result) session.Reason {
	switch failure.Get("type").Str {
	case "provider.auth":
		return session.ReasonAuth
	case "provider.rate-limit", "provider.quota":
		return session.ReasonLimit
	case "provider.transport":
		return session.ReasonNetwork
	}
	return provider.ReasonOfResponse(failure.Get("status").Int(), failure.Get("response.body").Str)
}
