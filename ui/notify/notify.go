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
	var configError string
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
			n.update(callCtx, new(session.Snapshot))
			n.offerLost(callCtx, new(session.Snapshot))
			n.warnOfLimits(callCtx, new(session.Snapshot))
			n.tellConfigError(callCtx, configError, new(session.Snapshot))
			n.tellOfMail(callCtx, new(session.Snapshot))
			return err
		}
		configError = n.tellConfigError(callCtx, configError, &s)
		again = nil
		lostWait := n.offerLost(callCtx, &s)
		alertsWait := n.update(callCtx, &s)
		warningsWait := n.warnOfLimits(callCtx, &s)
		mailWait := n.tellOfMail(callCtx, &s)
		if wait := soonest(lostWait, alertsWait, warningsWait, mailWait); wait > 0 {
			again = time.After(wait)
		}
	}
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
