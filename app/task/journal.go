package task

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers"
)

const (
	// maxUnlogged is how many events wait for room on a full disk. Older ones are dropped, as they are from the log.
	maxUnlogged = 256
	// A record has the latest maxLatest events, with maxLine characters of each, and maxError of a failure.
	maxLatest = 5
	maxLine   = 200
	maxError  = 1000
)

// journal turns what a CLI prints into the files of its task. It is safe for concurrent use.
type journal struct {
	folder string
	// stale receives when the record wants saving.
	stale chan struct{}

	mu     sync.Mutex // guards the rest
	record record
	stream *providers.Stream
	// complaint is the last line on stderr.
	complaint string
	// unlogged are the events that the log lacks so far.
	unlogged []Event
	// closed is set once the CLI has ended, and result is then its answer.
	closed bool
	result string
}

// readLines hands take each line of r. One that is longer than limit is cut there.
func readLines(r io.Reader, limit int, take func(line []byte)) {
	reader := bufio.NewReader(r)
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		line = append(line, part[:min(len(part), limit-len(line))]...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if whole := bytes.TrimSpace(line); len(whole) > 0 {
			take(whole)
		}
		if line = nil; err != nil {
			return
		}
	}
}

func (j *journal) stdout(line []byte) {
	j.hear(func() (news bool) {
		if line[0] != '{' { // such as a demand to log in
			j.log("stdout", "", string(line))
			return true
		}
		tool, events := j.stream.Tool(), j.stream.Read(line)
		for _, e := range events {
			j.log(string(e.Kind), e.Tool, e.Text)
		}
		// A CLI may send a heartbeat for as long as its tool hangs.
		return len(events) > 0 || tool == "" || tool != j.stream.Tool()
	})
}

func (j *journal) stderr(line []byte) {
	j.hear(func() (news bool) {
		j.complaint = string(line)
		j.log("stderr", "", j.complaint)
		return true
	})
}

func (j *journal) hear(note func() (news bool)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return
	}
	if note() {
		j.record.Heard = time.Now()
	}
	j.touch()
}

func (j *journal) touch() {
	select {
	case j.stale <- struct{}{}:
	default:
	}
}

// log needs the lock.
func (j *journal) log(kind, tool, text string) {
	r := &j.record
	e := Event{time.Now(), kind, oneLine(tool, maxLine), plain(text, maxEvent)}
	j.unlogged = append(j.unlogged[max(0, len(j.unlogged)+1-maxUnlogged):], e)
	_ = j.flushLog() // save tries again
	e.Text = session.Printable(e.Text, maxLine)
	r.Events = append(r.Events[max(0, len(r.Events)+1-maxLatest):], e)
}

// flushLog needs the lock.
func (j *journal) flushLog() error {
	for len(j.unlogged) > 0 {
		end, err := appendLog(j.folder, j.record.Logged, j.unlogged[0])
		if err != nil {
			return err
		}
		j.record.Logged = end
		j.unlogged = j.unlogged[1:]
	}
	return nil
}

// count notes the processes of a census.
func (j *journal) count(keys []session.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if slices.Equal(keys, j.record.keys()) {
		return
	}
	j.record.Processes = nil
	for _, key := range keys {
		j.record.Processes = append(j.record.Processes, processOf(key))
	}
	j.touch()
}

func (j *journal) save() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.flushLog(); err != nil {
		return err
	}
	j.stream.Recount(context.Background(), os.Getenv)
	r, facts, sofar := &j.record, j.stream.Facts(), j.stream.Outcome(0)
	r.Activity, r.Turns, r.Refusals = j.stream.Tool(), sofar.Turns, sofar.Refusals
	r.Model, r.Tokens, r.CostUSD, r.Changes = facts.Model, facts.Tokens, facts.CostUSD, facts.Changes
	if facts.Changes != nil {
		r.Edited = facts.Changes.Paths
	}
	return r.write(j.folder)
}

// saveEnd writes the result of a closed journal, and only then the record that tells of it.
func (j *journal) saveEnd() error {
	if err := os.MkdirAll(j.folder, 0o700); err != nil { // it may have been deleted meanwhile
		return err
	}
	if err := os.WriteFile(filepath.Join(j.folder, resultFile), []byte(j.result), 0o600); err != nil {
		return err
	}
	return j.save()
}

// ending is how a task's CLI came to its end.
type ending struct {
	exit int
	// timedOut is set if the watchdog ended it, and cut if the supervisor was told to.
	timedOut, cut bool
}

// close notes the result, and takes no more. A task that was cut is left for the coordinator to judge, which knows who asked.
func (j *journal) close(how ending) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	r, outcome := &j.record, j.stream.Outcome(how.exit)
	j.result = plain(outcome.Answer, providers.MaxRecord)
	why := outcome.Why
	switch {
	case how.cut:
		return
	case how.timedOut:
		why = fmt.Sprintf("it timed out after %s", r.Deadline.Sub(r.Started))
	case how.exit != 0 && j.complaint != "" && why != j.stream.Outcome(0).Why:
		why += ": " + j.complaint // its stream gave no reason
	}
	r.State, r.Ended, r.Error = Done, time.Now(), oneLine(why, maxError)
	if why != "" {
		r.State = Failed
	}
}

func oneLine(text string, limit int) string { return session.Printable(plain(text, maxEvent), limit) }
