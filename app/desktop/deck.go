package desktop

import (
	"context"
	"iter"
	"time"

	"agentdeck/app/client"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/notify"
)

// appDeck is the deck as the tray and the window get it: the intents that are about the app itself stop here.
type appDeck struct {
	*client.Client
	show func(target string)
	quit func()
	// requests has what the window is to show next.
	requests *showRequests
}

func (d appDeck) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	switch in.Op {
	case session.OpShowWindow:
		d.show(in.Target)
	case session.OpQuit:
		d.quit()
	default:
		return d.Client.Do(ctx, in)
	}
	return session.Result{}, nil
}

// viewed asks the coordinator, which alone knows the sessions' processes.
func (d appDeck) viewed(ctx context.Context, ids []string) []string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	viewed, _ := protocol.Viewed.Call(ctx, d, ids) // no answer is no proof
	return viewed
}

// sharedDeck is the [appDeck] of the tray, the notifier and the hotkey. They follow one stream, and a Focus of theirs that misses is notified.
type sharedDeck struct {
	appDeck
	status *sharedStatus
	misses notify.Misses
}

func (d sharedDeck) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return d.status.Follow(ctx)
}

func (d sharedDeck) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	result, err := d.appDeck.Do(ctx, in)
	d.misses.Note(result, err)
	return result, err
}
