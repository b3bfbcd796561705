//go:build !linux || portable

package ttywatch

import (
	"context"
)

type activityEvents struct{}

func openActivityEvents(context.Context, func()) *activityEvents { return nil }

func (*activityEvents) take(map[string]bool) []string { return nil }
