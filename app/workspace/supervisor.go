package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/core/message"
	"agentdeck/core/wake"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
)

const (
	supervisorWindow = "agentdeck"
	// settleWithin is how long that window may be there without its supervisor.
	settleWithin = 5 * time.Second

	// The wait before a restart doubles from firstWait to longestWait. A daemon that lasts that long starts it afresh.
	firstWait   = 500 * time.Millisecond
	longestWait = 30 * time.Second
)

// Open makes the workspace and the supervisor's window, which runs argv, where either is missing.
func Open(ctx context.Context, w multiplexer.Workspace, p paths.Paths, argv []string) error {
	var open bool
	poll(ctx, settleWithin, func() bool { // a window whose endpoint is free is just opening or closing
		open = w.Has(ctx, supervisorWindow, " "+argv[1]+" ")
		return !open || p.Supervisor().InUse()
	})
	if open {
		return nil
	}
	argv = withEnv([]string{"HOME", "PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "TMUX_TMPDIR"}, argv)
	_, _, err := w.Open(ctx, terminal.Window{Name: supervisorWindow, Dir: p.Home, Argv: argv, First: true})
	return err
}

// Supervise runs argv again and again, until that exits with success, ctx ends, or someone connects to the endpoint.
func Supervise(ctx context.Context, endpoint paths.Endpoint, argv []string, out io.Writer) error {
	listener, err := endpoint.Listen()
	if errors.Is(err, paths.ErrInUse) {
		return message.New("supervisor_running", "another supervisor is running")
	}
	if err != nil {
		return err
	}
	defer listener.Release()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		if conn, err := listener.Accept(); err == nil {
			conn.Close()
		}
	}()
	go func() {
		defer stop() // another supervisor has taken over
		_ = listener.Maintain(ctx, nil)
	}()

	fmt.Fprintln(out, "This window keeps AgentDeck running. To stop it: agentdeck quit")
	waits := wake.NewBackoff(firstWait, longestWait)
	for ctx.Err() == nil {
		began := time.Now()
		err := runDaemon(ctx, argv, out)
		if err == nil || ctx.Err() != nil {
			break
		}
		wait := restartWait(waits, time.Since(began))
		fmt.Fprintf(out, "The daemon ended (%v). It starts again in %v.\n", err, wait)
		_ = wake.Sleep(ctx, wait) // the loop checks ctx
	}
	return nil
}

// runDaemon runs argv to its end. When ctx ends, it is interrupted.
func runDaemon(ctx context.Context, argv []string, out io.Writer) error {
	cmd := exec.CommandContext(ctx, program(argv[0]), argv[1:]...)
	cmd.Stdout = out
	cmd.Stderr = out
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	return cmd.Run()
}

// program returns name, or if that is our own path and an upgrade has deleted it, where AgentDeck is now.
func program(name string) string {
	if _, err := exec.LookPath(name); err == nil || name != os.Args[0] {
		return name
	}
	moved, err := self.Path()
	if err == nil {
		return moved
	}
	own, err := self.Command()
	if err == nil {
		return own.Path
	}
	return name
}

// restartWait returns the wait before a daemon that lasted so long is started again.
func restartWait(waits *wake.Backoff, lasted time.Duration) time.Duration {
	if lasted >= longestWait {
		waits.Reset()
	}
	return waits.Next()
}

// StopSupervisor ends the supervisor, and reports whether there was one.
func StopSupervisor(ctx context.Context, endpoint paths.Endpoint) bool {
	conn, err := endpoint.Dial(ctx)
	if err != nil {
		return false
	}
	conn.Close()
	endpoint.AwaitRelease(ctx)
	return true
}
