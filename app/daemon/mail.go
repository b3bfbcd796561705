package daemon

import (
	"context"
	"errors"
	"slices"

	"agentdeck/app/ask"
	"agentdeck/app/dispatch"
	"agentdeck/app/mail"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// mailMethods are those of mail and asks. The agents already there must be listed by now.
func (d *daemon) mailMethods() []server.Handler {
	boxes := &mail.Boxes{Dir: d.Paths.Mail(), Find: d.deck.Session, Alive: func(key session.Key) bool {
		return proc.Alive(key) || slices.ContainsFunc(d.deck.Status().Live(), func(s session.Session) bool { return s.Key == key })
	}}
	boxes.ReturnUnread()
	broker := &ask.Broker{Deck: d.deck, Transcripts: d.discovery, Tell: d.queue.SendNow}
	return []server.Handler{
		server.Handle(protocol.MailAddress, func(ctx context.Context, _ protocol.None) (string, error) {
			return mail.Address(dispatch.CallerOf(ctx)), nil
		}),
		server.Handle(protocol.SendMail, func(ctx context.Context, l protocol.Letter) (protocol.MailReceipt, error) {
			return boxes.Send(dispatch.CallerOf(ctx), l)
		}),
		server.Handle(protocol.ReadMail, func(ctx context.Context, of string) ([]protocol.Mail, error) {
			return boxes.Read(dispatch.CallerOf(ctx), of)
		}),
		server.Handle(protocol.DiscardMail, func(ctx context.Context, through int64) (protocol.None, error) {
			return protocol.None{}, boxes.Discard(dispatch.CallerOf(ctx), through)
		}),
		server.Await(protocol.AskAgent, func(ctx context.Context, q protocol.AgentQuestion) (protocol.AgentAnswer, error) {
			if d.Demo {
				return protocol.AgentAnswer{}, errors.New("the demo's agents give no answers")
			}
			return broker.Ask(ctx, dispatch.CallerOf(ctx), q)
		}),
	}
}
