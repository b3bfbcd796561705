package providertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

// Puppet is a process in a terminal that has a CLI's name and does as the test
// says. It ends when the test does.
type Puppet struct {
	Terminal
	conn    net.Conn
	answers *json.Decoder
}

// puppetRequest is what a puppet is told. The answer says how things then stand.
type puppetRequest struct {
	Print      string
	Hold       *[]string
	Run, Input string
}

type answer struct {
	Typed string
	Port  int
	Error string
}

// Puppet starts a puppet whose command line is argv.
func (r *Rig) Puppet(o Options, argv ...string) *Puppet {
	r.T.Helper()
	self, err := os.Executable()
	r.Must(err)
	dir := r.path(fmt.Sprint("puppet", r.serial.Add(1)))
	program, socket := filepath.Join(dir, argv[0]), filepath.Join(dir, "socket")
	r.Must(errors.Join(os.Mkdir(dir, 0o700), os.Symlink(self, program)))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	r.Must(err)
	defer listener.Close()
	p := &Puppet{Terminal: r.launch(o, []string{puppetEnv + "=" + socket}, append([]string{program}, argv[1:]...))}
	r.Must(listener.SetDeadline(time.Now().Add(testwait.Timeout)))
	p.conn, err = listener.Accept()
	if err != nil {
		r.T.Fatalf("the puppet did not call: %v; TestMain must call providertest.Main", err)
	}
	r.T.Cleanup(func() { p.conn.Close() })
	p.answers = json.NewDecoder(p.conn)
	return p
}

func (p *Puppet) do(req puppetRequest) (a answer) {
	p.rig.T.Helper()
	p.rig.Must(json.NewEncoder(p.conn).Encode(req))
	p.rig.Must(p.answers.Decode(&a))
	if a.Error != "" {
		p.rig.T.Fatal("puppet: " + a.Error)
	}
	return a
}

// Print writes to the terminal, escape sequences and all.
func (p *Puppet) Print(text string) { p.do(puppetRequest{Print: text}) }

// Show replaces the title and the screen. Lines that are too long are cut.
func (p *Puppet) Show(title, screen string) {
	p.Print("\x1b]2;" + title + "\a\x1b[?7l\x1b[m\x1b[H\x1b[J" + strings.ReplaceAll(screen, "\n", "\r\n"))
}

// Hold makes the puppet keep exactly these files open.
func (p *Puppet) Hold(paths ...string) { p.do(puppetRequest{Hold: new(append([]string{}, paths...))}) }

// Run has the puppet run a shell command with some input, as a CLI runs a hook. It must succeed.
func (p *Puppet) Run(command, input string) { p.do(puppetRequest{Run: command, Input: input}) }

// Typed returns every byte that the puppet has read from its terminal.
func (p *Puppet) Typed() string { return p.do(puppetRequest{}).Typed }

// Port is the loopback port that the puppet listens on.
func (p *Puppet) Port() int { return p.do(puppetRequest{}).Port }

// Start is the process's start time in the system's own unit, as CLIs write it in their files.
func (t Terminal) Start() int64 {
	t.rig.T.Helper()
	process, err := proc.Stat(t.PID)
	t.rig.Must(err)
	return process.Start
}

// obey is the puppet's own side.
func obey(socket string) error {
	if _, err := term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	var typed keyLog
	go io.Copy(&typed, os.Stdin) //nolint:errcheck // it ends with the terminal
	var held []*os.File
	requests := json.NewDecoder(conn)
	for {
		var req puppetRequest
		if err := requests.Decode(&req); err != nil {
			return nil // the test is over
		}
		a := answer{Typed: typed.String(), Port: listener.Addr().(*net.TCPAddr).Port}
		if req.Hold != nil {
			held, err = reopen(held, *req.Hold)
			if err != nil {
				a.Error = err.Error()
			}
		}
		if req.Run != "" {
			a.Error = runHook(req)
		}
		if req.Print != "" {
			fmt.Print(req.Print)
		}
		if err := json.NewEncoder(conn).Encode(a); err != nil {
			return err
		}
	}
}

func runHook(req puppetRequest) (failure string) {
	cmd := exec.Command("/bin/sh", "-c", req.Run)
	cmd.Stdin = strings.NewReader(req.Input)
	cmd.Env = append(os.Environ(), puppetEnv+"=")
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		return fmt.Sprintf("%s: %v: %s", req.Run, err, out)
	}
	return ""
}

// reopen closes the old files last, so that one which stays is never seen closed.
func reopen(old []*os.File, paths []string) (files []*os.File, err error) {
	for _, path := range paths {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return old, err
		}
		files = append(files, file)
	}
	for _, file := range old {
		file.Close()
	}
	return files, nil
}

type keyLog struct {
	mu   sync.Mutex
	keys []byte
}

func (l *keyLog) Write(keys []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = append(l.keys, keys...)
	return len(keys), nil
}

func (l *keyLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.keys)
}
