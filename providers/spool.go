package providers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agentdeck/providers/proc"
)

const (
	// maxSpooled is how many sessions can have a report waiting.
	maxSpooled = 1000
	spoolExt   = ".json"
)

// spooled is a report that the coordinator did not take in time, with the processes
// that it came from. They may be gone when it is read, and no command line is kept of them.
type spooled struct {
	Report
	Dir string `json:"dir"`
	// Ancestors start with the reporter, and go on from the first that is more than a means of making the call.
	Ancestors []spooledProcess `json:"ancestors"`
}

type spooledProcess struct {
	PID   int    `json:"pid"`
	Start int64  `json:"start"`
	TTY   string `json:"tty,omitempty"`
	Label string `json:"label,omitempty"`
	CLI   string `json:"cli,omitempty"`
}

func (p spooledProcess) process() proc.Process {
	return proc.Process{PID: p.PID, Start: p.Start, TTY: p.TTY}
}

// Spool leaves this process's report in dir, for the coordinator to find. It replaces an earlier one of the same agent.
func Spool(dir string, r Report) error {
	line := Builtin().lineage(os.Getpid())
	if len(line) < 2 || slices.ContainsFunc(line, func(a ancestor) bool { return supervises(a.args) }) {
		return nil // there is no session for it
	}
	s := spooled{Report: r}
	s.Dir, _ = os.Getwd() // a session needs none
	for _, a := range slices.Concat(line[:1], line[line.caller():]) {
		p := spooledProcess{PID: a.PID, Start: a.Start, TTY: a.TTY, Label: a.label}
		if a.cli != nil {
			p.CLI = a.cli.Name
		}
		s.Ancestors = append(s.Ancestors, p)
	}
	agent := line[line.speaker(r)]
	if runs := line.runs(); len(runs) > 0 {
		agent = runs[0]
	}
	kind := "state"
	if r.Hook {
		kind = "hook"
	}
	return s.write(filepath.Join(dir, fmt.Sprintf("%d-%d-%s%s", agent.PID, agent.Start, kind, spoolExt)))
}

func (s spooled) write(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && !hasRoom(dir) {
		return fmt.Errorf("%d reports wait in %s", maxSpooled, dir)
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// hasRoom reports whether the spool takes another file. In a full one, it first
// deletes what the hooks of agents that have ended left, which nobody would be told of.
func hasRoom(dir string) bool {
	files, _ := os.ReadDir(dir) // writing to it will say what is wrong
	count := len(files)
	if count < maxSpooled {
		return true
	}
	for _, file := range files {
		var agent proc.Process
		_, err := fmt.Sscanf(file.Name(), "%d-%d-hook", &agent.PID, &agent.Start)
		if err == nil && !Alive(agent.Key()) && os.Remove(filepath.Join(dir, file.Name())) == nil {
			count--
		}
	}
	return count < maxSpooled
}

// watchSpool has the reports that are spooled from now on heard, until ctx ends.
func (d *Discovery) watchSpool(ctx context.Context) {
	if d.Spool == "" {
		return
	}
	changes := Files{d.files}.Changes(ctx, 0, d.Spool)
	d.group.Go(func() {
		for range changes {
			d.await(ctx, d.hearSpooled)
		}
	})
}

// hearSpooled takes every report out of the spool, oldest first.
func (d *Discovery) hearSpooled(ctx context.Context) {
	files, _ := os.ReadDir(d.Spool) // there may be none
	var reports []spooled
	for _, file := range files {
		if filepath.Ext(file.Name()) != spoolExt {
			continue
		}
		s, err := unspool(filepath.Join(d.Spool, file.Name()))
		if err != nil {
			d.log.Warn("cannot read a report that waited", "error", err)
			continue
		}
		reports = append(reports, s)
	}
	slices.SortFunc(reports, func(a, b spooled) int { return a.Note.At.Compare(b.Note.At) })
	for _, s := range reports {
		d.hear(ctx, hearing{Report: s.Report, line: d.catalog().recalled(s.Ancestors), spooled: true, dir: s.Dir})
	}
}

// unspool reads a file and deletes it. It moves the file first, so that a newer one is never deleted unread.
func unspool(path string) (s spooled, err error) {
	taken := path + ".taken"
	if err := os.Rename(path, taken); err != nil {
		return s, err
	}
	data, err := os.ReadFile(taken)
	if err := errors.Join(err, os.Remove(taken)); err != nil {
		return s, err
	}
	err = json.Unmarshal(data, &s)
	return s, err
}

// recalled rebuilds the lineage of a spooled report.
func (c *Catalog) recalled(ancestors []spooledProcess) lineage {
	var line lineage
	for _, was := range ancestors {
		if p, err := proc.Again(was.process().Key()); err == nil {
			line = append(line, c.ancestor(p))
			continue
		}
		a := ancestor{Process: was.process(), label: was.Label}
		if was.CLI != "" {
			a.cli = c.named(was.CLI)
		}
		line = append(line, a)
	}
	return line
}
