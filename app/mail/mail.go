// Package mail keeps a box of messages for each session, and one for the person. Nothing in it types or alerts.
package mail

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"agentdeck/app/fence"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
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

// Human is the address of the person's box.
const Human = session.Human

// fenced returns the message with its text marked as untrusted, and labelled with its sender.
func fenced(m protocol.Mail) protocol.Mail {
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

// Batch returns the oldest messages that every CLI shows its model whole, as the result of one tool.
// That is at least one. If that one is too long, its marks for control characters are shortened.
func Batch(messages []protocol.Mail) []protocol.Mail {
	if len(messages) == 0 {
		return messages
	}
	batch := []protocol.Mail{messages[0]}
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
// It refuses text that is empty, too long, or not UTF-8.
func Clean(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.TrimRight(text, " \t\r\n")
	switch {
	case len(text) > maxText:
		return "", message.New("mail_too_long", "the text is over 8 KiB; put it in a file, and send the file's path")
	case !utf8.ValidString(text):
		return "", message.New("mail_not_text", "the text is not UTF-8")
	case text == "":
		return "", message.New("mail_empty", "the text is empty")
	}
	return text, nil
}

// Format lays out messages that have been read, and says how many more wait.
func Format(messages []protocol.Mail, more int) string {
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
