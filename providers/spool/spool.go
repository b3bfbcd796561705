// Package spool keeps on disk the reports that the coordinator did not take in time.
package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"agentdeck/core/report"
	"agentdeck/providers/atomicfile"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
)

const (
	// maxFiles is how many sessions can have a report waiting.
	maxFiles  = 1000
	extension = ".json"
)

// Entry is a report with the processes that it came from. They may be gone when it is read.
type Entry struct {
	report.Report
	Dir string `json:"dir"`
	// Ancestors start with the reporter, and go on from the first that is more than a means of making the call.
	Ancestors []Ancestor `json:"ancestors"`
}

// Ancestor is what is kept of a process. Its arguments are not, since they may hold a prompt.
type Ancestor struct {
	PID   int    `json:"pid"`
	Start int64  `json:"start"`
	TTY   string `json:"tty,omitempty"`
	Label string `json:"label,omitempty"`
	// Program is the program and, after an interpreter, its script: enough to tell which CLI it was.
	Program []string `json:"program,omitempty"`
	// CLI is what version 1 wrote in place of Program.
	CLI string `json:"cli,omitempty"`
}

// Process returns the process as it was.
func (a Ancestor) Process() proc.Process { return proc.Process{PID: a.PID, Start: a.Start, TTY: a.TTY} }

// Write leaves this process's report in dir. It replaces an earlier one about the same process.
func Write(dir string, r report.Report) error {
	chain := lineage.Read(os.Getpid())
	if len(chain) < 2 || chain.InTask() {
		return nil // there is no session for it
	}
	e := Entry{Report: r}
	e.Dir, _ = os.Getwd() // a session needs none
	for _, a := range slices.Concat(chain[:1], chain[chain.Caller():]) {
		e.Ancestors = append(e.Ancestors, Ancestor{PID: a.PID, Start: a.Start, TTY: a.TTY, Label: a.Label, Program: programOf(a)})
	}
	kind := "state"
	if r.Hook {
		kind = "hook"
	}
	subject := chain[chain.Subject(r)]
	return e.write(filepath.Join(dir, fmt.Sprintf("%d-%d-%s%s", subject.PID, subject.Start, kind, extension)))
}

// programOf keeps of a command line only words that are provably no text: a program's name, and the path of a script.
func programOf(a lineage.Ancestor) []string {
	isFile := func(path string) bool {
		if !filepath.IsAbs(path) {
			path = filepath.Join(proc.Dir(a.PID), path)
		}
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular()
	}
	if len(a.Args) == 0 || strings.ContainsFunc(a.Args[0], unicode.IsSpace) && !isFile(a.Args[0]) {
		return nil
	}
	if script := cmdline.Script(a.Args); script > 0 && isFile(a.Args[script]) {
		return []string{a.Args[0], a.Args[script]}
	}
	return a.Args[:1]
}

func (e Entry) write(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && !hasRoom(dir) {
		return fmt.Errorf("%d reports wait in %s", maxFiles, dir)
	}
	return atomicfile.WriteJSONUnsynced(path, e) // a hook must be quick, and no process outlives a reboot
}

// hasRoom reports whether the spool takes another file. In a full one, it first
// deletes what the hooks of agents that have ended left, which nobody would be told of.
func hasRoom(dir string) bool {
	files, _ := os.ReadDir(dir) // writing to it will say what is wrong
	count := len(files)
	if count < maxFiles {
		return true
	}
	for _, file := range files {
		var agent proc.Process
		_, err := fmt.Sscanf(file.Name(), "%d-%d-hook", &agent.PID, &agent.Start)
		if err != nil || proc.Alive(agent.Key()) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, file.Name())); err == nil {
			count--
		}
	}
	return count < maxFiles
}

// Take removes every report from dir, and returns them oldest first. The error names those that could not be read.
func Take(dir string) ([]Entry, error) {
	files, _ := os.ReadDir(dir) // there may be none
	var entries []Entry
	var errs []error
	for _, file := range files {
		if filepath.Ext(file.Name()) != extension {
			continue
		}
		e, err := takeFile(filepath.Join(dir, file.Name()))
		if err != nil {
			errs = append(errs, err)
			continue
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.Note.At.Compare(b.Note.At) })
	return entries, errors.Join(errs...)
}

// takeFile reads a file and deletes it. It moves the file first, so that a newer one is never deleted unread.
func takeFile(path string) (Entry, error) {
	taken := path + ".taken"
	if err := atomicfile.Rename(path, taken); err != nil {
		return Entry{}, err
	}
	data, readErr := os.ReadFile(taken)
	if err := errors.Join(readErr, os.Remove(taken)); err != nil {
		return Entry{}, err
	}
	var e Entry
	err := json.Unmarshal(data, &e)
	return e, err
}
