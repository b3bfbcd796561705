package queue

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/atomicfile"
)

// maxQueued is how many prompts one session's queue takes.
const maxQueued = 100

// A prompt's file is named for the time of its last move, and ends in where it stands.
const (
	queuedExt = ".queued"
	sentExt   = ".sent"
)

// outbox keeps each prompt in an owner-only file until it is seen to arrive. The
// database would keep the text in its journal. It is safe for concurrent use.
type outbox struct {
	dir string

	mu      sync.Mutex // guards the rest
	prompts []prompt   // oldest first
	last    int64      // the newest time given out
}

// prompt is a file of the outbox. It is held whole, so that a file that is deleted can be written again.
type prompt struct {
	contents
	at   int64 // nanoseconds since 1970, and unique
	sent bool
}

// contents is what a file holds.
type contents struct {
	// ID only names the session in messages: a prompt binds to the rest.
	ID       string `json:"id"`
	PID      int    `json:"pid"`
	Start    int64  `json:"start"`
	Thread   string `json:"thread,omitempty"`
	Continue bool   `json:"continue,omitempty"`
	Text     string `json:"text"`
	// NotBefore is set, in seconds since 1970, on a Continue that waits for a limit to reset.
	NotBefore int64 `json:"not_before,omitempty"`
	// Script is set on the prompt that an agent was started with. With ScriptStart, it names the process that started it.
	Script      int   `json:"script,omitempty"`
	ScriptStart int64 `json:"script_start,omitempty"`
}

func (c contents) key() session.Key {
	return session.Key{Host: session.Local, PID: c.PID, Start: c.Start, Thread: c.Thread}
}

// openOutbox reads dir. It is usable even with an error, which names each file that was left alone.
func openOutbox(dir string) (*outbox, error) {
	o := &outbox{dir: dir}
	files, err := os.ReadDir(dir) // sorted by name, and so by time
	if errors.Is(err, os.ErrNotExist) {
		return o, nil
	}
	problems := []error{err}
	for _, file := range files {
		ext := filepath.Ext(file.Name())
		at, err := strconv.ParseInt(strings.TrimSuffix(file.Name(), ext), 10, 64)
		if err != nil {
			continue // not a file of ours
		}
		p := prompt{at: at, sent: ext == sentExt}
		p.contents, err = o.read(p)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		o.prompts = append(o.prompts, p)
		o.last = at
	}
	return o, errors.Join(problems...)
}

func (o *outbox) path(p prompt) string {
	name := filepath.Join(o.dir, strconv.FormatInt(p.at, 10))
	if p.sent {
		return name + sentExt
	}
	return name + queuedExt
}

func (o *outbox) read(p prompt) (contents, error) {
	data, err := os.ReadFile(o.path(p))
	if err != nil {
		return contents{}, err
	}
	var c contents
	if err := json.Unmarshal(data, &c); err != nil {
		return contents{}, message.New("prompt_damaged", "the prompt in {path} is damaged, and will not be sent; remove the file", o.path(p))
	}
	return c, nil
}

// nextTime returns the present time, or a later one if that was given out already. It needs the lock.
func (o *outbox) nextTime() int64 {
	if len(o.prompts) == 0 && session.Ahead(time.Unix(0, o.last), time.Now()) {
		o.last = 0 // the clock was set back, and no prompt needs its order kept
	}
	o.last = max(o.last+1, time.Now().UnixNano())
	return o.last
}

// add stores a prompt at the end of the session's queue, and binds it to that session.
func (o *outbox) add(s *session.Session, c contents) (prompt, error) {
	queued, _ := o.of(s.Key)
	if len(queued) >= maxQueued {
		return prompt{}, message.New("queue_full", "the queue of {session} is full, with {limit} prompts; wait, or clear it", s.ID, maxQueued)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	c.ID = s.ID
	c.PID = s.PID
	c.Start = s.Start
	c.Thread = s.Thread
	p := prompt{contents: c, at: o.nextTime()}
	if err := o.write(p); err != nil {
		return p, message.New("prompt_not_stored", "cannot store the prompt: {cause}", err)
	}
	o.prompts = append(o.prompts, p)
	return p, nil
}

func (o *outbox) write(p prompt) error {
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(o.path(p), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	writeErr := json.NewEncoder(file).Encode(p.contents)
	syncErr := file.Sync()
	closeErr := file.Close()
	err = errors.Join(writeErr, syncErr, closeErr)
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to tell
	}
	return err
}

// restore writes each prompt again whose file has been deleted, and reports whether there was one.
func (o *outbox) restore() (missing bool, _ error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.prompts {
		if _, err := os.Stat(o.path(p)); !errors.Is(err, os.ErrNotExist) {
			continue
		}
		missing = true
		if err := o.write(p); err != nil {
			return true, message.New("prompt_not_restored", "cannot store a queued prompt again: {cause}", err)
		}
	}
	return missing, nil
}

// markSent moves a prompt out of the queue, before anything is sent: a crash then leaves it unconfirmed.
func (o *outbox) markSent(p prompt) (prompt, error) {
	o.mu.Lock()
	sent := prompt{contents: p.contents, at: o.nextTime(), sent: true}
	o.mu.Unlock()
	return sent, o.move(p, sent)
}

func (o *outbox) move(from, to prompt) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	err := atomicfile.Rename(o.path(from), o.path(to))
	if errors.Is(err, os.ErrNotExist) && slices.Contains(o.prompts, from) {
		err = o.write(to)
	}
	if err != nil {
		return message.New("queue_not_updated", "cannot update the queue: {cause}", err)
	}
	i := slices.Index(o.prompts, from)
	if i >= 0 {
		o.prompts[i] = to
	}
	return nil
}

// remove deletes prompts. One whose file cannot be deleted is still not sent in this run.
func (o *outbox) remove(prompts ...prompt) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.prompts = slices.DeleteFunc(o.prompts, func(p prompt) bool { return slices.Contains(prompts, p) })
	for _, p := range prompts {
		failed := os.Remove(o.path(p))
		if !errors.Is(failed, os.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

func (o *outbox) all() []prompt {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.prompts)
}

// of returns a session's prompts.
func (o *outbox) of(key session.Key) (queued, sent []prompt) {
	for _, p := range o.all() {
		switch {
		case p.key() != key:
		case p.sent:
			sent = append(sent, p)
		default:
			queued = append(queued, p)
		}
	}
	return queued, sent
}

// continues returns those of a session's queued prompts that Continue put there.
func (o *outbox) continues(key session.Key) []prompt {
	queued, _ := o.of(key)
	return slices.DeleteFunc(queued, func(p prompt) bool { return !p.Continue })
}
