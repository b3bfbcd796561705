package client

import (
	"context"
	"errors"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// CheckAuto fails unless the settings in force allow AUTO on a host, or with none, here.
// Call it before the person is asked to confirm, so that they are not asked in vain.
func CheckAuto(ctx context.Context, c protocol.Caller, host string) error {
	allowed, err := allowsAuto(ctx, c, host)
	if err != nil {
		return err
	}
	if !allowed {
		return session.AutoOff(host)
	}
	return nil
}

func allowsAuto(ctx context.Context, c protocol.Caller, host string) (bool, error) {
	if host == "" {
		return protocol.AllowsAuto.Call(ctx, c, protocol.None{})
	}
	result, err := Do(ctx, c, session.Intent{Op: session.OpChoices, Launch: session.Launch{Host: host}})
	return result.Choices.Auto, err
}

// Reopen resumes each of a host's past sessions in SAFE, whatever becomes of the others. It tells reopened of each success.
func Reopen(ctx context.Context, c protocol.Caller, host string, past []session.Past, reopened func(session.Result) error) error {
	var failures []error
	for _, p := range past {
		launch := session.Launch{Host: host, Starter: p.Provider, Conversation: p.ID, Mode: session.Safe}
		result, err := Do(ctx, c, session.Intent{Op: session.OpResume, Launch: launch})
		if err != nil {
			failures = append(failures, message.New("not_reopened", "{provider} {conversation} was not reopened ({cause})", p.Provider, p.ID, err))
			continue
		}
		failures = append(failures, reopened(result))
	}
	return errors.Join(failures...)
}
