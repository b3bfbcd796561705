// Package mail keeps a box of messages for each session, and one for the person. Nothing in it types or alerts.
package mail

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"agentdeck/app/fence"
	"agentdeck/core/session"
)

// The limits.
const (
	// maxText is the longest message, in bytes.
	maxText = 8 << 10
	maxBox  = 256
	// maxBatch is how many bytes an agent reads at once. A CLI may cut a tool's result at 10,000.
	maxBatch = 9000
	// maxRate is how many messages one sender may send within rateWindow.
	maxRate    = 30
	rateWindow = time.Minute
)

// Human is the address of the person's box. No session's id is a bare word.
const Human = "human"

// Letter is a message to send.
type Letter struct {
	// To is a session's id, or [Human].
	To   string `json:"to"`
	Text string `json:"text"`
}

// Receipt says that a letter is in its box.
type Receipt struct {
	To string `json:"to"`
	// Unread counts the messages there, this one included.
	Unread int `json:"unread"`
}

func (r Receipt) String() string { return fmt.Sprintf("Delivered to %s (%d unread)", r.To, r.Unread) }

// Message is one in a box.
type Message struct {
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

// fenced returns the message with its text marked as untrusted, and labelled with its sender.
func (m Message) fenced() Message {
	sender := "the agent " + m.From
	switch {
	case m.VerifiedHuman:
		sender = "the person (verified human)"
	case m.From == "":
		sender = session.Caller{}.String()
	}
	what := "mail from " + sender + ", sent " + m.At.Format(time.RFC3339)
	if m.Returned {
		what += " to " + cmp.Or(m.To, "a session") + ", which ended without reading it"
	}
	m.Text = fence.Around(what, m.Text)
	return m
}

// Batch returns the oldest messages that every CLI shows its model whole, as the result of one tool. That is at least one.
func Batch(messages []Message) []Message {
	if len(messages) == 0 {
		return messages
	}
	batch := []Message{messages[0]}
	if len(batch[0].Text) > maxBatch { // fencing turned each control character into three bytes
		batch[0].Text = strings.ReplaceAll(batch[0].Text, "\ufffd", "?")
	}
	for _, m := range messages[1:] {
		encoded, err := json.Marshal(append(batch, m)) // no form in which they are shown is longer
		if err != nil || len(encoded) > maxBatch {
			break
		}
		batch = append(batch, m)
	}
	return batch
}

// Clean returns text as it is sent: with plain line ends, and no space at its end.
func Clean(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.TrimRight(text, " \t\r\n")
	switch {
	case len(text) > maxText:
		return "", errors.New("the text is over 8 KiB; put it in a file, and name the file")
	case !utf8.ValidString(text):
		return "", errors.New("the text is not UTF-8")
	case text == "":
		return "", errors.New("the text is empty")
	}
	return text, nil
}

// Format lays out messages that have been read, and says how many more wait.
func Format(messages []Message, more int) string {
	if len(messages) == 0 {
		return "No mail."
	}
	var parts []string
	for _, m := range messages {
		parts = append(parts, m.Text)
	}
	if more > 0 {
		parts = append(parts, fmt.Sprintf("%d more; read again.", more))
	}
	return strings.Join(parts, "\n\n")
}
