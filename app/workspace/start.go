package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/store"
	"agentdeck/core/session"
	"agentdeck/providers"
	"agentdeck/ui/emulator"
)

const (
	// shellWithin is how long the login shell may take to get to the CLI.
	shellWithin = 12 * time.Second
	// answerWithin is how long the result waits for the CLI to show a state. An exit
	// until watchFor is still reported, as a problem that lasts as long.
	answerWithin = 4 * time.Second
	watchFor     = 30 * time.Second
	pollEvery    = 50 * time.Millisecond

	ticketPrefix = "start-"
)

// order is a command to run in the login shell.
type order struct {
	name, dir         string
	provider, profile string
	mode              session.Mode
	argv              []string
	env               map[string]string // an empty value unsets
}

// ticket is a private folder with the script that carries out an order, and the files in
// which that reports. So none of an order's text is ever parsed by tmux or the login shell.
type ticket struct {
	order
	folder string
}

// The files of a ticket, and what the script writes in place of an exit status.
const (
	pidFile   = "pid"
	exitFile  = "exit"
	noFolder  = "folder"
	noProgram = "program"
)

func (t ticket) path(name string) string { return filepath.Join(t.folder, name) }

// exitedPath, with the script's pid added, is the file that it leaves beside the ticket, which may be gone by then.
func (t ticket) exitedPath() string { return filepath.Join(filepath.Dir(t.folder), exitedPrefix) }

// read returns a report, once it is whole.
func (t ticket) read(name string) (text string, whole bool) {
	data, _ := os.ReadFile(t.path(name)) // missing until then
	return strings.TrimSpace(string(data)), strings.HasSuffix(string(data), "\n")
}

// failure returns why the CLI is not running, if the script has said so.
func (t ticket) failure() error {
	switch status, ended := t.read(exitFile); {
	case !ended:
		return nil
	case status == noFolder:
		return fmt.Errorf("cannot enter the folder %s", t.dir)
	case status == noProgram:
		return notInstalled(t.argv[0])
	default:
		return fmt.Errorf("%s exited at once, with status %s; run it yourself to see why", t.name, status)
	}
}

// start runs an order in a new window, and waits to see how it goes.
func (l *Launcher) start(ctx context.Context, o order) (r session.Result, err error) {
	t := ticket{order: o}
	if err = os.MkdirAll(l.Paths.Launch(), 0o700); err != nil {
		return r, err
	}
	if t.folder, err = os.MkdirTemp(l.Paths.Launch(), ticketPrefix); err != nil {
		return r, err
	}
	pid, closeWindow, err := t.open(ctx)
	var s *session.Session
	if err == nil {
		l.record(func(old []store.Visit) []store.Visit { // its agent may be listed already
			l.started = append(l.started, started{pid: pid, profile: o.profile, dir: o.dir, closeWindow: closeWindow})
			return slices.Clone(old)
		})
		s, err = l.await(ctx, t, pid, answerWithin)
	}
	if err != nil {
		closeWindow()
		_ = os.Remove(t.exitedPath() + strconv.Itoa(pid)) // there may be none
		_ = os.RemoveAll(t.folder)                        // or else at the next start
		return r, err
	}
	l.nameWindows(ctx, l.Deck.Status().Live())
	l.watching.Go(func() { l.watch(context.WithoutCancel(ctx), t, pid) }) // whoever asked will have gone
	if s == nil {
		return session.Result{Message: "Started " + t.name}, nil
	}
	return session.Result{Session: s.ID, Message: "Started"}, nil
}

// open opens the window, and returns the script's process once the login shell has got to it.
// The window can be closed even after ctx has ended.
func (t ticket) open(ctx context.Context) (pid int, closeWindow func(), err error) {
	closeWindow = func() {}
	argv, err := t.writeScript()
	if err != nil {
		return 0, closeWindow, err
	}
	shell := 0 // not known in an emulator
	if w, noTmux := providers.FindWorkspace(config.TmuxDir()); noTmux != nil {
		if err := emulator.Open(argv...); err != nil {
			return 0, closeWindow, fmt.Errorf("tmux is not installed, and %w", err)
		}
	} else if shell, closeWindow, err = w.Open(context.WithoutCancel(ctx), providers.Window{Name: t.provider, Dir: t.dir, Argv: argv}); err != nil {
		return 0, func() {}, err
	}
	poll(ctx, shellWithin, func() bool {
		gone := shell != 0 && !providers.Runs(shell)
		if text, whole := t.read(pidFile); whole {
			pid, _ = strconv.Atoi(text)
		}
		return gone || pid != 0
	})
	if pid == 0 {
		err = errors.New("your login shell never started " + t.name + "; do its start-up files wait, exit or exec?")
	}
	return pid, closeWindow, err
}

// await waits until the agent below pid shows a state, and returns its session if it is listed by then.
func (l *Launcher) await(ctx context.Context, t ticket, pid int, within time.Duration) (s *session.Session, err error) {
	poll(ctx, within, func() bool {
		runs := providers.Runs(pid)
		if err = t.failure(); err == nil && !runs {
			err = fmt.Errorf("the window of %s was closed as it started", t.name)
		}
		s = agentBelow(pid, l.Deck.Status().Live())
		return err != nil || l.stopped.Load() || s != nil && s.State != session.Unknown
	})
	return s, err
}

// watch reports an agent that is slow to start, and then fails.
func (l *Launcher) watch(ctx context.Context, t ticket, pid int) {
	_, err := l.await(ctx, t, pid, watchFor)
	status, _ := t.read(exitFile)
	_ = os.RemoveAll(t.folder) // or else at the next start
	// From 128 up, a signal ended it, as Close does.
	if code, _ := strconv.Atoi(status); code > 0 && code < 128 {
		l.Deck.SetProblem(t.folder, err)
		time.AfterFunc(watchFor, func() { l.Deck.SetProblem(t.folder, nil) })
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
