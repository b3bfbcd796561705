// Package focus takes the person to a session: its pane, its window, or the inbox that has its question.
package focus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/providers/viewer"
	"agentdeck/ui/emulator"
	"agentdeck/ui/raise"
)

const (
	// attachTimeout is how long a terminal that Focus opened has to attach.
	attachTimeout = 10 * time.Second
	// commandTimeout is how long focus.command may run.
	commandTimeout = 5 * time.Second
)

// Focuser carries out Focus for this machine's sessions. It is safe for concurrent use.
type Focuser struct {
	terminals terminal.Kinds
	command   func() []string
	inboxes   inboxes
	// window takes a session's id while an app waits for one.
	window chan string
}

// New returns a focuser. command gives the program and arguments that are tried first to raise a window, if any.
func New(terminals terminal.Kinds, command func() []string) *Focuser {
	return &Focuser{terminals: terminals, command: command, window: make(chan string)}
}

// Focus goes to a session. It opens and raises no window for a person who is afar, at another machine.
func (f *Focuser) Focus(ctx context.Context, s *session.Session, in session.Intent) (session.Result, error) {
	if s.Asks {
		return f.focusQuestion(ctx, s, in)
	}
	if err := s.Check(session.OpFocus); err != nil {
		return session.Result{}, err
	}
	return f.focusTerminal(ctx, s, in)
}

func (f *Focuser) focusTerminal(ctx context.Context, s *session.Session, in session.Intent) (session.Result, error) {
	shown, err := viewer.Select(ctx, f.terminals, s)
	if err != nil && s.Ended { // no failure, so that it counts as seen
		return session.Result{Message: message.New("terminal_gone", "It has ended; its terminal is gone")}, nil
	}
	if err != nil {
		return session.Result{}, err
	}
	if shown != nil {
		shown.ActivationToken = in.ActivationToken
	}
	viewers := viewer.List(ctx, s)
	result := onlyPane()
	if !in.Afar {
		result, err = f.show(ctx, s, shown)
	}
	if err != nil && viewers.OverSSH() { // the machine at the other end may yet raise it
		return session.Result{Message: message.New("terminal_elsewhere", "Its terminal is on another machine"), Viewers: viewers}, nil
	}
	result.Viewers = viewers
	// Over ssh the pane is all that there is to show, and an agent that has ended waits for nobody.
	result.Unseen = result.Unseen && !viewers.OverSSH() && !s.Ended
	return result, err
}

func (f *Focuser) show(ctx context.Context, s *session.Session, shown *session.Terminal) (session.Result, error) {
	if shown == nil {
		return f.attach(ctx, s), nil
	}
	result, err := f.Raise(ctx, s, *shown)
	switch {
	case err == nil:
		return result, nil
	case s.Pane == "":
		return session.Result{}, message.New(message.TerminalNotRaised, "cannot raise the terminal of {session}: {cause}", s.ID, err)
	case !shown.OnDesktop() && message.Of(err).Code != message.FocusCommandFailed: // the pane is all that there is to select
		return onlyPane(), nil
	}
	return unseenPane(err), nil
}

// maxMessage bounds a result, which may quote another program.
const maxMessage = 200

// onlyPane is the result of a Focus that had no window to raise.
func onlyPane() session.Result {
	return session.Result{Message: message.New("pane_selected", "Pane selected"), Reached: session.ReachedPane}
}

// unseenPane is the result of a Focus that failed to bring the pane into view.
func unseenPane(cause error) session.Result {
	said := message.New("pane_selected_only", "Pane selected; {cause}", cause)
	return session.Result{Message: session.PrintableMessage(said, maxMessage), Reached: session.ReachedPane, Unseen: true}
}

// attach opens a terminal on the session's pane.
func (f *Focuser) attach(ctx context.Context, s *session.Session) session.Result {
	command, err := multiplexer.AttachCommand(s)
	if err == nil {
		err = emulator.Open(command...)
	}
	if errors.Is(err, emulator.ErrNoDesktop) {
		return unseenPane(message.New("tmux_not_attached", "tmux is not attached"))
	}
	if err != nil {
		return unseenPane(err)
	}
	deadline := time.Now().Add(attachTimeout)
	for time.Now().Before(deadline) {
		shown, _ := viewer.Select(ctx, f.terminals, s) // an error is no terminal
		if shown != nil {
			_, _ = f.Raise(ctx, s, *shown) // a new window is in front unless the desktop objects
			return session.Result{Message: message.New("terminal_opened", "Terminal opened"), Reached: session.ReachedWindow}
		}
		if err := wake.Sleep(ctx, 100*time.Millisecond); err != nil {
			break
		}
	}
	return unseenPane(message.New("terminal_not_attached", "the terminal that was opened did not attach"))
}

// Raise selects the tab, and raises its window by the person's command or else as the desktop allows. It says "Focused" only of the right tab.
func (f *Focuser) Raise(ctx context.Context, s *session.Session, t session.Terminal) (session.Result, error) {
	var commandErr error
	outcome := raise.Focus(ctx, t, func() bool {
		words := f.command()
		if len(words) == 0 {
			return false
		}
		commandErr = runFocusCommand(ctx, words, s, t)
		return commandErr == nil
	})
	switch {
	case outcome.Window == nil && outcome.Tab == nil:
		return session.Result{Message: message.New("focused", "Focused"), Reached: session.ReachedWindow}, nil
	case outcome.Window == nil:
		said := message.New("window_raised_only", "Window raised; {cause}", outcome.Tab)
		return session.Result{Message: session.PrintableMessage(said, maxMessage), Reached: session.ReachedWindow}, nil
	case outcome.TabSelected:
		said := message.New("tab_selected_only", "Tab selected; {cause}", outcome.Window)
		return session.Result{Message: session.PrintableMessage(said, maxMessage), Reached: session.ReachedPane, Unseen: true}, nil
	case commandErr != nil:
		return session.Result{}, message.New(message.FocusCommandFailed, "focus.command: {cause}", commandErr)
	}
	return session.Result{}, outcome.Window
}

// runFocusCommand passes all data in the environment, where none of it can become script.
func runFocusCommand(ctx context.Context, words []string, s *session.Session, t session.Terminal) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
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
