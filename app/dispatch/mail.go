package dispatch

import (
	"context"

	"agentdeck/app/mail"
	"agentdeck/core/protocol"
)

func (*Dispatcher) mailAddress(ctx context.Context, _ protocol.None) (string, error) {
	return mail.Address(CallerOf(ctx)), nil
}

func (d *Dispatcher) sendMail(ctx context.Context, letter protocol.Letter) (protocol.MailReceipt, error) {
	return d.Mail.Send(CallerOf(ctx), letter)
}

func (d *Dispatcher) readMail(ctx context.Context, address string) ([]protocol.Mail, error) {
	return d.Mail.Read(CallerOf(ctx), address)
}

func (d *Dispatcher) personsMail(context.Context, protocol.None) ([]protocol.Mail, error) {
	return d.Mail.ReadAsPerson()
}

func (d *Dispatcher) discardMail(ctx context.Context, lastID int64) (protocol.None, error) {
	return protocol.None{}, d.Mail.Discard(CallerOf(ctx), lastID)
}

func (d *Dispatcher) deleteMail(_ context.Context, id int64) (protocol.None, error) {
	return protocol.None{}, d.Mail.Delete(id)
}

func (d *Dispatcher) askAgent(ctx context.Context, q protocol.AgentQuestion) (protocol.AgentAnswer, error) {
	return d.Asks.Ask(ctx, CallerOf(ctx), q)
}
