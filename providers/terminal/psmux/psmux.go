// Package psmux talks to psmux, which stands in for tmux on Windows. Each of its sessions is a server of its own.
package psmux

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

const portSuffix = ".port"

// Kind is psmux as a [terminal.Kind].
type Kind struct{}

// Name implements [terminal.Kind].
func (Kind) Name() string { return "psmux" }

// Program returns the path of psmux. A tmux.exe may be Cygwin's, whose processes Windows does not know.
func (Kind) Program() (string, error) { return tmuxcmd.LookPath("psmux") }

// Servers lists those with a port file in psmux's own folder, then those that the user names.
func (k Kind) Servers(search terminal.Search) ([]terminal.Server, error) {
	program, err := k.Program()
	if err != nil {
		return nil, err
	}
	var servers []terminal.Server
	for _, portFile := range tmuxcmd.Sockets(dataDir(), isPortFile, search.Sockets) {
		servers = append(servers, newServer(program, portFile))
	}
	return servers, nil
}

// Server implements [terminal.Kind].
func (k Kind) Server(portFile string) (terminal.Server, error) { return k.Multiplexer(portFile) }

// Multiplexer returns the server that has a port file.
func (k Kind) Multiplexer(portFile string) (terminal.Multiplexer, error) {
	program, err := k.Program()
	if err != nil {
		return nil, err
	}
	return newServer(program, portFile), nil
}

// DefaultSocket is the port file of a session in no namespace.
func (Kind) DefaultSocket(_, session string) string {
	return filepath.Join(dataDir(), session+portSuffix)
}

// server is one session. It is known by a file that holds its TCP port, and numbers its panes from %1,
// so every target names the session. It is no [terminal.Sender]: psmux runs a test and a key as two
// requests, and some of its versions take any test for true.
type server struct {
	program, portFile  string
	namespace, session string
}

func newServer(program, portFile string) server {
	s := server{program: program, portFile: portFile, session: strings.TrimSuffix(filepath.Base(portFile), portSuffix)}
	if namespace, session, ok := strings.Cut(s.session, "__"); ok && namespace != "" {
		s.namespace = namespace
		s.session = session
	}
	return s
}

func (s server) Address() string { return s.portFile }

func (s server) Listening() bool {
	return tmuxcmd.Listening("tcp4", "127.0.0.1:"+strconv.Itoa(s.port()))
}

func (s server) run(ctx context.Context, args ...string) (string, error) {
	out, err := tmuxcmd.Run(ctx, s.portFile, nil, slices.Concat([]string{s.program}, s.options(), args))
	if err != nil {
		return out, err
	}
	return out, s.failure(args[0], out)
}

func dataDir() string {
	home, _ := os.UserHomeDir() // AgentDeck does not start without one
	return cmp.Or(os.Getenv("PSMUX_DATA_DIR"), filepath.Join(home, ".psmux"))
}

// isPortFile leaves out the spare servers that psmux keeps warm.
func isPortFile(entry os.DirEntry) bool {
	return strings.HasSuffix(entry.Name(), portSuffix) && !strings.Contains(entry.Name(), "__warm__")
}

// port returns 0 if the session is gone.
func (s server) port() int {
	text, _ := tail.ReadFile(s.portFile)
	port, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return port
}

func (s server) options() []string {
	if s.namespace == "" {
		return nil
	}
	return []string{"-L", s.namespace}
}

func (s server) target(part string) string { return s.session + ":" + part }

// failure returns the error that psmux printed as its whole output, with exit code 0.
func (s server) failure(command, out string) error {
	cause, ok := strings.CutPrefix(strings.TrimSpace(out), "ERROR:")
	if !ok || strings.Contains(cause, "\n") {
		return nil
	}
	if command == "capture-pane" {
		cause = "cannot read a pane" // it may be a screen after all, which no error must quote
	}
	return message.New("psmux_failed", "psmux at {socket}: {detail}", s.portFile, strings.TrimSpace(cause))
}
