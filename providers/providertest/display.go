package providertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// Display is what shows a pane. CLIs ask a terminal for its colours, and draw otherwise when they get an answer.
type Display string

// The displays. One with a terminal is that terminal's colours, as a tmux style.
const (
	Detached Display = "detached"
	Dark     Display = "fg=#d0d0d0,bg=#101010"
	Light    Display = "fg=#202020,bg=#fafafa"
)

// findTmux prefers the current tmux that is installed beside the real CLIs.
func findTmux() (string, error) {
	if isolated() {
		if program, err := exec.LookPath(filepath.Join(Tools(), "bin", "tmux")); err == nil {
			return program, nil
		}
	}
	return exec.LookPath("tmux")
}

// attach shows a pane's session in a terminal of the given size. The terminal is a tmux server of its own,
// where AgentDeck does not look: it answers a client's questions as any terminal does, and needs no desktop.
func (r *Rig) attach(pane string, display Display, columns, rows int) {
	r.T.Helper()
	if display == "" || display == Detached {
		return
	}
	socket := r.path(fmt.Sprint("terminal", r.serial.Add(1)))
	terminal := func(args ...string) *exec.Cmd {
		return r.Command(r.tmux, append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...)
	}
	r.Background(terminal("-D"))
	r.Wait("the terminal to start", func() bool { return terminal("-N", "set", "-g", "window-style", string(display)).Run() == nil })
	const statusRows = 1
	r.Must(terminal("new-session", "-d", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows+statusRows),
		"env", "-u", "TMUX", "TERM=xterm-256color", r.tmux, "-u", "-T", "RGB", "-S", r.Socket, "attach", "-t", pane).Run())
	r.Wait("the terminal to answer", func() bool { return r.Tmux("list-clients", "-t", pane, "-F", "#{client_termtype}") != "" })
	if r.Tmux("display", "-p", "#{<:#{version},3.6}") == "1" {
		// An older tmux passes neither on from the terminal.
		r.Tmux("set", "-w", "-t", pane, "window-style", string(display), ";", "set-environment", "-g", "COLORTERM", "truecolor")
		r.Tmux("respawn-pane", "-k", "-t", pane)
	}
}
