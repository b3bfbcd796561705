// Package tmuxcmd runs the command line that tmux and psmux share, and parses its output.
package tmuxcmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agentdeck/core/message"
	"agentdeck/providers/terminal"
)

// Deadline bounds each command, since a stopped server never answers.
const Deadline = 5 * time.Second

// LookPath returns the path of tmux, or of the program that stands in for it.
func LookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", message.New("tmux_missing", "tmux {cause}", terminal.ErrNotInstalled)
	}
	return path, nil
}

// Run runs a command for the server at socket, and returns its output, which is partial if it failed. stdin may be nil.
func Run(ctx context.Context, socket string, stdin io.Reader, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin = stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // the client hands its output to the server, which may hold it
	err := cmd.Run()
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = message.New("tmux_silent", "tmux at {socket} {cause}", socket, terminal.ErrSilent)
	case stderr.Len() > 0:
		err = message.New("tmux_refused", "tmux at {socket}: {detail}", socket, strings.TrimSpace(stderr.String()))
	default:
		err = message.New("tmux_failed", "tmux at {socket}: {cause}", socket, err)
	}
	return stdout.String(), err
}

// Runner runs one command on one server.
type Runner func(ctx context.Context, args ...string) (string, error)

// List runs a listing command and returns the given fields of each row.
func List(ctx context.Context, run Runner, command []string, fields ...string) ([][]string, error) {
	f := NewFormat(fields...)
	out, err := run(ctx, append(command, "-F", f.String())...)
	if err != nil {
		return nil, err
	}
	return f.Parse(out)
}

// Listening reports whether a server takes connections at an address.
func Listening(network, address string) bool {
	conn, err := net.DialTimeout(network, address, Deadline)
	if err != nil {
		return errors.Is(err, syscall.EAGAIN) // a stopped one has more callers than fit its queue
	}
	_ = conn.Close()
	return true
}

// Sockets lists the files in dir that isServer accepts, then the extra ones. Each exists, and is listed once.
func Sockets(dir string, isServer func(os.DirEntry) bool, extra []string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no servers
	var candidates []string
	for _, entry := range entries {
		if isServer(entry) {
			candidates = append(candidates, filepath.Join(dir, entry.Name()))
		}
	}
	var sockets []string
	listed := map[string]bool{}
	for _, path := range append(candidates, extra...) {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil && !listed[resolved] {
			listed[resolved] = true
			sockets = append(sockets, path)
		}
	}
	return sockets
}
