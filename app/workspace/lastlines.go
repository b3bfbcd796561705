package workspace

import (
	"context"
	"slices"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

const (
	// lingerFor is how long a script keeps its window open after its CLI has exited, unless its folder is removed sooner.
	lingerFor = 5 * time.Second
	// readWithin is how long it may take to find that window, since a relay has to connect first.
	readWithin = 3 * time.Second
	// keepLinesFor is how long the lines wait in memory for whoever asked for the agent.
	keepLinesFor = time.Minute

	maxLastLines = 15
	maxLineWidth = 300
)

// lastLines is what an agent left on its screen. It may be conversation text, so it goes into no error, snapshot or log.
type lastLines struct {
	// read is closed once lines is set.
	read  chan struct{}
	lines []string
}

// TakeLastLines returns, once, what a provider or profile left on its screen, if its latest start has just failed.
func (l *Launcher) TakeLastLines(starter string) []string {
	l.mu.Lock()
	last := l.lastLines[starter]
	delete(l.lastLines, starter)
	l.mu.Unlock()
	if last == nil {
		return nil
	}
	<-last.read
	return last.lines
}

// keepLastLines reads the window of a script, which runs as pid, if its CLI has exited.
func (l *Launcher) keepLastLines(ctx context.Context, script launchScript, pid int) {
	if _, exited := script.exitCode(); !exited {
		return
	}
	last := &lastLines{read: make(chan struct{})}
	defer close(last.read)
	l.mu.Lock()
	l.lastLines[script.name] = last
	l.mu.Unlock()
	time.AfterFunc(keepLinesFor, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.lastLines[script.name] == last {
			delete(l.lastLines, script.name)
		}
	})
	last.lines = tailOf(l.settledScreen(ctx, pid))
}

// settledScreen reads the pane of a process until that stands still, since the terminal may be behind.
func (l *Launcher) settledScreen(ctx context.Context, pid int) (screen string) {
	seen := false
	poll(ctx, readWithin, func() bool {
		current, found := l.screenOf(ctx, pid)
		settled := seen && (!found || current == screen)
		if found {
			screen = current
			seen = true
		}
		return settled || !proc.Exists(pid)
	})
	return screen
}

// screenOf returns what the pane of a process shows.
func (l *Launcher) screenOf(ctx context.Context, pid int) (screen string, found bool) {
	lineage := proc.Lineage(pid)
	holds := func(pane terminal.Pane) bool {
		return slices.ContainsFunc(lineage, func(p proc.Process) bool { return p.PID == pane.PID && pane.TTY == lineage[0].TTY })
	}
	for _, kind := range l.terminals {
		servers, _ := kind.Servers(terminal.Search{TmuxDir: config.TmuxDir()}) // one that is not installed has none
		for _, server := range servers {
			panes, _ := server.Panes(ctx) // nor has one that does not answer
			if i := slices.IndexFunc(panes, holds); i >= 0 {
				captures, err := server.Capture(ctx, panes[i].ID)
				capture, ok := captures[panes[i].ID]
				return capture.Screen, ok && err == nil
			}
		}
	}
	return "", false
}

// tailOf returns a screen's last lines that are not empty, fit to be printed.
func tailOf(screen string) []string {
	var lines []string
	for line := range strings.Lines(screen) {
		if line = session.Printable(line, maxLineWidth); line != "" {
			lines = append(lines, line)
		}
	}
	return lines[max(0, len(lines)-maxLastLines):]
}
