// Package tmux talks to the user's tmux servers with one-shot commands. It never
// attaches a client or pipes a pane, so watching leaves no trace on a server, but for shapes that are asked for.
package tmux

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// Kind is tmux as a [terminal.Kind].
type Kind struct{}

// Name implements [terminal.Kind].
func (Kind) Name() string { return "tmux" }

// Program returns the path of tmux.
func (Kind) Program() (string, error) { return tmuxcmd.LookPath("tmux") }

// Servers lists those with a socket in tmux's own folder, then those that the user names.
func (k Kind) Servers(search terminal.Search) ([]terminal.Server, error) {
	program, err := k.Program()
	if err != nil {
		return nil, err
	}
	var servers []terminal.Server
	for _, socket := range tmuxcmd.Sockets(socketDir(search.TmuxDir), isSocket, search.Sockets) {
		servers = append(servers, Server{Program: program, Socket: socket})
	}
	return servers, nil
}

// Server implements [terminal.Kind].
func (k Kind) Server(socket string) (terminal.Server, error) { return k.Multiplexer(socket) }

// Multiplexer returns the server at a socket.
func (k Kind) Multiplexer(socket string) (terminal.Multiplexer, error) {
	program, err := k.Program()
	if err != nil {
		return nil, err
	}
	return Server{Program: program, Socket: socket}, nil
}

// DefaultSocket is where a plain tmux command goes, whichever session it is for.
func (Kind) DefaultSocket(tmuxDir, _ string) string {
	return filepath.Join(socketDir(tmuxDir), "default")
}

func socketDir(tmuxDir string) string {
	return filepath.Join(tmuxDir, "tmux-"+strconv.Itoa(os.Getuid()))
}

func isSocket(entry os.DirEntry) bool { return entry.Type()&os.ModeSocket != 0 }

// Server is one tmux server. It is a [terminal.Multiplexer] and a [terminal.Sender].
type Server struct{ Program, Socket string }

// Address implements [terminal.Server].
func (s Server) Address() string { return s.Socket }

// Listening reports whether the server is there. Its socket outlives it.
func (s Server) Listening() bool { return tmuxcmd.Listening("unix", s.Socket) }

// run returns a command's output, which is partial if it failed.
func (s Server) run(ctx context.Context, args ...string) (string, error) {
	return s.runWithInput(ctx, nil, args...)
}

func (s Server) runWithInput(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	// Without -u, tmux mangles all that is not ASCII unless the locale says UTF-8.
	return tmuxcmd.Run(ctx, s.Socket, stdin, append([]string{s.Program, "-u", "-S", s.Socket}, args...))
}
