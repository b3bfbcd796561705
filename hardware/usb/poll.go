package usb

import (
	"context"
	"time"

	"agentdeck/core/wake"
)

const pollEvery = 2 * time.Second

// poll signals at a fixed interval, for systems that give no events.
func poll(ctx context.Context) <-chan struct{} {
	changed := wake.NewSignal()
	go func() {
		for wake.Sleep(ctx, pollEvery) == nil {
			changed.Notify()
		}
	}()
	return changed
}
