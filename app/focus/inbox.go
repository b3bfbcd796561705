package focus

import (
	"context"
	"os"
	"slices"
	"sync"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/providers/viewer"
	"agentdeck/ui/emulator"
)

// inboxes are those that are open in a terminal, oldest first.
type inboxes struct {
	mu   sync.Mutex
	open []*inbox
}

type inbox struct {
	terminal *session.Session
	show     chan string // takes one session's id without blocking
}

func (all *inboxes) add(i *inbox) (remove func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open = append(all.open, i)
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.open = slices.DeleteFunc(all.open, func(other *inbox) bool { return other == i })
	}
}

func (all *inboxes) list() []*inbox {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.open)
}

// AwaitQuestion is called for the inbox that runs as pid. It returns the id of a session once a Focus has brought the inbox forward for it.
func (f *Focuser) AwaitQuestion(ctx context.Context, pid int) (string, error) {
	terminal, err := viewer.TerminalOf(pid)
	if err != nil {
		return "", err
	}
	i := &inbox{terminal: terminal, show: make(chan string, 1)}
	remove := f.inboxes.add(i)
	defer remove()
	select {
	case id := <-i.show:
		return id, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// focusQuestion goes to where the session's question can be answered: an inbox
// that is open, the app's window, or else a new inbox, beside the session's pane or in a new terminal.
func (f *Focuser) focusQuestion(ctx context.Context, s *session.Session, in session.Intent) (session.Result, error) {
	for _, i := range slices.Backward(f.inboxes.list()) {
		result, err := f.focusTerminal(ctx, i.terminal, in)
		if err != nil {
			continue
		}
		select {
		case i.show <- s.ID:
		default: // another Focus has just come first
		}
		return result, nil
	}
	if result, shown := f.ShowInWindow(s, in.Afar); shown {
		return result, nil
	}
	result, err := f.openInbox(ctx, s, in)
	if err != nil {
		return result, message.New("inbox_not_opened", "answer {session} in agentdeck inbox, which cannot be opened: {cause}", s.ID, err)
	}
	return result, nil
}

func (f *Focuser) openInbox(ctx context.Context, s *session.Session, in session.Intent) (session.Result, error) {
	program, err := os.Executable()
	if err != nil {
		return session.Result{}, err
	}
	command := []string{program, "inbox", s.ID}
	switch {
	case s.Pane != "":
		opened, err := multiplexer.OpenBeside(ctx, s, terminal.Window{Name: "inbox", Dir: s.Dir, Argv: command})
		if err != nil {
			return session.Result{}, err
		}
		return f.focusTerminal(ctx, opened, in)
	case in.Afar:
		return session.Result{}, emulator.ErrNoDesktop
	}
	err = emulator.Open(command...)
	return session.Result{Message: message.New("inbox_opened", "Inbox opened"), Reached: session.ReachedWindow}, err
}
