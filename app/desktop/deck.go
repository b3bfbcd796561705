package desktop

import (
	"context"
	"time"

	"agentdeck/app/api"
	"agentdeck/core/session"
)

// ownDeck is the deck as the tray and the window get it: the intents that are about the app itself stop here.
type ownDeck struct {
	api.Relay
	show, quit func()
}

func (d ownDeck) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	switch in.Op {
	case session.OpShowWindow:
		d.show()
	case session.OpQuit:
		d.quit()
	default:
		return d.Relay.Do(ctx, in)
	}
	return session.Result{}, nil
}

// viewed asks the coordinator, which alone knows the sessions' processes.
func (d ownDeck) viewed(ctx context.Context, ids []string) []string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	viewed, _ := api.Viewed.Call(ctx, d, ids) // no answer is no proof
	return viewed
}
