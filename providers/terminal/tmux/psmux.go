package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentdeck/providers/proc"
	"agentdeck/providers/tail"
)

// psmux is a server of Windows's stand-in for tmux. Each session is a server of its own,
// known by a file that holds its TCP port, and numbers its panes from %1. So that file
// serves as the socket, and every target names the session.
type psmux struct {
	Server
	namespace, session string
}

const portSuffix = ".port"

// errUnguarded is why nothing is typed: psmux runs a test and a key as two
// requests, and some of its versions take any test for true.
var errUnguarded = errors.New("psmux cannot check a pane as it types")

func (s Server) psmux() (p psmux, ok bool) {
	p.Server = s
	p.session, ok = strings.CutSuffix(filepath.Base(s.Socket), portSuffix)
	if namespace, session, found := strings.Cut(p.session, "__"); found && namespace != "" {
		p.namespace, p.session = namespace, session
	}
	return p, ok
}

// TakesKeys reports whether the server can make the check without which nothing is typed.
func (s Server) TakesKeys() bool {
	_, ok := s.psmux()
	return !ok
}

func psmuxDir() string {
	home, _ := os.UserHomeDir() // AgentDeck does not start without one
	return cmp.Or(os.Getenv("PSMUX_DATA_DIR"), filepath.Join(home, ".psmux"))
}

// isPortFile leaves out the spare servers that psmux keeps warm.
func isPortFile(entry os.DirEntry) bool {
	return strings.HasSuffix(entry.Name(), portSuffix) && !strings.Contains(entry.Name(), "__warm__")
}

// port returns 0 if the session is gone.
func (p psmux) port() int {
	text, _ := tail.ReadFile(p.Socket)
	port, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return port
}

func (p psmux) options() []string {
	if p.namespace == "" {
		return nil
	}
	return []string{"-L", p.namespace}
}

func (p psmux) target(part string) string { return p.session + ":" + part }

// failure returns the error that psmux printed as its whole output, with exit code 0.
func (p psmux) failure(command, out string) error {
	cause, ok := strings.CutPrefix(strings.TrimSpace(out), "ERROR:")
	if !ok || strings.Contains(cause, "\n") {
		return nil
	}
	if command == "capture-pane" {
		cause = "cannot read a pane" // it may be a screen after all, which no error must quote
	}
	return fmt.Errorf("psmux at %s: %s", p.Socket, strings.TrimSpace(cause))
}

type psmuxPane struct {
	Pane
	title, window string
	active        bool
}

// rows lists the session's live panes. psmux may answer for a session other than the one asked for.
func (p psmux) rows(ctx context.Context) (panes []psmuxPane, err error) {
	rows, err := p.list(ctx, []string{"list-panes", "-s", "-t", p.session}, "#{session_name}", "#{pane_id}",
		"#{pane_pid}", "#{pane_dead}", "#{pane_title}", "#{window_index}", "#{window_active}#{pane_active}")
	for _, row := range rows {
		if row[0] != p.session && row[0] != p.namespace+"__"+p.session {
			return nil, fmt.Errorf("psmux at %s answered for another session", p.Socket)
		}
		if pid, _ := strconv.Atoi(row[2]); pid > 0 && row[3] != "1" {
			panes = append(panes, psmuxPane{Pane{ID: row[1], PID: pid}, row[4], row[5], row[6] == "11"})
		}
	}
	return panes, err
}

func (p psmux) panes(ctx context.Context) (panes []Pane, err error) {
	rows, err := p.rows(ctx)
	for _, row := range rows {
		panes = append(panes, row.Pane)
	}
	return panes, err
}

// capture lists the panes last, since psmux may show another in place of one that is gone.
func (p psmux) capture(ctx context.Context, panes []string) (map[string]Capture, error) {
	screens, captures := map[string]string{}, map[string]Capture{}
	var failed error
	for _, id := range panes {
		if out, err := p.run(ctx, "capture-pane", "-p", "-t", p.target(id)); err == nil {
			screens[id] = strings.ReplaceAll(out, "\r\n", "\n")
		} else {
			failed = err
		}
	}
	if len(screens) == 0 {
		return captures, failed
	}
	rows, err := p.rows(ctx)
	for _, row := range rows {
		if screen, ok := screens[row.ID]; ok {
			captures[row.ID] = Capture{Title: row.title, Screen: screen}
		}
	}
	return captures, err
}

func (p psmux) view(ctx context.Context, pane string) (View, error) {
	captures, err := p.capture(ctx, []string{pane})
	c, ok := captures[pane]
	if !ok {
		return View{}, cmp.Or(err, fmt.Errorf("pane %s is gone", pane))
	}
	v := View{Capture: c, pane: pane}
	v.Screen, v.Solid, v.Ground = unstyle(c.Screen)
	return v, nil
}

// clients are known by their connections, since psmux invents its list of them. Our own commands are none.
func (p psmux) clients(ctx context.Context) (clients []Client, err error) {
	rows, err := p.rows(ctx)
	active := slices.IndexFunc(rows, func(row psmuxPane) bool { return row.active })
	if active < 0 {
		return nil, err
	}
	for _, dialer := range proc.Dialers(p.port()) {
		if dialer.Parent != os.Getpid() {
			clients = append(clients, Client{PID: dialer.PID, Pane: rows[active].ID})
		}
	}
	return clients, nil
}

// choose switches no client from another session, which psmux cannot be told to do from outside.
func (p psmux) choose(ctx context.Context, pane string) (*Client, error) {
	rows, err := p.rows(ctx)
	i := slices.IndexFunc(rows, func(row psmuxPane) bool { return row.ID == pane })
	if i < 0 {
		return nil, cmp.Or(err, fmt.Errorf("pane %s is gone", pane))
	}
	if _, err := p.run(ctx, "select-window", "-t", p.target(rows[i].window)); err != nil {
		return nil, err
	}
	if _, err := p.run(ctx, "select-pane", "-t", p.target(pane)); err != nil {
		return nil, err
	}
	clients, err := p.clients(ctx)
	if len(clients) == 0 {
		return nil, err
	}
	return &clients[0], nil
}
