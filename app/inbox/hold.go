package inbox

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

var errNobodyToAsk = message.New("request_has_no_session", "the request does not come from an interactive session")

// Hold offers the caller's request in the inbox, and returns the decision. After an error there is none.
func (i *Inbox) Hold(ctx context.Context, by session.Caller, r session.Request) (session.Decision, error) {
	for _, s := range i.options.Deck.Status().Live() {
		if comesFrom(&s, by, r) && s.Host == session.Local && s.Task == "" {
			return i.options.Deck.Hold(ctx, s.ID, r)
		}
	}
	return "", errNobodyToAsk
}

// comesFrom reports whether a request is a session's. A CLI's shared daemon is no session, so it names
// the conversation. Any process could, but it would be told only the answer to its own text.
func comesFrom(s *session.Session, by session.Caller, r session.Request) bool {
	if by.Session != "" {
		return by.Session == s.ID
	}
	return r.Conversation != "" && r.Conversation == s.Conversation
}

// question returns what a session waits on in the inbox. Only who may answer a held request may see it.
func (i *Inbox) question(by session.Caller, id string) (session.Peek, error) {
	peek, err := i.options.Deck.Question(id)
	if peek.Held && by.Grants&session.GrantRespond == 0 {
		reason := message.New("held_needs_respond", `{caller} may not see a held request without the grant "respond"`, by)
		return session.Peek{}, protocol.DeniedError{Reason: reason}
	}
	return peek, err
}
