package viewer

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// paneHost is a multiplexer whose screens AgentDeck does not read, but whose panes it can select.
// Its server has no window above it, so Focus goes on from its client.
type paneHost interface {
	// serves reports whether a command line is that of its server.
	serves(args []string) bool
	// selectPane shows the pane of a process, and returns the client that shows it.
	selectPane(ctx context.Context, server proc.Process, pid int) (client proc.Process, err error)
}

// paneHosts is the one list. A new one is a file in this package, and a line here.
func paneHosts() []paneHost { return []paneHost{zellij{}, gnuScreen{}} }

// hostWithin bounds the work of selecting a pane.
const hostWithin = 10 * time.Second

// maxNesting ends the way out of a multiplexer that is attached inside itself.
const maxNesting = 4

// selectOutwards selects the pane in each [paneHost] around a process, and returns the terminal around them all.
func selectOutwards(ctx context.Context, s *session.Session, pid int, tty string) (*session.Terminal, error) {
	t := describedTerminal(pid, tty)
	for range maxNesting {
		server, host := hostOf(t)
		if host == nil {
			break
		}
		client, err := host.selectPane(ctx, server, t.PIDs[0])
		if err != nil {
			return nil, err
		}
		t = describedTerminal(client.PID, client.TTY)
	}
	t.Dir = s.Dir
	t.App = s.App
	t.Link = s.Link
	return t, nil
}

// hostOf returns the multiplexer that has made a terminal, or nil.
func hostOf(t *session.Terminal) (server proc.Process, host paneHost) {
	server, err := proc.Stat(t.Emulator)
	if err != nil || t.TTY == "" {
		return server, nil
	}
	args := proc.Args(server.PID)
	for _, host := range paneHosts() {
		if host.serves(args) {
			return server, host
		}
	}
	return server, nil
}

// clientsOfHost lists the programs of that name that are in front in a terminal.
func clientsOfHost(server proc.Process, name string) []proc.Process {
	return slices.DeleteFunc(proc.InForeground(), func(p proc.Process) bool {
		args := proc.Args(p.PID)
		return p.PID == server.PID || len(args) == 0 || filepath.Base(args[0]) != name
	})
}

// firstFitting returns the first client that passes the first of the tests that any passes.
func firstFitting(clients []proc.Process, tests ...func(proc.Process) bool) (proc.Process, error) {
	for _, fits := range tests {
		if i := slices.IndexFunc(clients, fits); i >= 0 {
			return clients[i], nil
		}
	}
	return proc.Process{}, message.New("client_unknown", "its pane is selected, but it is not known which terminal shows that")
}

func notAttached(command string) error {
	return message.New("multiplexer_detached", "no terminal shows it; attach one with: {command}", command)
}
