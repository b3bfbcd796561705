// Package push sends alerts away from the desk: to ntfy, to a webhook or to a command.
package push

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// retries are the waits after each failed try. The last is repeated for as long as the alert stands.
var retries = []time.Duration{5 * time.Second, 30 * time.Second, time.Minute}

// refusedRetry is the wait after a refusal that only the person can mend, such as of a token.
const refusedRetry = 15 * time.Minute

// Targets keeps each push target following the deck.
type Targets struct {
	deck       deck.Follower
	report     func(part string, err error)
	openLedger func(target string) *attention.Ledger
	running    map[string]target
}

// NewTargets returns targets, of which there are none until [Targets.Set]. report is told how
// each push went, and openLedger opens the record of what a target has been sent.
func NewTargets(d deck.Follower, report func(part string, err error), openLedger func(target string) *attention.Ledger) *Targets {
	return &Targets{deck: d, report: report, openLedger: openLedger, running: map[string]target{}}
}

type target struct {
	*pusher
	stop func()
}

// Set runs exactly these targets, until ctx ends. It is not safe for concurrent use.
func (ts *Targets) Set(ctx context.Context, wanted map[string]config.Push) {
	before := maps.Clone(ts.running)
	for name, t := range ts.running {
		if !reflect.DeepEqual(t.Push, wanted[name]) {
			t.stop()
			delete(ts.running, name)
			ts.report("push "+name, nil)
		}
	}
	for name, to := range wanted {
		if _, ok := ts.running[name]; ok {
			continue
		}
		if old, edited := before[name]; edited { // it keeps its ledger, so that nothing is lost or sent again
			ts.running[name] = ts.start(ctx, name, to, old.ledger)
			continue
		}
		ts.running[name] = ts.start(ctx, name, to, ts.openLedger(name))
	}
}

// start has one target follow the deck until it is stopped.
func (ts *Targets) start(ctx context.Context, name string, to config.Push, ledger *attention.Ledger) target {
	sendAndReport := func(ctx context.Context, e event) error {
		err := send(ctx, to, e)
		if err != nil {
			err = message.New("push_failed", "push.{target} failed: {cause}", name, err)
		}
		if ctx.Err() == nil {
			ts.report("push "+name, err)
		}
		return err
	}
	p := &pusher{Push: to, send: sendAndReport, ledger: ledger}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { p.run(ctx, ts.deck) })
	stop := func() {
		cancel()
		running.Wait()
	}
	return target{pusher: p, stop: stop}
}

// pusher decides what goes to one target, and when. A slow target delays no other.
type pusher struct {
	config.Push
	send   func(context.Context, event) error
	ledger *attention.Ledger
	// jobs has the notices that are still to be sent, by session id.
	jobs map[string]*job
	// holdUntil is until when the service has asked to be sent nothing.
	holdUntil time.Time
}

// job is a notice to send, and when to try it next.
type job struct {
	attention.Notice
	due   time.Time
	tries int
}

// isFor reports whether n is the job's own event. A reminder keeps its Since, and better evidence for the same event keeps its Ring.
func (j *job) isFor(n attention.Notice) bool { return j.Since.Equal(n.Since) || j.Ring.Equal(n.Ring) }

// run sends each job when it is due, until ctx ends.
func (p *pusher) run(ctx context.Context, d deck.Follower) {
	p.ledger.SkipReminders = true
	newest := make(chan session.Snapshot, 1)
	go func() {
		for status := range d.Follow(ctx) {
			select {
			case <-newest:
			default:
			}
			newest <- status.Snapshot
		}
	}()
	var s session.Snapshot
	select {
	case <-ctx.Done():
	case s = <-newest:
	}
	for ctx.Err() == nil {
		var due <-chan time.Time
		j := p.next(&s)
		if j != nil {
			due = time.After(max(time.Until(j.due), time.Until(p.holdUntil)))
		}
		select {
		case <-ctx.Done():
		case s = <-newest:
		case <-due:
			if len(newest) == 0 { // a newer snapshot may have withdrawn the alert
				p.try(ctx, j, &s)
			}
		}
	}
}

// next brings the jobs up to date with the snapshot's alerts, and returns the one that is due first, or nil.
func (p *pusher) next(s *session.Snapshot) *job {
	wanted := slices.DeleteFunc(attention.Notices(s), func(n attention.Notice) bool {
		return !p.Takes(n.Kind) || s.Find(n.Session).Muted
	})
	jobs := map[string]*job{}
	var first *job
	for _, n := range p.ledger.Owed(wanted) {
		j := p.jobs[n.Session]
		if j == nil || !j.isFor(n) {
			j = &job{due: p.due(n)}
		}
		j.Notice = n
		jobs[n.Session] = j
		if first == nil || j.due.Before(first.due) {
			first = j
		}
	}
	p.jobs = jobs
	return first
}

// due returns when a notice will have stood for the target's delay.
// The time is the monotonic clock's, which neither sleep nor setting the clock moves.
func (p *pusher) due(n attention.Notice) time.Time {
	now := time.Now()
	return now.Add(p.Wait() - max(0, now.Sub(n.Since)))
}

// try sends a job once, and after a failure sets when to try it again.
func (p *pusher) try(ctx context.Context, j *job, s *session.Snapshot) {
	err := p.send(ctx, eventOf(j.Notice, s))
	if err == nil {
		p.ledger.Settle(j.Notice)
		return
	}
	wait := refusedRetry
	if temporary, ok := errors.AsType[temporaryError](err); ok {
		p.holdUntil = time.Now().Add(temporary.hold)
		wait = retries[min(j.tries, len(retries)-1)]
	}
	j.due = time.Now().Add(wait)
	j.tries++
}
