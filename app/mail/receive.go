package mail

import (
	"context"

	"agentdeck/app/client"
	"agentdeck/core/protocol"
)

// Selection says which messages [Receive] takes.
type Selection struct {
	// Box is empty for the caller's own. Nothing is deleted from another.
	Box string
	// Limit, unless it is zero, takes only so many of the oldest.
	Limit uint
	// Keep leaves the messages in the box.
	Keep bool
}

// Receive hands deliver the oldest messages and the number of the rest. It deletes them only once that has succeeded.
// An agent that deletes them gets no more than its CLI will show whole.
func Receive(ctx context.Context, c protocol.Caller, s Selection, deliver func(messages []protocol.Mail, more int) error) error {
	own, err := protocol.MailAddress.Call(ctx, c, protocol.None{})
	if err != nil {
		return err
	}
	all, err := protocol.ReadMail.Call(ctx, c, s.Box)
	if err != nil {
		return err
	}
	taken := all
	if s.Limit > 0 {
		taken = all[:min(s.Limit, uint(len(all)))]
	}
	deletes := !s.Keep && s.Box == ""
	if deletes && own != Human {
		taken = Batch(taken)
	}
	if err := deliver(taken, len(all)-len(taken)); err != nil {
		return err
	}
	if !deletes {
		return nil
	}
	return client.DiscardMail(ctx, c, taken)
}
