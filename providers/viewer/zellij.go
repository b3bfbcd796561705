package viewer

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/providers/proc"
)

// zellij is Zellij, whose server is started as: zellij --server FOLDER/VERSION/SESSION.
type zellij struct{}

// startsServerWithin is how long after its own start a client starts a new session's server.
const startsServerWithin = 3 * time.Second

func (zellij) serves(args []string) bool {
	return len(args) > 2 && filepath.Base(args[0]) == "zellij" && args[1] == "--server"
}

func (zellij) selectPane(ctx context.Context, server proc.Process, pid int) (proc.Process, error) {
	args := proc.Args(server.PID)
	if len(args) < 3 {
		return proc.Process{}, proc.ErrGone
	}
	ctx, cancel := context.WithTimeout(ctx, hostWithin)
	defer cancel()
	socket := args[2]
	z := zellijSession{program: args[0], name: filepath.Base(socket), socketDir: filepath.Dir(filepath.Dir(socket))}
	shown, err := z.shownPane(ctx)
	if err != nil {
		return proc.Process{}, err
	}
	if shown == "" { // an action would hang
		return proc.Process{}, notAttached("zellij attach " + z.name)
	}
	want := "terminal_" + proc.Getenv(pid, "ZELLIJ_PANE_ID")
	if shown != want {
		if err := z.focus(ctx, want); err != nil {
			return proc.Process{}, err
		}
	}

	return z.client(server, clientsOfHost(server, "zellij"))
}

// client picks the session's own from all of Zellij's clients, since Zellij does not say which process that is.
func (z zellijSession) client(server proc.Process, clients []proc.Process) (proc.Process, error) {
	startedWithIt := slices.DeleteFunc(slices.Clone(clients), func(c proc.Process) bool {
		return server.Started.Sub(c.Started).Abs() >= startsServerWithin
	})
	return firstFitting(clients,
		func(proc.Process) bool { return len(clients) == 1 },
		func(c proc.Process) bool { return slices.Contains(proc.Args(c.PID), z.name) },
		func(c proc.Process) bool { return len(startedWithIt) == 1 && c.PID == startedWithIt[0].PID },
	)
}

type zellijSession struct{ program, name, socketDir string }

func (z zellijSession) action(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, z.program, append([]string{"--session", z.name, "action"}, args...)...)
	cmd.Env = append(os.Environ(), "ZELLIJ_SOCKET_DIR="+z.socketDir)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("zellij action %s: %w", args[0], err)
	}
	return string(out), nil
}

// shownPane returns the pane that the first client is in, or "" if none is attached.
func (z zellijSession) shownPane(ctx context.Context) (string, error) {
	table, err := z.action(ctx, "list-clients")
	_, rows, _ := strings.Cut(table, "\n")
	columns := strings.Fields(rows)
	if len(columns) < 2 {
		return "", err
	}
	return columns[1], nil
}

// focus goes to a pane. Before version 0.44 no action names one, so it goes through each tab's in turn.
func (z zellijSession) focus(ctx context.Context, want string) error {
	if _, err := z.action(ctx, "focus-pane-id", want); err == nil {
		return nil
	}
	names, err := z.action(ctx, "query-tab-names")
	if err != nil {
		return err
	}
	for tab := range strings.Count(strings.TrimSpace(names), "\n") + 1 {
		if _, err := z.action(ctx, "go-to-tab", strconv.Itoa(tab+1)); err != nil {
			return err
		}
		found, err := z.cycleTo(ctx, want)
		if found || err != nil {
			return err
		}
	}
	return message.New("zellij_pane_not_found", "its pane is in none of Zellij's tabs, or it floats")
}

// cycleTo goes round the tab's panes, until it is in the wanted one or back in the first.
func (z zellijSession) cycleTo(ctx context.Context, want string) (found bool, err error) {
	var seen []string
	for {
		shown, err := z.shownPane(ctx)
		if err != nil || shown == want || slices.Contains(seen, shown) {
			return shown == want, err
		}
		seen = append(seen, shown)
		if _, err := z.action(ctx, "focus-next-pane"); err != nil {
			return false, err
		}
	}
}
