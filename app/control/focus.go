package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/viewer"
	"agentdeck/ui/emulator"
	"agentdeck/ui/raise"
)

const (
	// attachWithin is how long a terminal that Focus opened has to attach.
	attachWithin = 10 * time.Second
	// commandWithin is how long focus.command may run.
	commandWithin = 5 * time.Second
)

// SetFocusCommand sets the program and arguments that Focus tries first to raise a window.
func (r *Router) SetFocusCommand(words []string) { r.focusCommand.Store(&words) }

// focus opens and raises no window for a person who is afar.
func (r *Router) focus(ctx context.Context, s *session.Session, afar bool) (session.Result, error) {
	terminal, err := viewer.Select(ctx, multiplexer.Kinds(), s)
	if err != nil && s.Ended { // no failure, so that it counts as seen
		return session.Result{Message: "It has ended; its terminal is gone"}, nil
	}
	if err != nil {
		return session.Result{}, err
	}
	result, viewers := onlyPane(""), viewer.List(ctx, s)
	if !afar {
		result, err = r.show(ctx, s, terminal)
	}
	if err != nil && viewers.OverSSH() { // the machine at the other end may yet raise it
		result, err = session.Result{Message: "Its terminal is on another machine"}, nil
	}
	result.Viewers = viewers
	return result, err
}

func (r *Router) show(ctx context.Context, s *session.Session, terminal *session.Terminal) (session.Result, error) {
	if terminal == nil {
		return r.attach(ctx, s), nil
	}
	err := r.Raise(ctx, s, *terminal)
	switch {
	case err == nil:
		return session.Result{Message: "Focused", Reached: session.ReachedWindow}, nil
	case s.Pane == "":
		return session.Result{}, fmt.Errorf("cannot raise the terminal of %s: %w", s.ID, err)
	case errors.Is(err, raise.ErrNoWindow):
		return onlyPane(""), nil
	}
	return onlyPane("; " + err.Error()), nil
}

func onlyPane(why string) session.Result {
	const limit = 200
	return session.Result{Message: session.Printable("Pane selected"+why, limit), Reached: session.ReachedPane}
}

// attach opens a terminal on the session's pane.
func (r *Router) attach(ctx context.Context, s *session.Session) session.Result {
	command, err := multiplexer.AttachCommand(s)
	if err == nil {
		err = emulator.Open(command...)
	}
	if errors.Is(err, emulator.ErrNoDesktop) {
		return onlyPane("; tmux is not attached")
	} else if err != nil {
		return onlyPane("; " + err.Error())
	}
	for began := time.Now(); time.Since(began) < attachWithin && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if terminal, _ := viewer.Select(ctx, multiplexer.Kinds(), s); terminal != nil { // an error is no terminal
			_ = r.Raise(ctx, s, *terminal) // a new window is in front unless the desktop objects
			return session.Result{Message: "Terminal opened", Reached: session.ReachedWindow}
		}
	}
	return onlyPane("; the terminal that was opened did not attach")
}

// Raise tries the person's command, and then the desktops that are known.
func (r *Router) Raise(ctx context.Context, s *session.Session, t session.Terminal) error {
	words := r.focusCommand.Load()
	if words == nil || len(*words) == 0 {
		return raise.Window(ctx, t)
	}
	err := runFocusCommand(ctx, *words, s, t)
	if err != nil && raise.Window(ctx, t) != nil {
		return fmt.Errorf("focus.command: %w", err)
	}
	return nil
}

// runFocusCommand passes all data in the environment, where none of it can become script.
func runFocusCommand(ctx context.Context, words []string, s *session.Session, t session.Terminal) error {
	ctx, cancel := context.WithTimeout(ctx, commandWithin)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = append(os.Environ(),
		"AGENTDECK_SESSION="+s.ID, "AGENTDECK_TITLE="+s.Title, "AGENTDECK_DIR="+s.Dir,
		"AGENTDECK_PANE="+s.Pane, "AGENTDECK_TMUX_SOCKET="+s.TmuxSocket, "AGENTDECK_TTY="+t.TTY,
		"AGENTDECK_TERMINAL_PID="+strconv.Itoa(t.Emulator), "AGENTDECK_PIDS="+strings.Trim(fmt.Sprint(t.PIDs), "[]"))
	for _, name := range session.TerminalEnv() {
		if value, ok := t.Env[name]; ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd.Run()
}
