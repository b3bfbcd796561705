package claude

import (
	"slices"
	"time"

	"agentdeck/core/session"
)

// recordedFailure returns the reason in the transcript's record of an API error.
func recordedFailure(r *record) session.Reason {
	if r.Get("apiErrorType").Text() == "overloaded_error" { // within a stream, it has no status
		return session.ReasonOverloaded
	}
	if r.Get("apiErrorParams").Get("context_full") != "" { // one exchange alone is too long
		return session.ReasonContext
	}
	return failureOf(r.Get("error").Text(), r.Get("apiError").Text(), r.Get("apiErrorStatus").Decode().Int())
}

// failureOf returns the reason for an API error, given its class, its more exact kind if it has one, and its HTTP status or 0.
func failureOf(class, kind string, status int64) session.Reason {
	switch kind {
	case "prompt_too_long":
		return session.ReasonContext
	case "connection_failed":
		return session.ReasonNetwork
	}
	switch class {
	case "authentication_failed":
		return session.ReasonAuth
	case "rate_limit", "billing_error":
		return session.ReasonLimit
	}
	return session.ReasonOfStatus(status)
}

// windowMinutes has the length of each window that covers the whole account, and not only one model.
var windowMinutes = map[string]int{"five_hour": 5 * 60, "seven_day": 7 * 24 * 60}

// usedUpWindow returns the window that the record of an API error says is full, or nil.
func usedUpWindow(r *record) *session.Limit {
	quota := r.Get("quotaLimits")
	minutes := windowMinutes[quota.Get("rateLimitType").Text()]
	if quota.Get("status").Text() != "rejected" || minutes == 0 {
		return nil
	}
	limit := &session.Limit{WindowMinutes: minutes, UsedPercent: 100, At: r.at}
	resets := quota.Get("resetsAt").Decode().Int()
	if resets > 0 {
		limit.ResetsAt = time.Unix(resets, 0)
	}
	return limit
}

// newestLimits joins two readings of the account's windows. Of each window it keeps the newer, and the newest come first.
func newestLimits(a, b []session.Limit) []session.Limit {
	all := slices.Concat(a, b)
	slices.SortStableFunc(all, func(x, y session.Limit) int { return y.At.Compare(x.At) })
	var kept []session.Limit
	for _, limit := range all {
		known := slices.ContainsFunc(kept, func(l session.Limit) bool { return l.WindowMinutes == limit.WindowMinutes })
		if !known {
			kept = append(kept, limit)
		}
	}
	return kept
}
