// Package approval lists and approves the edits to a config that give agents more rights, whether or not AgentDeck is running.
package approval

import (
	"context"
	"errors"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/paths"
	"agentdeck/core/protocol"
)

// Check fails on a mistake in the config or a rule file. Otherwise it returns the changes that wait for approval.
// None waits in a file that the running coordinator does not use.
func Check(ctx context.Context, p paths.Paths, file config.File) ([]protocol.ConfigChange, error) {
	settings, err := file.Settings(p.Rules())
	if err != nil {
		return nil, err
	}
	if settings.RulesErr != nil {
		return nil, settings.RulesErr
	}
	return review(ctx, p, file, protocol.Approval{})
}

// Waiting returns the changes that wait for approval. It fails unless that is known of this very file.
func Waiting(ctx context.Context, p paths.Paths, file config.File) ([]protocol.ConfigChange, error) {
	return review(ctx, p, config.File{Path: file.Path}, protocol.Approval{Strict: true})
}

// Outcome is what came of [Apply].
type Outcome struct {
	// Applied is false if nothing waited.
	Applied bool
	// StillWaiting has the edits that were made while the person was being asked.
	StillWaiting []protocol.ConfigChange
}

// Apply shows the waiting changes to confirm, and approves exactly those, unless that fails.
func Apply(ctx context.Context, p paths.Paths, file config.File, confirm func([]protocol.ConfigChange) error) (Outcome, error) {
	changes, err := review(ctx, p, file, protocol.Approval{Apply: true})
	if err != nil || len(changes) == 0 {
		return Outcome{}, err
	}
	if changes[0].Digest == "" { // it has sent the values whole
		return Outcome{}, errors.New("an older AgentDeck is running; run agentdeck quit, and try again")
	}
	if err := confirm(changes); err != nil {
		return Outcome{}, err
	}
	later, err := review(ctx, p, file, protocol.Approval{Changes: changes})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Applied: true, StillWaiting: later}, nil
}

// review asks the coordinator, or if none runs, does its part.
func review(ctx context.Context, p paths.Paths, file config.File, request protocol.Approval) ([]protocol.ConfigChange, error) {
	if !file.Optional {
		request.File = file.Path
	}
	waiting, err := protocol.Review.Call(ctx, client.New(p), request)
	if errors.Is(err, client.ErrNotRunning) {
		return daemon.Review(p, file, request)
	}
	return waiting, err
}
