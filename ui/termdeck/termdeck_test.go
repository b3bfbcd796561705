//go:build unix

package termdeck

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/term"

	"agentdeck/core/deck"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

// pane is an 80×24 terminal in a private tmux, whose own process reads nothing.
type pane struct {
	t      *testing.T
	socket string
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(p.socket)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p pane) await(text string) {
	p.t.Helper()
	testwait.Until(p.t, text, func() bool { return strings.Contains(p.tmux("capture-pane", "-p"), text) })
}

func (p pane) resize(tty *os.File, width, height int) {
	p.tmux("resize-window", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
	testwait.Until(p.t, "the new size", func() bool {
		w, _, _ := term.GetSize(int(tty.Fd()))
		return w == width
	})
	// The pane is not this process's controlling terminal, so the kernel does not send this.
	if err := syscall.Kill(os.Getpid(), syscall.SIGWINCH); err != nil {
		p.t.Fatal(err)
	}
}

func openPane(t *testing.T) (pane, *os.File) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("needs tmux")
	}
	dir, err := os.MkdirTemp("", "deck") //nolint:usetesting // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	p := pane{t, filepath.Join(dir, "tmux")}
	name := p.tmux("new-session", "-d", "-x", "80", "-y", "24", "-P", "-F", "#{pane_tty}", "sleep", "300")
	t.Cleanup(func() { p.tmux("kill-server") })
	tty, err := os.OpenFile(name, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tty.Close() })
	testwait.Until(t, "the pane to start", func() bool { return p.tmux("display", "-p", "#{pane_current_command}") == "sleep" })
	return p, tty
}

func TestDeckWorksInARealTerminalAndRestoresIt(t *testing.T) {
	for _, quit := range []string{"q", "C-c"} {
		t.Run(quit, func(t *testing.T) {
			p, tty := openPane(t)
			before, _ := term.GetState(int(tty.Fd()))
			d, ended := uitest.NewDeck(), make(chan error)
			go func() { ended <- Run(t.Context(), d, tty, tty) }()

			var v deck.View
			v.Frame[0], v.Frame[1], v.Frame[len(v.Frame)-1] = 0x0f, 0x01, 0x80
			d.Views <- v
			p.await("│ ⡏⠀")
			p.await("⠀⢀ │")
			p.resize(tty, 40, 10)
			p.await("Too small")
			p.resize(tty, 100, 30)
			p.await("│ ⡏⠀")

			p.tmux("send-keys", "DC", "2", "h", "3", quit)
			for _, want := range []deck.Edge{{Button: 2, Motion: deck.Tap}, {Button: 3, Motion: deck.Hold}} {
				if got := testwait.Next(t, d.Edges); got != want {
					t.Errorf("pressed %v, want %v", got, want)
				}
			}
			if err := testwait.Next(t, ended); err != nil {
				t.Error(err)
			}
			if after, _ := term.GetState(int(tty.Fd())); *after != *before {
				t.Error("the terminal's modes were not restored")
			}
			testwait.Until(t, "the main screen, the cursor and wrapping", func() bool {
				return p.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{wrap_flag}") == "011"
			})
		})
	}
}
