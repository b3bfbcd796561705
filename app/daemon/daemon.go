// Package daemon runs the coordinator with all that feeds and follows it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/control"
	"agentdeck/app/demo"
	"agentdeck/app/dispatch"
	"agentdeck/app/fan"
	"agentdeck/app/ledger"
	"agentdeck/app/paths"
	"agentdeck/app/push"
	"agentdeck/app/remote"
	"agentdeck/app/server"
	"agentdeck/app/store"
	"agentdeck/app/task"
	"agentdeck/app/workspace"
	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/hardware/usb"
	"agentdeck/providers/caller"
	"agentdeck/providers/catalog"
	"agentdeck/providers/discover"
	"agentdeck/providers/tail"
	"agentdeck/ui/awake"
)

const (
	// retryTurn is how soon a door is tried again whose holder is starting or stopping.
	retryTurn = 50 * time.Millisecond
	// frozenAfter is how long its holder may be silent before the person is told of the wait anyway.
	frozenAfter = 5 * time.Second
)

// Options say what a daemon runs on.
type Options struct {
	Paths  paths.Paths
	Config config.File
	Log    *slog.Logger
	// LogFile is what Log writes to. After it is closed, the next line opens it again.
	LogFile io.Closer
	// Version is this program's.
	Version string
	// Demo has scripted agents take the place of discovery.
	Demo bool
	// USB finds boards. If it is nil, only a port that the config names is used.
	USB usb.Finder
	// OpenDemo starts the demo beside the real deck.
	OpenDemo func() error
}

type daemon struct {
	Options
	*coordinator.Coordinator
	store      *store.Store
	router     *control.Router
	tasks      task.Runner
	fans       *fan.Registry // nil in the demo
	files      *tail.Watcher
	ready      chan struct{}         // closed once the agents already there are listed
	discovery  *discover.Discovery   // nil in the demo
	foreground *caller.ForegroundLog // nil in the demo
	quit       context.CancelCauseFunc
	group      sync.WaitGroup
	bridge     bridge
	board      board
	hosts      remote.Hosts
	push       push.Targets
	prefs      preferences

	settings  atomic.Pointer[config.Settings] // as they are in force
	reloading sync.Mutex                      // guards the rest and the bridge, and orders the calls of enforce
	approvals *approvals
	unsaved   chan struct{} // receives when the approvals could not be stored
	lastGood  *config.Config
	lastRules *catalog.Catalog
	enforce   func(config.Settings)
}

// Run is the coordinator until ctx ends or the person quits. If another one is
// running, it calls waiting, and starts when that one ends.
func Run(ctx context.Context, o Options, waiting func()) error {
	door, err := o.Paths.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		door, err = awaitTurn(ctx, o.Paths.Control(), sync.OnceFunc(waiting))
	}
	if door == nil {
		return err
	}
	defer door.Release()
	return serve(ctx, door, o)
}

// awaitTurn takes the door when it is free. It returns nil if ctx ends or the
// person quits first: that stops those next in line too, from when it has called waiting.
func awaitTurn(ctx context.Context, door paths.Endpoint, waiting func()) (*paths.Listener, error) {
	defer time.AfterFunc(frozenAfter, waiting).Stop()
	for ctx.Err() == nil {
		wait := time.After(retryTurn)
		if conn, err := door.Dial(ctx); err == nil && errors.Is(client.NewConn(conn).AwaitEnd(ctx, waiting), protocol.ErrQuit) {
			break
		}
		if held, err := door.Listen(); !errors.Is(err, paths.ErrInUse) {
			return held, err
		}
		<-wait
	}
	return nil, nil
}

func serve(ctx context.Context, door *paths.Listener, o Options) error {
	d := &daemon{Options: o, ready: make(chan struct{})}
	memory, err := d.recall()
	if err != nil {
		return err
	}
	defer d.store.Close()
	launcher := &workspace.Launcher{Paths: o.Paths, Store: d.store, Settings: d.settings.Load}
	if err := launcher.Load(); err != nil {
		return err
	}
	conversations, err := d.store.Conversations()
	if err != nil {
		return err
	}
	ctx, d.quit = context.WithCancelCause(ctx)
	defer d.quit(nil)

	d.files = tail.NewWatcher(ctx)
	d.router = &control.Router{OpenDemo: o.OpenDemo, Prefer: d.prefer, Program: os.Executable}
	if o.Demo {
		script := demo.New(catalog.Builtin().Names())
		d.Coordinator = coordinator.New(coordinator.Memory{}, script.Before(d.router.Act))
		d.router.Attach(d.Coordinator, script, o.Paths.Queue())
		d.group.Go(func() { script.Run(ctx, d.Coordinator) })
	} else {
		d.Coordinator = coordinator.New(memory, d.hosts.Before(launcher.Before(d.tasks.Before(d.router.Act))))
		launcher.Deck = d.Coordinator
		d.discovery = discover.New(d.files, d.Coordinator, o.Log)
		d.discovery.Spool = o.Paths.Reports()
		d.discovery.Terminals = d.terminalKinds(ctx)
		d.discovery.Conversations = conversations
		d.foreground = caller.ReadForegroundLog(d.Paths.Foreground())
		d.discovery.Foreground = d.foreground
		for _, seat := range memory.Seats {
			if seat.Said.Once {
				d.discovery.Recall(seat.Key, seat.Provider, seat.Said)
			}
		}
		d.router.Attach(d.Coordinator, d.discovery, o.Paths.Queue())
		d.group.Go(func() { control.WatchGaze(ctx, d.Coordinator) })
		d.group.Go(func() { awake.Run(ctx, d, func(err error) { d.problem("keep awake", err) }) })
	}
	d.hosts.Deck, d.hosts.Log, d.hosts.Raise = d.Coordinator, o.Log, d.router.Raise
	defer d.hosts.Set(ctx, nil) // so that no ssh outlives us
	d.push = push.Targets{Deck: d, Report: d.problem, Ledger: d.pushLedger}
	d.group.Go(func() { d.Run(ctx) })
	d.group.Go(func() { d.remember(ctx) })
	if d.store.SetAside != "" {
		d.problem("store set aside", fmt.Errorf("the store was damaged; it is kept as %s", d.store.SetAside))
	}
	d.Annotate(func(s *session.Snapshot) { s.AppVersion = o.Version })
	d.problem("store copies", d.store.Unscrubbed)
	d.configure(ctx)
	d.tasks.Dir, d.tasks.Deck, d.tasks.Files, d.tasks.Settings = o.Paths.Tasks(), d.Coordinator, d.files, d.settings.Load
	d.tasks.Load(ctx)
	defer d.tasks.Close()
	if d.discovery != nil {
		d.group.Go(func() { d.discovery.Run(ctx) })
		<-d.discovery.Ready()
		d.group.Go(func() { launcher.Run(ctx) })
		d.runFans(ctx, launcher)
	}
	d.Flush()
	close(d.ready)
	d.group.Go(func() { d.router.Run(ctx) })
	d.group.Go(func() { tidy(ctx) })
	o.Log.Info("coordinator started", "pid", os.Getpid())
	d.group.Go(func() { d.keepFiles(ctx, door, d.restoreFiles) })

	server.New(dispatch.Policy(d.identify), d, d.methods()...).Serve(ctx, door)
	d.group.Wait()
	o.Log.Info("coordinator stopped", "cause", context.Cause(ctx))
	if err := context.Cause(ctx); errors.Is(err, errReplaced) {
		return err
	}
	return d.save(d.Memory())
}

func (d *daemon) pushLedger(target string) *attention.Ledger {
	return ledger.Open(d.Paths.Pushed(target), d.Log)
}

// problem shows and logs what is wrong with one part. A nil error clears it.
func (d *daemon) problem(part string, err error) {
	d.SetProblem(part, err)
	if err != nil {
		d.Log.Warn(part, "error", err)
	}
}
