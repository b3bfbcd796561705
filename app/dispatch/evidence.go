package dispatch

import (
	"context"

	"agentdeck/app/server"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/report"
	"agentdeck/core/session"
)

func (d *Dispatcher) hearReport(ctx context.Context, r report.Report) (protocol.None, error) {
	if d.isDemo() {
		return protocol.None{}, nil
	}
	return protocol.None{}, d.Discovery.Hear(ctx, server.PeerPID(ctx), r)
}

func (d *Dispatcher) gaps(context.Context, protocol.None) ([]session.Gap, error) {
	if d.isDemo() {
		return nil, nil
	}
	var gaps []session.Gap
	for _, s := range d.Deck.Status().Live() {
		explanation, err := d.Deck.Explain(s.ID)
		if err == nil { // it fails for a session of another host, or one that has just gone
			gaps = append(gaps, d.Discovery.Gaps(explanation)...)
		}
	}
	return gaps, nil
}

func (d *Dispatcher) explain(_ context.Context, id string) (protocol.Explanation, error) {
	explanation, err := d.Deck.Explain(id)
	return protocol.ExplanationOf(explanation), err
}

func (d *Dispatcher) prompts(_ context.Context, id string) ([]session.Prompt, error) {
	return d.Queue.Prompts(id)
}

func (d *Dispatcher) removePrompt(ctx context.Context, p protocol.PromptRef) (protocol.None, error) {
	return protocol.None{}, d.Queue.Remove(ctx, p.Session, p.At)
}

func (d *Dispatcher) unavailable(_ context.Context, id string) (map[session.Op]message.Message, error) {
	s, err := d.Deck.Session(id)
	if err != nil {
		return nil, err
	}
	return s.Unavailable(), nil
}

func (d *Dispatcher) viewed(ctx context.Context, ids []string) ([]string, error) {
	if d.isDemo() {
		return nil, nil
	}
	return d.Focuser.Viewed(ctx, d.Deck, ids), nil
}
