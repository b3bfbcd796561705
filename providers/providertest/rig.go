// Package providertest runs agents for tests, away from the machine's own home,
// tmux and processes: real CLIs against a mock model, and stand-ins that need
// no CLI. A package that uses it calls [Main] or [MainIsolated] from TestMain.
package providertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest/mockmodel"
)

// Rig is a throwaway home with its own tmux server and mock model.
type Rig struct {
	// T is the test that failures go to.
	T testing.TB
	// Program is the AgentDeck under test, if there is one.
	Program string
	// Root holds everything, and is removed when the test ends.
	Root string
	Home string
	// Dir is the folder that agents work in unless told otherwise.
	Dir string
	// Env is the whole environment of what the rig starts.
	Env []string
	// Socket is the tmux server's, where AgentDeck looks by default.
	Socket string
	Model  *mockmodel.Server
	// Display shows each new pane whose options name none. If it is not set either, the pane is detached.
	Display Display

	tmux      string
	startTmux func()
	serial    atomic.Int32
}

// New makes a rig, which ends all that it started when the test ends.
func New(t testing.TB) *Rig {
	t.Helper()
	tmux, err := findTmux()
	if err != nil {
		t.Skip("tmux is not installed")
	}
	root, err := os.MkdirTemp("/tmp", "rig") //nolint:usetesting // t.TempDir is too long for a socket's path
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	r := &Rig{T: t, tmux: tmux, Root: root}
	r.Must(err)
	r.Home = r.path("home")
	r.Dir = r.path("home", "shop")
	r.Socket = r.path("run", fmt.Sprint("tmux-", os.Getuid()), "default")
	endServers := r.guardServers()
	t.Cleanup(func() {
		endServers()
		endStrays(r.Home)
		// A server that was told to end, such as Zellij's, may still be writing.
		if !testwait.Eventually(func() bool { return os.RemoveAll(root) == nil }) {
			t.Error(os.RemoveAll(root))
		}
	})
	for _, dir := range []string{r.Dir, r.path("bin"), r.path("tmp"), filepath.Dir(r.Socket)} {
		r.Must(os.MkdirAll(dir, 0o700))
	}
	r.Must(os.Symlink(tmux, r.path("bin", "tmux")))
	path := r.path("bin")
	if isolated() {
		path += ":" + filepath.Join(Tools(), "bin")
	}
	r.Env = []string{
		"HOME=" + r.Home, "PATH=" + path + ":/usr/bin:/bin", "SHELL=/bin/sh", "LANG=C.UTF-8", "TERM=xterm-256color",
		"TMPDIR=" + r.path("tmp"), "TMUX_TMPDIR=" + r.path("run"), "XDG_RUNTIME_DIR=" + r.path("run"),
		"AGENTDECK_USB=off", "TERMINAL=" + r.path("bin", "no-terminal"),
	}
	if runtime.GOOS == "darwin" { // where only this says that there is no desktop to show anything on
		r.Env = append(r.Env, "SSH_CONNECTION=127.0.0.1 1 127.0.0.1 22")
	}
	if !isolated() { // the machine's processes may be someone's real agents
		r.Env = append(r.Env, "AGENTDECK_SEARCH=off", fmt.Sprint(proc.TestRootVariable, "=", os.Getpid()))
	}
	r.Model = mockmodel.Start(t)
	r.startTmux = sync.OnceFunc(r.serveTmux)
	return r
}

// guardServers returns a function that ends each tmux server in the rig's folder, whoever started it.
// A process of its own does that once its input ends, and so also if the test panics, times out or is killed.
func (r *Rig) guardServers() (end func()) {
	const script = `trap '' HUP INT QUIT TERM; read -r _; for socket in "$1"/*; do "$0" -N -S "$socket" kill-server; done`
	guard := exec.Command("/bin/sh", "-c", script, r.tmux, filepath.Dir(r.Socket))
	guard.Env = []string{}
	input, err := guard.StdinPipe()
	r.Must(err)
	r.Must(guard.Start())
	return func() {
		input.Close()
		_ = guard.Wait() // it fails where there was no server
	}
}

func (r *Rig) path(parts ...string) string { return filepath.Join(r.Root, filepath.Join(parts...)) }

// Must fails the test on an error.
func (r *Rig) Must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Command returns a command with the rig's environment and folder.
func (r *Rig) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = r.Env
	cmd.Dir = r.Dir
	return cmd
}

// Background starts cmd. It is killed when the rig ends, or by stop, which waits for it.
func (r *Rig) Background(cmd *exec.Cmd) (stop func()) {
	r.T.Helper()
	r.Must(cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()         // it reports the kill
	})
	r.T.Cleanup(stop)
	return stop
}

// Write writes a file below the home folder, with any folders that it needs.
func (r *Rig) Write(name string, content []byte) {
	r.T.Helper()
	path := filepath.Join(r.Home, name)
	r.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.Must(os.WriteFile(path, content, 0o600))
}

// Append adds to a file below the home folder, which need not exist.
func (r *Rig) Append(name string, content []byte) {
	r.T.Helper()
	path := filepath.Join(r.Home, name)
	r.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	r.Must(err)
	defer file.Close()
	_, err = file.Write(content)
	r.Must(err)
}

// Wait is [testwait.Until] for the rig's test.
func (r *Rig) Wait(what string, done func() bool) {
	r.T.Helper()
	testwait.Until(r.T, what, done)
}

// Tmux runs a command on the rig's server, which it starts if need be, and returns the output.
func (r *Rig) Tmux(args ...string) string {
	r.T.Helper()
	r.startTmux()
	out, err := r.tmuxCommand(args...).CombinedOutput()
	if err != nil {
		r.T.Fatalf("tmux %s: %v: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (r *Rig) tmuxCommand(args ...string) *exec.Cmd {
	return r.Command(r.tmux, append([]string{"-u", "-f", os.DevNull, "-S", r.Socket}, args...)...)
}

// serveTmux keeps the server in the foreground, as a child that can be ended by its pid.
func (r *Rig) serveTmux() {
	r.Background(r.tmuxCommand("-D"))
	r.Wait("tmux to start", func() bool { return r.tmuxCommand("-N", "set", "-g", "default-command", "/bin/sh").Run() == nil })
}
