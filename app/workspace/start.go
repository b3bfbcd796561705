package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/self"
	"agentdeck/app/store"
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

// agentCommand is a command to run in the login shell.
type agentCommand struct {
	name, dir         string
	provider, profile string
	mode              session.Mode
	argv              []string
	env               map[string]string // an empty value unsets
}

// launchScript is a script that runs an agent's command, in a private folder where it also writes
// its pid and exit status. So none of a command's text is ever parsed by tmux or the login shell.
type launchScript struct {
	agentCommand
	folder string
}

// The files of a launchScript, and what the script writes in place of an exit status.
const (
	pidFile   = "pid"
	exitFile  = "exit"
	noFolder  = "folder"
	noProgram = "program"
)

func (t launchScript) path(name string) string { return filepath.Join(t.folder, name) }

// exitedPath, with the script's pid added, is the file that it leaves beside its folder, which may be gone by then.
func (t launchScript) exitedPath() string { return filepath.Join(filepath.Dir(t.folder), exitedPrefix) }

// read returns a file that the script writes, and whether it is written whole.
func (t launchScript) read(name string) (text string, whole bool) {
	data, _ := os.ReadFile(t.path(name)) // missing until then
	return strings.TrimSpace(string(data)), strings.HasSuffix(string(data), "\n")
}

// failure returns why the CLI is not running, if the script has said so.
func (t launchScript) failure() error {
	status, ended := t.read(exitFile)
	switch {
	case !ended:
		return nil
	case status == noFolder:
		return message.New("folder_not_entered", "cannot enter the folder {folder}", t.dir)
	case status == noProgram:
		return notInstalled(t.argv[0])
	default:
		return message.New(message.ExitedAtOnce, "{starter} exited at once, with status {status}; run it yourself to see more", t.name, status)
	}
}

// exitedByItself reports whether the CLI ran and has exited, other than by a signal as from Close.
func (t launchScript) exitedByItself() bool {
	status, ended := t.read(exitFile)
	code, err := strconv.Atoi(status)
	return ended && err == nil && code < 128
}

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
	l.updateRuns(func(old []store.Run) []store.Run { // if its agent is listed already, this gives that its profile
		l.windows = append(l.windows, openWindow{pid: pid, profile: command.profile, dir: command.dir, closeWindow: closeWindow})
		return slices.Clone(old)
	})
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

// remove deletes the files of a script that ran as pid, and whose agent failed to start.
func (t launchScript) remove(pid int) {
	_ = os.Remove(t.exitedPath() + strconv.Itoa(pid)) // there may be none
	_ = os.RemoveAll(t.folder)                        // what stays is removed at the next start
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
		err = message.New("login_shell_stuck", "your login shell never started {starter}; check whether its start-up files wait for input, exit or call exec", t.name)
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
func (l *Launcher) reportLateExit(ctx context.Context, t launchScript, pid int) {
	_, err := l.await(ctx, t, pid, watchFor)
	l.keepLastLines(ctx, t, pid) // for a fan, which waits longer than a launch
	status, _ := t.read(exitFile)
	_ = os.RemoveAll(t.folder)      // or else at the next start
	code, _ := strconv.Atoi(status) // it is 0 while the agent runs
	// From 128 up, a signal ended it, as Close does.
	if code > 0 && code < 128 {
		l.deck.SetProblem(t.folder, err)
		time.AfterFunc(watchFor, func() { l.deck.SetProblem(t.folder, nil) })
	}
}

// poll waits until done reports true, for at most within.
func poll(ctx context.Context, within time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for !done() && ctx.Err() == nil {
		time.Sleep(pollEvery)
	}
}
