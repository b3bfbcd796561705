package api

import (
	"context"

	"agentdeck/app/ask"
	"agentdeck/app/mail"
)

// The methods by which agents write to each other.
var (
	// MailAddress returns the caller's own, which is empty for an unidentified agent.
	MailAddress = Method[None, string]{"mail_address"}
	// SendMail puts a letter from the caller in its box.
	SendMail = Method[mail.Letter, mail.Receipt]{"mail_send"}
	// ReadMail lists the messages in the box with the given address, or with none, in the caller's.
	ReadMail = Method[string, []mail.Message]{"mail_read"}
	// DiscardMail deletes the caller's messages, up to the one with the given id.
	DiscardMail = Method[int64, None]{"mail_discard"}
	// AskAgent waits for a session's answer.
	AskAgent = Method[ask.Question, ask.Answer]{"ask_agent"}
)

// Discard deletes the oldest of the caller's messages. It is a step of its own, so that a reader who fails loses none.
func Discard(ctx context.Context, c Caller, read []mail.Message) (err error) {
	if len(read) > 0 {
		_, err = DiscardMail.Call(ctx, c, read[len(read)-1].ID)
	}
	return err
}
