package lifecycle

import (
	"context"
	"errors"
	"io"
	"net/netip"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/demo"
	"agentdeck/app/desktop"
	"agentdeck/app/remote"
	"agentdeck/app/windowapi"
	"agentdeck/ui/notify"
)

// RunApp runs the tray, the notifications and the deck, and the coordinator too whenever no other runs.
// It returns when ctx ends or the person quits, and must be called on the main goroutine.
func RunApp(ctx context.Context, o Options) error {
	policy := refuseMissing
	if o.Demo {
		policy = refuseMistakes
	}
	d, err := o.daemonOptions(policy, 0)
	if err != nil {
		return err
	}
	return o.runDesktop(ctx, d, func(ctx context.Context) error { return daemon.Run(ctx, d, func() {}) })
}

// RunConnect is [RunApp] for another machine's deck, whose Bridge is forwarded to address.
func RunConnect(ctx context.Context, o Options, address netip.AddrPort, token string) error {
	d, err := o.daemonOptions(refuseMissing, address.Port())
	if err != nil {
		return err
	}
	return o.runDesktop(ctx, d, func(ctx context.Context) error { return daemon.Connect(ctx, d, remote.NewTunnel(address, token)) })
}

func (o Options) runDesktop(ctx context.Context, d daemon.Options, host func(context.Context) error) error {
	limitRuntime()
	if err := takeOver(ctx, d, o.Warn); err != nil {
		return err
	}
	var machine windowapi.Machine = &windowapi.Real{Paths: d.Paths, File: d.Config}
	if o.Demo {
		machine = demo.NewMachine()
	}
	tests := make(notify.Tests)
	return desktop.Run(ctx, desktop.Options{
		Paths: d.Paths, Log: d.Log, Hidden: o.Hidden, Demo: o.Demo, Host: host, Local: windowapi.Handlers(machine, tests), Tests: tests,
	})
}

var errWaiting = errors.New("another coordinator is running; waiting for it to end")

// RunDaemon runs the coordinator alone. Beside another of this version, it waits for that to end.
func RunDaemon(ctx context.Context, o Options) error {
	limitRuntime()
	d, err := o.daemonOptions(refuseMistakes, 0)
	if err != nil {
		return err
	}
	if err := takeOver(ctx, d, o.Warn); err != nil {
		return err
	}
	return daemon.Run(ctx, d, func() { o.Warn(errWaiting) })
}

// RunSupervised is [RunDaemon] for the workspace's supervisor, which starts it again unless it returns nil.
// So only a quit returns nil. It takes over from nobody, since a restart is no request of the person's.
func RunSupervised(ctx context.Context, o Options) error {
	limitRuntime()
	d, err := o.daemonOptions(refuseNothing, 0)
	if err != nil {
		return err
	}
	if err := daemon.Run(ctx, d, func() { o.Warn(errWaiting) }); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// ServeLink is the far end of a host link. It joins the coordinator, or starts one that outlives it.
func ServeLink(ctx context.Context, o Options, in io.Reader, out io.WriteCloser) error {
	_, configErr := o.daemonOptions(refuseMistakes, 0)
	p, file, err := config.Locate(o.ConfigFile)
	if err != nil {
		return err
	}
	if configErr != nil { // which does not trouble a running coordinator: it keeps its last good config
		if _, err := client.Status(ctx, client.New(p)); err != nil {
			return configErr
		}
	}
	return remote.Serve(ctx, p, append([]string{"daemon"}, file.Flags()...), in, out)
}
