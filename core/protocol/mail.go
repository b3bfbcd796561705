package protocol

import (
	"fmt"
	"time"
)

// The methods by which agents write to each other.
var (
	// MailAddress returns the caller's own, which is empty for an unidentified agent.
	MailAddress = Method[None, string]{Op: "mail_address"}
	// SendMail puts a letter from the caller in its box.
	SendMail = Method[Letter, MailReceipt]{Op: "mail_send"}
	// ReadMail lists the messages in the box with the given address, or with none, in the caller's.
	ReadMail = Method[string, []Mail]{Op: "mail_read"}
	// PersonsMail lists the messages in the person's box, with their text printable and not fenced.
	PersonsMail = Method[None, []Mail]{Op: "mail_for_person"}
	// DiscardMail deletes the caller's messages, up to the one with the given id.
	DiscardMail = Method[int64, None]{Op: "mail_discard"}
	// DeleteMail deletes the one message with the given id from the person's box.
	DeleteMail = Method[int64, None]{Op: "mail_delete"}
	// AskAgent waits for a session's answer.
	AskAgent = Method[AgentQuestion, AgentAnswer]{Op: "ask_agent", Wait: Wait{Unbounded: true}}
)

// Letter is a message to send.
type Letter struct {
	// To is a session's id, or "human".
	To   string `json:"to"`
	Text string `json:"text"`
}

// MailReceipt says that a letter is in its box.
type MailReceipt struct {
	To string `json:"to"`
	// Unread counts the messages there, this one included.
	Unread int `json:"unread"`
}

func (r MailReceipt) String() string {
	return fmt.Sprintf("Delivered to %s (%d unread)", r.To, r.Unread)
}

// Mail is one in a box.
type Mail struct {
	// ID is greater for a later message.
	ID int64 `json:"id"`
	// From is the sender's address, and empty for an agent that could not be identified.
	From          string    `json:"from,omitempty"`
	VerifiedHuman bool      `json:"verified_human"`
	At            time.Time `json:"at"`
	// To is the address that it was sent to, where that is known.
	To string `json:"to,omitempty"`
	// Returned is set if it came to the person because its session ended without reading it.
	Returned bool `json:"returned,omitempty"`
	// Text is fenced once it has left the box.
	Text string `json:"text"`
}

// AgentQuestion is what is asked, and of which session.
type AgentQuestion struct {
	To   string `json:"to"`
	Text string `json:"text"`
	// Timeout covers both the wait for the session's rest and its answer.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// AgentAnswer is the closing reply of the turn that a question began.
type AgentAnswer struct {
	From string `json:"from"`
	// Text is fenced for any caller but the person.
	Text string `json:"text"`
}
