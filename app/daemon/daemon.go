// Package daemon builds the coordinator and all that feeds and follows it, and runs them. It is wiring only.
package daemon

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/demo"
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/app/store"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/hardware/usb"
	"agentdeck/ui/awake"
)

const (
	// retryListen is how soon the socket is tried again while its holder is starting or stopping.
	retryListen = 50 * time.Millisecond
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

// Run is the coordinator until ctx ends or the person quits. If another one is
// running, it calls waiting, and starts when that one ends.
func Run(ctx context.Context, o Options, waiting func()) error {
	listener, err := o.Paths.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		listener, err = listenWhenFree(ctx, o.Paths.Control(), sync.OnceFunc(waiting))
	}
	if listener == nil {
		return err
	}
	defer listener.Release()
	stored, err := store.Open(o.Paths.Store())
	if err != nil {
		return err
	}
	defer stored.Close()
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	d, err := newDaemon(ctx, o, stored, quit)
	if err != nil {
		return err
	}
	return d.run(ctx, listener)
}

// listenWhenFree takes the socket when its holder has gone. It returns nil if ctx ends or the
// person quits first: that stops those next in line too, from when it has called waiting.
func listenWhenFree(ctx context.Context, socket paths.Endpoint, waiting func()) (*paths.Listener, error) {
	frozen := time.AfterFunc(frozenAfter, waiting)
	defer frozen.Stop()
	for ctx.Err() == nil {
		retry := time.After(retryListen)
		if conn, err := socket.Dial(ctx); err == nil {
			ended := client.NewConn(conn).AwaitEnd(ctx, waiting)
			if errors.Is(ended, protocol.ErrQuit) {
				break
			}
		}
		listener, err := socket.Listen()
		if !errors.Is(err, paths.ErrInUse) {
			return listener, err
		}
		<-retry
	}
	return nil, nil
}

// run starts the parts in order, and serves the socket until ctx ends.
func (d *daemon) run(ctx context.Context, listener *paths.Listener) error {
	var group sync.WaitGroup
	start := func(part func(context.Context)) {
		group.Go(func() { part(ctx) })
	}
	start(d.deck.Run)
	start(d.saveMemory)
	start(d.dispatcher.RunButtons)
	d.showStoreProblems()
	d.deck.Annotate(func(s *session.Snapshot) {
		s.AppVersion = d.Version
		s.Demo = d.Demo // before any client can ask
	})
	followSettings := d.reloader.Start(ctx)
	group.Go(followSettings)
	start(d.recorder.Run)
	d.tasks.Load(ctx)
	d.startAgents(start)
	d.deck.Flush()
	d.bridge.admitClients()
	d.mail.ReturnUnread() // now that the agents which still run are listed
	start(func(ctx context.Context) { d.mail.ReturnAsSessionsEnd(ctx, d.deck) })
	start(d.queue.Run)
	start(freeStartupMemory)
	d.Log.Info("coordinator started", "pid", os.Getpid())
	group.Go(func() { d.keepFiles(ctx, listener, d.restoreFiles) })

	server.New(dispatch.Policy(d.identify), d.deck, d.dispatcher.Handlers()...).Serve(ctx, listener)

	group.Wait()
	d.recorder.Close()
	d.bridge.close()
	d.board.close()
	d.hosts.Set(ctx, nil) // so that no ssh outlives us
	d.tasks.Close()
	cause := context.Cause(ctx)
	d.Log.Info("coordinator stopped", "cause", cause)
	if errors.Is(cause, errReplaced) {
		return cause
	}
	return d.store.Remember(d.deck.Memory(), time.Now())
}

// startAgents starts the demo's script, or else discovery. It returns once the agents already there are listed.
func (d *daemon) startAgents(start func(func(context.Context))) {
	if d.Demo {
		start(func(ctx context.Context) { d.script.Run(ctx, d.deck) })
		start(func(ctx context.Context) { demo.WriteToPerson(ctx, d.deck, d.mail) })
		return
	}
	start(func(ctx context.Context) { d.focuser.ClearViewedAlerts(ctx, d.deck) })
	start(func(ctx context.Context) {
		awake.Run(ctx, d.deck, func(err error) { d.problem("keep awake", err) })
	})
	start(d.keepRelaySocket)
	start(d.discovery.Run)
	<-d.discovery.Ready()
	start(func(ctx context.Context) { d.dispatcher.Inbox.HoldFromChannels(ctx, d.discovery) })
	start(d.paneState.Run)
	start(d.launcher.Run)
	start(d.fans.Run)
}
