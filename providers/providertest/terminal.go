package providertest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"agentdeck/core/testwait"

	"github.com/creack/pty"
)

// The size of a terminal, unless told otherwise.
const (
	defaultWidth = 100
	height       = 30
)

// Options say where an agent starts. The zero value is a new pane, in the rig's folder.
type Options struct {
	// Dir is created if need be.
	Dir   string
	Width int
	// Open runs a program in a terminal that is not a pane: [Rig.Bare], or a function that starts xterm -e.
	Open func(program string)
	// Display is what shows the pane, if not the rig's.
	Display Display
	// Inside is a shell command that runs the program, which is %s in it, on a terminal of its own.
	Inside string
	// Container runs a real CLI as in a dev container that shares the home folder.
	// ContainerTerminal then gives it a terminal of the container's, as docker exec -t does.
	Container, ContainerTerminal bool
	// Resume continues the latest conversation in the folder.
	Resume bool
	// Conversation is the id of the one to resume instead, for a CLI with a [Habits.ResumeHint].
	Conversation string
	// FewRetries has a CLI that would retry a failed request for minutes give up within seconds.
	FewRetries bool
}

// Terminal is a process that the rig started in a terminal.
type Terminal struct {
	PID int
	Dir string
	// Pane, such as "%3", is empty outside tmux. The methods that read and type need one.
	Pane string

	rig *Rig
}

// Pane starts a program that is no agent in a pane of its own.
func (r *Rig) Pane(o Options, argv ...string) Terminal { return r.launch(o, nil, argv) }

// launch starts a program as a person would: from an interactive shell, which outlives it.
func (r *Rig) launch(o Options, env, argv []string) Terminal {
	r.T.Helper()
	term := Terminal{rig: r, Dir: cmp.Or(o.Dir, r.Dir)}
	r.Must(os.MkdirAll(term.Dir, 0o700))
	script := r.path("bin", fmt.Sprint("start", r.serial.Add(1)))
	r.Must(os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\ncd %s && echo $$ >%s && exec env %s\n",
		quote(term.Dir), quote(script+".pid"), quote(append(env, argv...)...)), 0o700))
	if o.Open != nil {
		o.Open(script)
	} else {
		width := cmp.Or(o.Width, defaultWidth)
		term.Pane = r.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-c", term.Dir, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
		r.attach(term.Pane, cmp.Or(o.Display, r.Display), width, height)
		term.Keys("clear; "+fmt.Sprintf(cmp.Or(o.Inside, "sh %s"), quote(script)), "Enter")
	}
	r.Wait(argv[0]+" to start", func() bool {
		pid, _ := os.ReadFile(script + ".pid") // missing until then
		_, err := fmt.Sscanf(string(pid), "%d\n", &term.PID)
		return err == nil
	})
	return term
}

func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Bare runs a script on a terminal of its own, with no tmux and no window. It fits [Options.Open].
func (r *Rig) Bare(script string) {
	r.T.Helper()
	cmd := r.Command("/bin/sh", script)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: defaultWidth, Rows: height})
	r.Must(err)
	go func() {
		_, _ = io.Copy(io.Discard, terminal) // it ends with an error when the program does
		_ = cmd.Wait()
	}()
	r.T.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		terminal.Close()
	})
}

// Keys sends keys by their tmux names, such as "Enter" or "C-c".
func (t Terminal) Keys(keys ...string) {
	t.rig.T.Helper()
	t.rig.Tmux(append([]string{"send-keys", "-t", t.pane(), "--"}, keys...)...)
}

// Screen returns the pane's text.
func (t Terminal) Screen() string {
	t.rig.T.Helper()
	return t.rig.Tmux("capture-pane", "-p", "-t", t.pane())
}

// pane refuses an empty target, which tmux would take for some other pane.
func (t Terminal) pane() string {
	t.rig.T.Helper()
	if t.Pane == "" {
		t.rig.T.Fatal("the agent is not in a pane")
	}
	return t.Pane
}

// WaitFor waits until the screen matches a regular expression.
func (t Terminal) WaitFor(pattern string) {
	t.rig.T.Helper()
	re := regexp.MustCompile(pattern)
	if !testwait.Eventually(func() bool { return re.MatchString(t.Screen()) }) {
		t.rig.T.Fatalf("gave up waiting for %q on this screen:\n%s", pattern, t.Screen())
	}
}

// Kill is kill -9. The pane stays, with its last screen and title.
func (t Terminal) Kill() {
	t.rig.T.Helper()
	process, err := os.FindProcess(t.PID)
	t.rig.Must(err)
	if err := process.Kill(); !errors.Is(err, os.ErrProcessDone) { // a launcher ends with its worker
		t.rig.Must(err)
	}
}

// Close closes the pane.
func (t Terminal) Close() {
	t.rig.T.Helper()
	t.rig.Tmux("kill-pane", "-t", t.pane())
}
