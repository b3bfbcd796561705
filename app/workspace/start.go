package workspace

import (
	"context"
	"os"
	"strconv"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/self"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/ui/emulator"
)

const (
	// shellWithin is how long the login shell may take to get to the CLI.
	shellWithin = 12 * time.Second
	// answerWithin is how long the result waits for the CLI to show a state. An exit
	// until watchFor is still reported, as a problem that lasts as long.
	answerWithin = 4 * time.Second
	watchFor     = 30 * time.Second
	// endWithin is how long a CLI that is not listed has to end, before it is killed.
	endWithin = 3 * time.Second
	pollEvery = 50 * time.Millisecond

	scriptPrefix = "start-"
)

// start runs a command in a new window, and waits for a while to see how it goes.
// It returns the agent, if that is listed by then, and the pid of its script.
func (l *Launcher) start(ctx context.Context, command agentCommand, wait time.Duration) (agent *session.Session, pid int, _ error) {
	if err := os.MkdirAll(l.paths.Launch(), 0o700); err != nil {
		return nil, 0, err
	}
	folder, err := os.MkdirTemp(l.paths.Launch(), scriptPrefix)
	if err != nil {
		return nil, 0, err
	}
	script := launchScript{agentCommand: command, folder: folder}
	pid, closeWindow, err := script.open(ctx)
	if err != nil {
		closeWindow()
		script.remove(pid)
		return nil, 0, err
	}
	l.addWindow(openWindow{pid: pid, profile: command.profile, dir: command.dir, closeWindow: closeWindow})
	agent, err = l.await(ctx, script, pid, wait)
	if err != nil {
		l.keepLastLines(ctx, script, pid)
		closeWindow()
		script.remove(pid)
		return nil, 0, err
	}
	l.nameWindows(ctx, l.deck.Status().Live())
	l.watching.Go(func() { l.reportLateExit(context.WithoutCancel(ctx), script, pid) }) // whoever asked will have gone
	return agent, pid, nil
}

// open opens the window, and returns the script's process once the login shell has got to it.
// The window can be closed even after ctx has ended.
func (t launchScript) open(ctx context.Context) (pid int, closeWindow func(), err error) {
	argv, err := t.writeScript()
	if err != nil {
		return 0, func() {}, err
	}
	shell, closeWindow, err := openTerminal(context.WithoutCancel(ctx), terminal.Window{Name: t.provider, Dir: t.dir, Argv: argv})
	if err != nil {
		return 0, func() {}, err
	}
	poll(ctx, shellWithin, func() bool {
		t.offerScript()
		gone := shell != 0 && !proc.Exists(shell)
		if text, whole := t.read(pidFile); whole {
			pid, _ = strconv.Atoi(text)
		}
		return gone || pid != 0
	})
	if pid == 0 {
		err = message.New("login_shell_stuck",
			"your login shell never started {starter}; check whether its start-up files wait for input, exit or call exec", t.name)
	}
	if shell == 0 && pid != 0 {
		closeWindow = endScript(context.WithoutCancel(ctx), pid)
	}
	return pid, closeWindow, err
}

// endScript returns a function that ends the script pid and its CLI. A terminal emulator then closes the window.
func endScript(ctx context.Context, pid int) func() {
	script, err := proc.KeyOf(pid)
	return func() {
		if err == nil {
			_ = proc.End(ctx, endWithin, proc.Trees(script)...) // what does not end is listed, and can be closed
		}
	}
}

// openTerminal runs a command in a window of the workspace, or with no multiplexer, in a terminal emulator, whose process is not known.
// Where that could take no keys, the command runs under the relay.
func openTerminal(ctx context.Context, window terminal.Window) (pid int, closeWindow func(), err error) {
	workspace, noMultiplexer := multiplexer.FindWorkspace(config.TmuxDir())
	if noMultiplexer != nil || !workspace.TakesKeys() {
		relay, err := self.Hook()
		if err != nil {
			return 0, nil, err
		}
		window.Argv = append([]string{relay, "run"}, window.Argv...)
	}
	if noMultiplexer == nil {
		return workspace.Open(ctx, window)
	}
	if err := emulator.Open(window.Argv...); err != nil {
		return 0, nil, message.New("no_tmux_to_start", "tmux is not installed, and {cause}", err)
	}
	return 0, func() {}, nil
}

// await waits until the agent below pid shows a state, and returns its session if it is listed by then.
func (l *Launcher) await(ctx context.Context, script launchScript, pid int, within time.Duration) (agent *session.Session, err error) {
	poll(ctx, within, func() bool {
		scriptRuns := proc.Exists(pid) // first, since the script reports a failure before it exits
		err = script.failure()
		if err == nil && !scriptRuns {
			err = message.New("window_closed_at_start", "the window of {starter} was closed as it started", script.name)
		}
		agent = agentBelow(pid, l.deck.Status().Live())
		hasState := agent != nil && agent.State != session.Unknown
		return err != nil || hasState || l.stopped.Load()
	})
	return agent, err
}

// reportLateExit reports an agent that is slow to start, and then fails.
func (l *Launcher) reportLateExit(ctx context.Context, script launchScript, pid int) {
	_, err := l.await(ctx, script, pid, watchFor)
	l.keepLastLines(ctx, script, pid) // for a fan, which waits longer than a launch
	code, exited := script.exitCode()
	_ = os.RemoveAll(script.folder) // or else at the next start
	if exited && code > 0 {
		l.showProblem(script.folder, err)
	}
}

// showProblem shows a failure that has no caller to return to, for [watchFor].
func (l *Launcher) showProblem(part string, err error) {
	l.deck.SetProblem(part, err)
	time.AfterFunc(watchFor, func() { l.deck.SetProblem(part, nil) })
}

// poll waits until done reports true, for at most within.
func poll(ctx context.Context, within time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for !done() && ctx.Err() == nil {
		time.Sleep(pollEvery)
	}
}
