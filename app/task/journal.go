package task

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/headless"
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
	// dirty is notified when the record has changed since it was saved.
	dirty wake.Signal

	mu     sync.Mutex // guards the rest
	record record
	stream *headless.Stream
	// lastStderr is the last line on stderr.
	lastStderr string
	// unlogged are the events that the log lacks so far.
	unlogged []protocol.TaskEvent
	// closed is set once the CLI has ended, and result is then its answer.
	closed bool
	result string
}

// readLines calls take with each line of r that is not blank. One that is longer than limit is cut there.
func readLines(r io.Reader, limit int, take func(line []byte)) {
	reader := bufio.NewReader(r)
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		room := limit - len(line)
		line = append(line, part[:min(len(part), room)]...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if whole := bytes.TrimSpace(line); len(whole) > 0 {
			take(whole)
		}
		if err != nil {
			return
		}
		line = nil
	}
}

// stdout takes a line of the CLI's output.
func (j *journal) stdout(line []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return
	}
	defer j.dirty.Notify()
	if line[0] != '{' { // such as a demand to log in
		j.log("stdout", "", string(line))
		j.record.Heard = time.Now()
		return
	}
	toolBefore := j.stream.Tool()
	events := j.stream.Read(line)
	for _, e := range events {
		j.log(string(e.Kind), e.Tool, e.Text)
	}
	// A CLI may send a heartbeat for as long as its tool hangs, so that is no sign of progress.
	heartbeat := len(events) == 0 && toolBefore != "" && toolBefore == j.stream.Tool()
	if !heartbeat {
		j.record.Heard = time.Now()
	}
}

// stderr takes a line of the CLI's error output.
func (j *journal) stderr(line []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return
	}
	j.lastStderr = string(line)
	j.log("stderr", "", j.lastStderr)
	j.record.Heard = time.Now()
	j.dirty.Notify()
}

// log adds an event to the log, and a short form of it to the record. It needs the lock.
func (j *journal) log(kind, tool, text string) {
	e := protocol.TaskEvent{At: time.Now(), Kind: kind, Tool: oneLine(tool, maxLine), Text: plain(text, maxEvent)}
	j.unlogged = appendCapped(j.unlogged, e, maxUnlogged)
	_ = j.flushLog() // save tries again
	e.Text = session.Printable(e.Text, maxLine)
	j.record.Events = appendCapped(j.record.Events, e, maxLatest)
}

// appendCapped appends e, and drops the oldest events beyond limit.
func appendCapped(events []protocol.TaskEvent, e protocol.TaskEvent, limit int) []protocol.TaskEvent {
	events = append(events, e)
	return events[max(0, len(events)-limit):]
}

// flushLog writes the events that the log lacks. It needs the lock.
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

// setProcesses records which processes the task has.
func (j *journal) setProcesses(keys []session.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if slices.Equal(keys, j.record.keys()) {
		return
	}
	j.record.Processes = nil
	for _, key := range keys {
		j.record.Processes = append(j.record.Processes, processOf(key))
	}
	j.dirty.Notify()
}

// save writes the log and the record, with the stream's latest numbers.
func (j *journal) save() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.flushLog(); err != nil {
		return err
	}
	j.stream.Recount(context.Background(), os.Getenv)
	facts := j.stream.Facts()
	r := &j.record
	r.Activity = j.stream.Tool()
	r.Turns = j.stream.Outcome(0).Turns
	r.Refusals = j.stream.Refusals()
	r.Model = facts.Model
	r.Conversation = cmp.Or(facts.Conversation, r.Conversation)
	r.Tokens = facts.Tokens
	r.CostUSD = facts.CostUSD
	r.Changes = facts.Changes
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
	// timedOut is set if it ran past its deadline, and cancelled if the supervisor was told to end it.
	timedOut, cancelled bool
}

// close records the result, and takes no more output. Whether a cancelled
// task was stopped or has failed is left to the coordinator, which knows who asked.
func (j *journal) close(how ending) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.stream.Recount(context.Background(), os.Getenv) // a failure's reason may be only in the CLI's files
	outcome := j.stream.Outcome(how.exit)
	j.result = plain(outcome.Answer, headless.MaxRecord)
	if how.cancelled {
		return
	}
	r := &j.record
	failure := outcome.Why
	onlyExitStatusKnown := how.exit != 0 && failure != j.stream.Outcome(0).Why
	switch {
	case how.timedOut:
		failure = fmt.Sprintf("it timed out after %s", r.Deadline.Sub(r.Started))
	case onlyExitStatusKnown && j.lastStderr != "":
		failure += ": " + j.lastStderr
	}
	r.Ended = time.Now()
	r.Error = oneLine(failure, maxError)
	r.State = protocol.TaskDone
	if failure != "" {
		r.State = protocol.TaskFailed
		r.Reason = outcome.Reason.In(session.Error)
	}
}

func oneLine(text string, limit int) string { return session.Printable(plain(text, maxEvent), limit) }
