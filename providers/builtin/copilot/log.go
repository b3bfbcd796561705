package copilot

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

var (
	logName    = lazy.Regexp(`^process-(\d+)-(\d+)\.log$`)
	foreground = lazy.Regexp(`^(\S+) \[INFO\] Registering foreground session: ([\w-]+)\s*$`)
)

// processLog is a process's log. Only it says which conversation is on show.
type processLog struct {
	path    string
	pid     int
	created time.Time
	offset  int64
}

func logDir(home string) string { return filepath.Join(home, "logs") }

// listLogs returns the logs of all processes, living or not, oldest first.
func listLogs(home string) []processLog {
	entries, _ := os.ReadDir(logDir(home)) // no folder, no logs
	var logs []processLog
	for _, entry := range entries {
		m := logName().FindStringSubmatch(entry.Name())
		if m != nil {
			created, _ := strconv.ParseInt(m[1], 10, 64) // digits
			pid, _ := strconv.Atoi(m[2])
			logs = append(logs, processLog{path: filepath.Join(logDir(home), m[0]), pid: pid, created: time.UnixMilli(created)})
		}
	}
	return logs
}

// mayBeOf tells the log's process from a later one with the same pid.
func (l *processLog) mayBeOf(started time.Time) bool {
	return started.Before(l.created.Add(clockSlack))
}

// findLog returns the agent's log, or nil if it has none yet.
func findLog(a provider.Agent) *processLog {
	logs := slices.DeleteFunc(listLogs(a.Home), func(l processLog) bool { return l.pid != a.OwnPID() || !l.mayBeOf(a.Started) })
	if len(logs) == 0 {
		return nil
	}
	if a.InnerPID == 0 {
		return &logs[len(logs)-1]
	}
	// Other containers may give their CLI the same pid, so only the first log after its start is its own.
	first := slices.IndexFunc(logs, func(l processLog) bool { return l.created.After(a.Started) })
	if first < 0 {
		return nil
	}
	return &logs[first]
}

// read calls show for each conversation that has come on screen since the last read.
func (l *processLog) read(show func(id string, at time.Time)) {
	file, err := tail.Open(l.path)
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(l.offset, io.SeekStart); err != nil {
		return
	}
	r := bufio.NewReader(file)
	for {
		line, err := r.ReadSlice('\n') // a long line comes in pieces
		if err != nil && len(line) < r.Size() {
			return
		}
		l.offset += int64(len(line))
		m := foreground().FindSubmatch(line)
		if m != nil {
			at, _ := time.Parse(time.RFC3339, string(m[1])) // zero only loses the time
			show(string(m[2]), at)
		}
	}
}
