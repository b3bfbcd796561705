// Package notify turns alerts into desktop notifications.
package notify

import (
	"context"
	"log/slog"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/ui/presence"
)

// errNoServer means that a notice was not shown, and can be once a server starts.
var errNoServer = message.New("no_notification_server", "no notification server is running; start one, such as dunst or mako")

// desktop shows at most one notification in each slot.
type desktop interface {
	// show replaces any notification in the same slot. A desktop that cannot do that drops a revision.
	show(context.Context, notice) error
	withdraw(ctx context.Context, slot int)
	close()
}

// The slots of the notifications that are about no session. Alerts and warnings count up from 1.
const (
	configSlot = -1
	lostSlot   = -2
	mailSlot   = -3
	missSlot   = -4
	testSlot   = -9
)

// events is how a desktop calls back, from any goroutine.
type events struct {
	// clicked is given the activation token that came with the click, if any.
	clicked       func(target, token string)
	serverStarted func()
}

// Viewed returns the ids of those of the given sessions that the person is provably looking at.
type Viewed func(ctx context.Context, ids []string) []string

// Run notifies of what the ledger owes until ctx or the deck ends, and then withdraws what still shows.
func Run(ctx context.Context, d deck.Deck, viewed Viewed, ledger *attention.Ledger, tests Tests, misses Misses, log *slog.Logger) error {
	n := notifier{tests: tests, misses: misses, viewed: viewed, ledger: ledger, log: log, absence: absence{presence: presence.Here}}
	return run(ctx, d, n, openDesktop)
}

func run(ctx context.Context, d deck.Deck, n notifier, open func(events, *slog.Logger) desktop) error {
	log := n.log
	retry := wake.NewSignal()
	n.desktop = open(events{
		clicked: func(target, token string) {
			in := clickOn(target)
			in.ActivationToken = token
			if _, err := d.Do(ctx, in); err != nil {
				log.Warn("click on a notification", "session", target, "error", err)
			}
		},
		serverStarted: retry.Notify,
	}, log)
	defer n.desktop.close()
	// A call that is cut short may still show its notification, and leave no id to withdraw it by.
	callCtx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })()

	changes := make(chan session.Snapshot)
	ended := make(chan error, 1)
	go func() { ended <- follow(ctx, d, changes) }()
	var s session.Snapshot
	var again <-chan time.Time
	for {
		select {
		case s = <-changes:
		case why := <-n.misses:
			n.tellMiss(callCtx, why, &s)
		case <-retry:
		case <-again:
		case outcome := <-n.tests:
			outcome <- n.showTest(callCtx, &s)
		case err := <-ended:
			n.refresh(callCtx, new(session.Snapshot)) // an empty one withdraws all
			return err
		}
		again = nil
		wait := n.refresh(callCtx, &s)
		if wait > 0 {
			again = time.After(wait)
		}
	}
}

// refresh brings every kind of notification up to date. It returns how soon to call it again, or 0.
func (n *notifier) refresh(ctx context.Context, s *session.Snapshot) time.Duration {
	n.tellConfigError(ctx, s)
	lostWait := n.offerLost(ctx, s)
	alertsWait := n.update(ctx, s)
	warningsWait := n.warnOfLimits(ctx, s)
	mailWait := n.tellOfMail(ctx, s)
	return soonest(lostWait, alertsWait, warningsWait, mailWait)
}

func follow(ctx context.Context, d deck.Deck, changes chan<- session.Snapshot) error {
	for status, err := range d.Follow(ctx) {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		changes <- status.Snapshot
	}
	return nil
}
