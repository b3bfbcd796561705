package discover

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/terminal"
)

// startSlack allows for the drift in a process's start time.
const startSlack = 2 * time.Second

// takeStatus takes what the program in front of a pane has reported by OSC 7501, which makes any program a session.
// A built-in CLI's own package knows better: it can tell a turn from a compaction.
func (m *paneMonitor) takeStatus(ctx context.Context, p *pane, status terminal.Status) {
	if status.Since.IsZero() { // its terminal does not date it
		status.Since = p.lastStatus.Since
		if status.States != p.lastStatus.States {
			status.Since = time.Now()
		}
	}
	if status.Since.Equal(p.lastStatus.Since) {
		return
	}
	p.lastStatus = status
	a := m.frontAgent(p)
	if a == nil {
		a = m.admitReporter(ctx, p, status)
	}
	if a == nil || !a.cli().RulesOnly() {
		return
	}
	// The report that makes a program known is news.
	at := provider.Latest(status.Since, a.firstSeen().Add(time.Microsecond))
	claim := session.Claim{Source: session.Report, States: status.States, At: at, Once: true, Why: "OSC 7501"}
	a.post(session.Update{Claims: []session.Claim{claim}})
}

// admitReporter makes a session of the program that has reported, if that is still in front.
func (m *paneMonitor) admitReporter(ctx context.Context, p *pane, status terminal.Status) *agent {
	if status.States == 0 {
		return nil
	}
	program, found := foregroundProgram(p.PID)
	if !found || program.Started.After(status.Since.Add(startSlack)) {
		return nil
	}
	cli := m.d.catalog().Named(reporterName(status, proc.Args(program.PID)))
	if !cli.RulesOnly() { // a run of a known CLI that is no session, such as a headless one
		return nil
	}
	a := m.d.admit(ctx, candidate{Process: program, cli: cli, selfReported: true, locations: []location{m.locationOf(p)}})
	p.agents = append(p.agents, a)
	return a
}

// foregroundProgram returns the topmost process from pid down that is in front, and is neither a relay nor the person's shell.
func foregroundProgram(pid int) (proc.Process, bool) {
	p, err := proc.Stat(pid)
	if err != nil {
		return proc.Process{}, false
	}
	args := proc.Args(pid)
	if p.Foreground && !marker.IsRelay(args) && !cmdline.IsInteractiveShell(args) {
		return p, true
	}
	for _, child := range proc.Children(pid) {
		if program, found := foregroundProgram(child); found {
			return program, true
		}
	}
	return proc.Process{}, false
}

// reporterName returns the name that a program gives itself, or else that of its file.
func reporterName(status terminal.Status, args []string) string {
	names := []string{strings.ToLower(status.Program)}
	if len(args) > 0 {
		names = append(names, strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe"))
	}
	if i := slices.IndexFunc(names, session.ValidName); i >= 0 {
		return names[i]
	}
	return anonymous
}

func (a *agent) firstSeen() time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.place.Seen
}
