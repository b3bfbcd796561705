package protocol

import (
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// The methods that say more about sessions than the status does.
var (
	// Explain says why the session with the given id is in its state.
	Explain = Method[string, Explanation]{Op: "explain"}
	// Gaps lists the sources of evidence that live sessions lack.
	Gaps = Method[None, []session.Gap]{Op: "gaps"}
	// Prompts lists what is queued or unconfirmed for the session with the given id.
	Prompts = Method[string, []session.Prompt]{Op: "prompts"}
	// RemovePrompt takes one of those away.
	RemovePrompt = Method[PromptRef, None]{Op: "prompt_remove"}
	// Unavailable says why the session with the given id cannot take each control that it lacks now.
	Unavailable = Method[string, map[session.Op]message.Message]{Op: "unavailable"}
)

// PromptRef names a prompt by the time that [Prompts] gave it.
type PromptRef struct {
	Session string    `json:"session"`
	At      time.Time `json:"at"`
}

// Explanation is the published form of a [session.Explanation].
type Explanation struct {
	Session Session         `json:"session"`
	Claims  []session.Claim `json:"claims"`
	Verdict session.Verdict `json:"verdict"`
}

// ExplanationOf returns what is published of x.
func ExplanationOf(x session.Explanation) Explanation {
	return Explanation{Session: SessionOf(x.Session), Claims: x.Claims, Verdict: x.Verdict}
}
