// Package dispatch carries out every operation, whether a request or a button asks for it. One table, in table.go,
// gives each its grant, its lock, whether a link may ask for it, and its handler. The handlers only call the [Parts].
package dispatch

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"agentdeck/app/ask"
	"agentdeck/app/config"
	"agentdeck/app/control"
	"agentdeck/app/demo"
	"agentdeck/app/fan"
	"agentdeck/app/focus"
	"agentdeck/app/historydb"
	"agentdeck/app/inbox"
	"agentdeck/app/mail"
	"agentdeck/app/preferences"
	"agentdeck/app/queue"
	"agentdeck/app/server"
	"agentdeck/app/sessionlock"
	"agentdeck/app/settings"
	"agentdeck/app/task"
	"agentdeck/app/workspace"
	"agentdeck/core/coordinator"
	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/discover"
)

// Hosts carries an operation to the machines that it is meant for.
type Hosts interface {
	Forward(context.Context, session.Intent, *session.Session) (session.Result, error)
	History(context.Context, history.Query) []history.Report
	ClearHistory(ctx context.Context, host string) error
	Peek(ctx context.Context, by session.Caller, id string) (session.Peek, error)
	Answer(ctx context.Context, by session.Caller, a session.Answer) (session.Option, error)
}

// Parts are what the operations act on.
type Parts struct {
	Deck        *coordinator.Coordinator
	Preferences *preferences.Preferences
	// Quit stops AgentDeck.
	Quit func()

	// Settings returns those in force.
	Settings func() *config.Settings
	Reloader *settings.Reloader
	Locks    *sessionlock.Locks
	Queue    *queue.Queue
	Control  *control.Controller
	Focuser  *focus.Focuser
	Cycle    *focus.Cycle
	Inbox    *inbox.Inbox
	Launcher *workspace.Launcher
	Hosts    Hosts
	History  *historydb.Recorder
	Tasks    *task.Runner
	Mail     *mail.Boxes
	Asks     *ask.Broker
	// OpenDemo starts the demo beside the real deck.
	OpenDemo func() error

	// In the demo, Script is set in place of Discovery and Fans.
	Discovery *discover.Discovery
	Fans      *fan.Registry
	Script    *demo.Script
}

// Dispatcher carries out operations. It is safe for concurrent use.
type Dispatcher struct {
	Parts
	rows index
}

// New returns a dispatcher.
func New(parts Parts) *Dispatcher { return &Dispatcher{Parts: parts, rows: newIndex()} }

func (d *Dispatcher) isDemo() bool { return d.Script != nil }

// Handlers answer the control socket. Serve them only under [Policy], which checks the grants.
func (d *Dispatcher) Handlers() []server.Handler {
	handlers := []server.Handler{server.HandleIntents(d.doForCaller)}
	for _, r := range d.rows.methods {
		if r.does.bind == nil {
			continue
		}
		h := r.does.bind(d)
		h.Concurrent = r.waits
		if d.isDemo() && r.inDemo != nil {
			h.Answer = func(context.Context, json.RawMessage) (any, error) { return nil, r.inDemo }
		}
		handlers = append(handlers, h)
	}
	return handlers
}

// ConnectHandlers are [Dispatcher.Handlers] for agentdeck connect, which needs only the parts Deck,
// Preferences and Quit. Any intent that it does not carry out itself goes to tunnel.
func (d *Dispatcher) ConnectHandlers(tunnel func(context.Context, session.Intent) (session.Result, error)) []server.Handler {
	do := func(ctx context.Context, in session.Intent) (session.Result, error) {
		r := d.rows.intents[in.Op]
		if !r.connect {
			return tunnel(ctx, in)
		}
		return r.does.doIntent(d, ctx, in, nil)
	}
	handlers := []server.Handler{server.HandleIntents(do)}
	for _, r := range d.rows.methods {
		if r.connect {
			handlers = append(handlers, r.does.bind(d))
		}
	}
	return handlers
}

// RunButtons carries out what the deck's buttons ask for, until ctx ends.
func (d *Dispatcher) RunButtons(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	for {
		select {
		case <-ctx.Done():
			return
		case pressed := <-d.Deck.Intents():
			running.Go(func() {
				result, err := d.Do(ctx, pressed.Intent)
				d.Deck.Finish(pressed, result, err)
			})
		}
	}
}

// doForCaller is [Dispatcher.Do] for a request. An agent that its caller starts gets no more grants than the caller has.
func (d *Dispatcher) doForCaller(ctx context.Context, in session.Intent) (session.Result, error) {
	if d.rows.intents[in.Op].grant&start != 0 {
		in.Launch = CallerOf(ctx).Bound(in.Launch)
	}
	return d.Do(ctx, in)
}

// Do carries out an intent, here or on its host, and checks no grant. One whose ctx ends while it waits for its lock is never begun.
func (d *Dispatcher) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	r, known := d.rows.intents[in.Op]
	if !known {
		return session.Result{}, notAnOperation(in.Op)
	}
	in.Asked = time.Now()
	if name := lockName(r.lock, in); name != "" {
		unlock, err := d.Locks.Lock(ctx, name)
		if err != nil {
			return session.Result{}, err
		}
		defer unlock()
	}
	result, err := d.run(ctx, r, in)
	if err != nil {
		return session.Result{}, err
	}
	if result.Session == "" {
		result.Session = in.Target
	}
	if in.Op == session.OpFocus && !in.Tentative && !result.Unseen { // on whichever host
		err = d.Deck.Focused(in.Target, result.Viewers)
	}
	return result, err
}

// lockName names the lock that an intent waits for, if any. All that go to
// a session of another host wait their turn, so that they arrive in order.
func lockName(kind lock, in session.Intent) string {
	switch {
	case kind == operationLock:
		return OperationLock(in)
	case kind == sessionLock, forAnotherHost(in):
		return in.Target
	}
	return ""
}

// OperationLock names the lock that an intent shares with those of the same operation, target and host.
func OperationLock(in session.Intent) string {
	return string(in.Op) + " " + in.Target + "@" + in.Launch.Host
}

func forAnotherHost(in session.Intent) bool { return onAnotherHost(in.Target) || in.Launch.Host != "" }

func onAnotherHost(id string) bool {
	_, host := session.SplitID(id)
	return host != ""
}

func (d *Dispatcher) run(ctx context.Context, r row, in session.Intent) (session.Result, error) {
	var target *session.Session
	if in.Target != "" {
		var err error
		target, err = d.Deck.Session(in.Target)
		if err != nil {
			return session.Result{}, err
		}
	}
	switch {
	case d.isDemo() && r.inDemo != nil:
		return session.Result{}, r.inDemo
	case forAnotherHost(in):
		return d.forward(ctx, in, target)
	}
	return r.does.doIntent(d, ctx, in, target)
}

func notAnOperation(op session.Op) error {
	return message.New("not_an_operation", "{op:q} is not an operation, or needs a session", op)
}
