package viewer

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/providers/proc"
)

// gnuScreen is GNU screen, which calls a pane a window.
type gnuScreen struct{}

func (gnuScreen) serves(args []string) bool {
	return len(args) > 0 && filepath.Base(args[0]) == "SCREEN"
}

func (gnuScreen) selectPane(ctx context.Context, server proc.Process, pid int) (proc.Process, error) {
	env := proc.Env(pid, "WINDOW", "SCREENDIR")
	run := func(args ...string) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, hostWithin)
		defer cancel()
		cmd := exec.CommandContext(ctx, "screen", args...)
		cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SCREENDIR=") })
		if dir := env["SCREENDIR"]; dir != "" {
			cmd.Env = append(cmd.Env, "SCREENDIR="+dir)
		}
		out, err := cmd.Output()
		return string(out), err
	}
	// The session may have been renamed, but its name still starts with its pid.
	name := fmt.Sprint(server.PID, ".")
	listed, _ := run("-ls", name) // its exit code is the number of sessions, or the like
	if !strings.Contains(strings.ToLower(listed), "attached") {
		return proc.Process{}, notAttached(fmt.Sprint("screen -r ", server.PID))
	}
	if _, err := run("-S", name, "-X", "select", env["WINDOW"]); err != nil {
		return proc.Process{}, fmt.Errorf("screen: %w", err)
	}

	// The server holds its client's terminal open, but some systems do not say what it holds.
	clients := clientsOfHost(server, "screen")
	held := proc.OpenFiles(server.PID)
	return firstFitting(clients,
		func(c proc.Process) bool { return slices.Contains(held, c.TTY) },
		func(c proc.Process) bool { return c.PID == server.Parent },
		func(proc.Process) bool { return len(clients) == 1 },
	)
}
