//go:build !darwin

package macapp

import (
	"context"

	"agentdeck/core/deck"
)

// Run returns at once.
func Run(context.Context, deck.Follower, func()) {}
