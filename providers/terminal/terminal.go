// Package terminal is what AgentDeck asks of a program that holds the screens of agents.
//
// A new kind of terminal implements [Kind] and [Server] in a package below this one, with those of
// [Sender], [Redrawer], [Notifier], [Announcer] and [Multiplexer] that it can, and joins the [Kinds] that discovery is given.
package terminal

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

var (
	// ErrNotInstalled is wrapped by a [Kind] whose program is missing.
	ErrNotInstalled = message.New("not_installed", "is not installed, or not on PATH")
	// ErrSilent is wrapped by a call that met its deadline, as with a stopped server.
	ErrSilent = message.New("does_not_answer", "does not answer")
	// ErrChanged means that nothing was sent, because the pane is no longer as it was viewed.
	ErrChanged = message.New("screen_keeps_changing", "its screen keeps changing")
)

// Kind is one sort of terminal, such as tmux. Its methods are safe for concurrent use.
type Kind interface {
	// Name is what a [session.TerminalRef] calls it.
	Name() string
	// Servers lists those that may be there now. It is called whenever a terminal is made, so it must be cheap.
	Servers(Search) ([]Server, error)
	// Server returns the one with an address, which may have gone.
	Server(address string) (Server, error)
}

// Announcer is a [Kind] that says when its servers come and go.
type Announcer interface {
	// Announce calls changed after each such event, until ctx ends. changed never blocks.
	Announce(ctx context.Context, changed func())
}

// Search says where the user's settings have servers looked for.
type Search struct {
	// TmuxDir holds tmux's own folder of sockets, and Sockets are further ones.
	TmuxDir string
	Sockets []string
}

// Server is one program that holds panes. Its methods are safe for concurrent use, and each has a deadline of its own.
type Server interface {
	// Address tells it from the other servers of its kind.
	Address() string
	// Listening reports whether it is still there, even if it does not answer.
	Listening() bool
	// Panes lists its live panes.
	Panes(ctx context.Context) ([]Pane, error)
	// Capture reads panes, by their ids. A pane that has vanished is left out.
	Capture(ctx context.Context, panes ...string) (map[string]Capture, error)
	// View reads one pane with its attributes, so that keys may follow.
	View(ctx context.Context, pane string) (View, error)
	// Clients lists the terminals that show its panes, the last used first.
	Clients(ctx context.Context) ([]Client, error)
	// Select makes a pane the active one, and returns the client that now shows it, or nil if none is attached.
	Select(ctx context.Context, pane string) (*Client, error)
}

// Sender is a [Server] that can check a screen and type in one step. Nothing is typed into any other.
type Sender interface {
	// SendIfUnchanged sends input if the pane is still as viewed from the given row down, and otherwise
	// returns [ErrChanged]. After any other error, it may have been sent. Only package input may call it.
	SendIfUnchanged(ctx context.Context, v View, row int, in Input) error
}

// Redrawer is a [Server] whose picture of a screen can lose text to a resize.
type Redrawer interface {
	// RedrawIfCut has the program draw again if the view shows such a loss. It does that once for each resize.
	RedrawIfCut(ctx context.Context, v View)
}

// Input is one key by its name in tmux, such as "Enter" or "C-y", or else a text to paste in brackets.
type Input struct{ Key, Text string }

// Notifier is a [Server] that tells of output itself. The panes of any other are watched through their TTY, or polled.
type Notifier interface {
	// NotifyOutput calls wrote after a pane has written, until ctx ends. One call may stand for 20 ms of writes.
	NotifyOutput(ctx context.Context, wrote func(pane string))
}

// Pane is one live screen of a server.
type Pane struct {
	ID string
	// PID is its first process. Its agents are that process, or below it.
	PID int
	// TTY is the terminal that its programs read, where the system has a path for that.
	TTY string
	// ServerPID is the parent of PID, if the server has no other children than its panes. Otherwise it is 0.
	ServerPID int
	// Window is the name of its window, if the user chose it.
	Window string
	// Active is when it last wrote or a time after that, in Unix seconds. It is 0 if that is not known.
	Active int64
	// HasStatus is set if its captures have the [Status] that its program reports.
	HasStatus bool
}

// Client is a terminal that shows a pane.
type Client struct {
	// PID is the process in that terminal, and TTY the terminal's path.
	PID int
	TTY string
	// Pane is the one that it shows.
	Pane string
	// Controlled is set if its terminal draws each pane itself, as iTerm2 does under tmux -CC.
	Controlled bool
	// Focused means something only if ReportsFocus is set.
	Focused, ReportsFocus bool
	// LastInput is zero if it has never had any.
	LastInput time.Time
}

// Kinds are the kinds of terminal that one coordinator watches.
type Kinds []Kind

// Server returns the server that a session's reference names.
func (kinds Kinds) Server(ref session.TerminalRef) (Server, error) {
	for _, kind := range kinds {
		if kind.Name() == ref.Kind {
			return kind.Server(ref.Server)
		}
	}
	return nil, message.New("unknown_terminal_kind", "no terminal of the kind {kind:q} is watched here", ref.Kind)
}

// PaneGone is the failure of a call about a pane that has closed.
func PaneGone(pane string) error { return message.New("pane_gone", "pane {pane} is gone", pane) }
