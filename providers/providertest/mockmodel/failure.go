package mockmodel

import (
	"net/http"
	"strconv"
	"time"
)

// Failure is a way in which a model's service fails.
type Failure string

// The failures.
const (
	Unauthorized Failure = "401"
	RateLimited  Failure = "429"
	Overloaded   Failure = "529"
	Dropped      Failure = "dropped"  // the connection closes with no answer
	TooLong      Failure = "too-long" // the prompt is over the model's context
	UsedUp       Failure = "used-up"  // a subscription's five-hour window is full
)

// Outage is a stretch of time in which the agent's requests fail.
type Outage struct {
	// ResetsAt is when a window that is [UsedUp] is said to reset.
	ResetsAt time.Time

	server  *Server
	failure Failure
	refused int
}

// Refused counts the requests that have failed.
func (o *Outage) Refused() int {
	o.server.mu.Lock()
	defer o.server.mu.Unlock()
	return o.refused
}

// StartOutage has the agent's requests fail until the outage ends.
func (s *Server) StartOutage(failure Failure) *Outage {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outage = &Outage{ResetsAt: time.Now().Add(2 * time.Hour).Truncate(time.Second), server: s, failure: failure}
	return s.outage
}

// End lets requests succeed again.
func (o *Outage) End() {
	o.server.mu.Lock()
	defer o.server.mu.Unlock()
	o.server.outage = nil
}

// outageFor returns the outage that a request meets, or nil. A request that a CLI makes for its own sake,
// such as to pick a model, is spared, so that the agent's own comes. Only a summary can be too long as well.
func (s *Server) outageFor(side bool) *Outage {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outage == nil || side && s.outage.failure != TooLong {
		return nil
	}
	s.outage.refused++
	return s.outage
}

// errorKind is how the vendors spell one failure.
type errorKind struct {
	status                    int
	anthropic, openAI, google string
}

var errorKinds = map[Failure]errorKind{
	Unauthorized: {status: 401, anthropic: "authentication_error", openAI: "invalid_api_key", google: "UNAUTHENTICATED"},
	RateLimited:  {status: 429, anthropic: "rate_limit_error", openAI: "rate_limit_exceeded", google: "RESOURCE_EXHAUSTED"},
	Overloaded:   {status: 529, anthropic: "overloaded_error", openAI: "server_error", google: "UNAVAILABLE"},
	TooLong:      {status: 400, anthropic: "invalid_request_error", openAI: "context_length_exceeded", google: "INVALID_ARGUMENT"},
	UsedUp:       {status: 429, anthropic: "rate_limit_error", openAI: "usage_limit_reached", google: "RESOURCE_EXHAUSTED"},
}

// write answers a request as the API's vendor would.
func (o *Outage) write(w http.ResponseWriter, format api) {
	if o.failure == Dropped {
		panic(http.ErrAbortHandler)
	}
	kind := errorKinds[o.failure]
	message := "mock failure " + Marker
	if o.failure == TooLong {
		message = tooLongMessage(format) + " " + Marker
	}
	if _, streams := format.(responses); streams && o.failure == TooLong {
		stream{w}.event(JSON(`{"type":"response.failed","response":{"id":"resp_failed","error":{"code":%s,"message":%s}}}`, kind.openAI, message))
		return
	}
	if o.failure == UsedUp {
		o.writeWindows(w.Header())
	}
	if o.failure == RateLimited || o.failure == Overloaded {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(kind.status)
	switch format.(type) {
	case anthropic:
		stream{w}.whole(JSON(`{"type":"error","error":{"type":%s,"message":%s}}`, kind.anthropic, message))
	case gemini:
		details := JSON(`[]`)
		if o.failure == UsedUp {
			details = JSON(`[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"RequestsPerDay"}]}]`)
		}
		stream{w}.whole(JSON(`{"error":{"code":%s,"status":%s,"message":%s,"details":%s}}`, kind.status, kind.google, message, details))
	default:
		stream{w}.whole(JSON(`{"error":{"type":%s,"code":%s,"message":%s}}`, kind.openAI, kind.openAI, message))
	}
}

// tooLongMessage has the words by which the CLIs know that failure, since its status is that of any bad request.
func tooLongMessage(format api) string {
	switch format.(type) {
	case anthropic:
		return "prompt is too long: 1200000 tokens > 1000000 maximum"
	case gemini:
		return "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."
	}
	return "This model's maximum context length is 1000000 tokens. However, your messages resulted in 1200000 tokens."
}

// writeWindows says, in the headers of each vendor that has them, that the five-hour window is full.
func (o *Outage) writeWindows(header http.Header) {
	reset := strconv.FormatInt(o.ResetsAt.Unix(), 10)
	for name, value := range map[string]string{
		"x-codex-primary-used-percent":                     "100",
		"x-codex-primary-window-minutes":                   "300",
		"x-codex-primary-reset-at":                         reset,
		"anthropic-ratelimit-unified-status":               "rejected",
		"anthropic-ratelimit-unified-representative-claim": "five_hour",
		"anthropic-ratelimit-unified-reset":                reset,
		"anthropic-ratelimit-unified-5h-utilization":       "1.0",
		"anthropic-ratelimit-unified-5h-reset":             reset,
	} {
		header.Set(name, value)
	}
}
