package daemon

import (
	"context"
	"errors"
	"slices"

	"agentdeck/app/api"
	"agentdeck/app/ask"
	"agentdeck/app/mail"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// mailMethods are those of mail and asks. The agents already there must be listed by now.
func (d *daemon) mailMethods() []api.Handler {
	boxes := &mail.Boxes{Dir: d.Paths.Mail(), Find: d.Session, Alive: func(key session.Key) bool {
		return providers.Alive(key) || slices.ContainsFunc(d.Status().Live(), func(s session.Session) bool { return s.Key == key })
	}}
	boxes.ReturnUnread()
	broker := &ask.Broker{Deck: d, Transcripts: d.discovery, Tell: d.router.Tell}
	return []api.Handler{
		api.MailAddress.Handle(func(ctx context.Context, _ api.None) (string, error) {
			return mail.Address(api.CallerOf(ctx)), nil
		}),
		api.SendMail.Handle(func(ctx context.Context, l mail.Letter) (mail.Receipt, error) {
			return boxes.Send(api.CallerOf(ctx), l)
		}),
		api.ReadMail.Handle(func(ctx context.Context, of string) ([]mail.Message, error) {
			return boxes.Read(api.CallerOf(ctx), of)
		}),
		api.DiscardMail.Handle(func(ctx context.Context, through int64) (api.None, error) {
			return api.None{}, boxes.Discard(api.CallerOf(ctx), through)
		}),
		api.AskAgent.Await(func(ctx context.Context, q ask.Question) (ask.Answer, error) {
			if d.Demo {
				return ask.Answer{}, errors.New("the demo's agents give no answers")
			}
			return broker.Ask(ctx, api.CallerOf(ctx), q)
		}),
	}
}
