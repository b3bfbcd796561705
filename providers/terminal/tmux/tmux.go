// Package tmux talks to the user's tmux servers with one-shot commands. It never
// attaches a client or pipes a pane, so watching leaves no trace on a server.
// On Windows the servers are psmux's.
package tmux

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// deadline bounds each command, since a stopped server never answers.
const deadline = 5 * time.Second

var errMissing = errors.New("tmux is not installed, or not on PATH")

// ErrSilent is the failure of a command that met its deadline.
var ErrSilent = errors.New("does not answer")

// Program returns the path of tmux.
func Program() (string, error) {
	name := "tmux"
	if runtime.GOOS == "windows" {
		name = "psmux" // a tmux.exe may be Cygwin's, whose processes Windows does not know
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", errMissing
	}
	return path, nil
}

func socketDir(tmpdir string) string { return filepath.Join(tmpdir, "tmux-"+strconv.Itoa(os.Getuid())) }

// Sockets lists the sockets in tmux's own folder under tmpdir, then the extra ones, each once.
func Sockets(tmpdir string, extra []string) []string {
	if runtime.GOOS == "windows" {
		return servers(psmuxDir(), isPortFile, extra)
	}
	return servers(socketDir(tmpdir), isSocket, extra)
}

func isSocket(entry os.DirEntry) bool { return entry.Type()&os.ModeSocket != 0 }

func servers(dir string, serves func(os.DirEntry) bool, extra []string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no servers
	var sockets, known []string
	add := func(path string) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(known, resolved) {
			sockets, known = append(sockets, path), append(known, resolved)
		}
	}
	for _, entry := range entries {
		if serves(entry) {
			add(filepath.Join(dir, entry.Name()))
		}
	}
	for _, path := range extra {
		add(path)
	}
	return sockets
}

// Server is one tmux server.
type Server struct{ Program, Socket string }

// Listening reports whether the server is there. Its socket outlives it.
func (s Server) Listening() bool {
	network, address := "unix", s.Socket
	if p, ok := s.psmux(); ok {
		network, address = "tcp4", "127.0.0.1:"+strconv.Itoa(p.port())
	}
	conn, err := net.DialTimeout(network, address, deadline)
	if err == nil {
		conn.Close()
	}
	return err == nil || errors.Is(err, syscall.EAGAIN) // a stopped one has more callers than fit its queue
}

// run returns a command's output, which is partial if it failed.
func (s Server) run(ctx context.Context, args ...string) (string, error) {
	return s.feed(ctx, nil, args...)
}

// feed is run, with input.
func (s Server) feed(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	// Without -u, tmux mangles all that is not ASCII unless the locale says UTF-8.
	options := []string{"-u", "-S", s.Socket}
	p, isPsmux := s.psmux()
	if isPsmux {
		options = p.options()
	}
	cmd := exec.CommandContext(ctx, s.Program, append(options, args...)...)
	var out, complaint bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &out, &complaint
	cmd.WaitDelay = time.Second // the client hands its output to the server, which may hold it
	err := cmd.Run()
	switch {
	case err == nil && isPsmux:
		err = p.failure(args[0], out.String())
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("tmux at %s %w", s.Socket, ErrSilent)
	case complaint.Len() > 0:
		err = fmt.Errorf("tmux at %s: %s", s.Socket, strings.TrimSpace(complaint.String()))
	default:
		err = fmt.Errorf("tmux at %s: %w", s.Socket, err)
	}
	return out.String(), err
}

// format asks tmux for rows of fields. Names and screens may hold any text, so
// they are set apart by a mark that nobody can guess.
type format struct {
	mark   string
	fields []string
}

func newFormat(fields ...string) format { return format{rand.Text()[:12], fields} }

func (f format) String() string {
	return f.mark + "R" + strings.Join(f.fields, f.mark+"F") + f.mark + "F"
}

// parse splits output into rows. After its fields, each has what tmux printed next.
func (f format) parse(out string) ([][]string, error) {
	var rows [][]string
	texts := strings.Split(out, f.mark+"R")
	if len(texts) == 1 && strings.TrimSpace(out) != "" {
		return nil, errors.New("tmux printed no row in the format that it was given")
	}
	for _, text := range texts[1:] {
		row := strings.Split(text, f.mark+"F")
		if len(row) != len(f.fields)+1 {
			return nil, fmt.Errorf("tmux printed a row of %d fields, not %d", len(row)-1, len(f.fields))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// list runs a listing command and returns the given fields of each row.
func (s Server) list(ctx context.Context, command []string, fields ...string) ([][]string, error) {
	f := newFormat(fields...)
	out, err := s.run(ctx, append(command, "-F", f.String())...)
	if err != nil {
		return nil, err
	}
	return f.parse(out)
}
