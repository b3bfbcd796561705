package discover

import (
	"context"
	"log/slog"
	"os/exec"
	"sync/atomic"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/providertest"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal/tmux"
	"agentdeck/providers/ttywatch"
)

// dialogs is a sink that counts the dialogs seen on screens.
type dialogs struct{ atomic.Int32 }

func (*dialogs) SetProblem(string, error)         {}
func (*dialogs) Annotate(func(*session.Snapshot)) {}

func (d *dialogs) Post(u session.Update) {
	for _, c := range u.Claims {
		if c.Source == session.Screen && c.States.Within(session.Blocked) {
			d.Add(1)
		}
	}
}

func TestMain(m *testing.M) { providertest.Main(m) }

func TestASweepSeesWhatNoEventToldOfAndReadsNoSilentPane(t *testing.T) {
	t.Parallel()
	r := providertest.New(t)
	agent := r.StandIn(providertest.Options{})
	var seen dialogs
	d := New(tail.NewWatcher(t.Context()), &seen, slog.New(slog.DiscardHandler))
	d.Configure(Options{Catalog: catalog.Builtin(), Home: r.Home})
	t.Cleanup(d.group.Wait)
	deaf, end := context.WithCancel(t.Context())
	end()
	d.ttys = ttywatch.New(deaf)
	program, _ := exec.LookPath("tmux") // the rig has found it
	m := newPaneMonitor(d, "tmux", tmux.Server{Program: program, Socket: r.Socket})
	sweeps := func(what string, done func() bool) {
		r.Wait(what, func() bool {
			m.request(sweep)
			m.round(t.Context())
			return done()
		})
	}
	sweeps("the agent", func() bool { return len(m.panes) == 1 && len(m.panes[0].agents) == 1 })
	p := m.panes[0]
	last := p.lastRead
	sweeps("the pane to be left alone", func() (same bool) {
		same, last = p.lastRead.Equal(last), p.lastRead
		return same
	})
	agent.Set(session.NeedsApproval)
	sweeps("the dialog", func() bool { return seen.Load() > 0 })
}
