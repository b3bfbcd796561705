package discover

import (
	"context"
	"errors"
	"maps"
	"slices"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/terminal"
)

// serverID names one server of one kind of terminal.
type serverID struct{ kind, address string }

// watchAnnouncements returns a signal that is notified when a kind of terminal says that a server has come or gone.
func (d *Discovery) watchAnnouncements(ctx context.Context) wake.Signal {
	announced := wake.NewSignal()
	for _, kind := range d.Terminals {
		if announcer, ok := kind.(terminal.Announcer); ok {
			d.group.Go(func() { announcer.Announce(ctx, announced.Notify) })
		}
	}
	return announced
}

// refreshServers gives each server a monitor, stops those whose servers have
// gone, and has the rest go over their panes. It returns the new monitors.
func (d *Discovery) refreshServers(ctx context.Context, how refresh) []*paneMonitor {
	servers := d.listServers()
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, m := range d.monitors {
		gone := servers[id] == nil || m.dead.Load() && !m.server.Listening()
		if gone {
			m.stop()
			delete(d.monitors, id)
			continue
		}
		m.request(how)
	}
	var added []*paneMonitor
	for id, server := range servers {
		if d.monitors[id] == nil && server.Listening() {
			m := newPaneMonitor(d, id.kind, server)
			m.start(ctx)
			d.monitors[id] = m
			added = append(added, m)
		}
	}
	return added
}

func (d *Discovery) listServers() map[serverID]terminal.Server {
	o := d.options.Load()
	servers := map[serverID]terminal.Server{}
	noTmux := false
	for _, kind := range d.Terminals {
		listed, err := kind.Servers(terminal.Search{TmuxDir: o.TmuxDir, Sockets: o.Sockets})
		if errors.Is(err, terminal.ErrNotInstalled) {
			noTmux = true
		} else if err != nil {
			d.log.Warn("cannot list terminals", "kind", kind.Name(), "error", err)
		}
		for _, server := range listed {
			servers[serverID{kind: kind.Name(), address: server.Address()}] = server
		}
	}
	if noTmux != d.noTmux {
		d.noTmux = noTmux
		d.sink.Annotate(func(s *session.Snapshot) { s.NoTmux = noTmux })
	}
	return servers
}

func (d *Discovery) allMonitors() []*paneMonitor {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.monitors))
}
