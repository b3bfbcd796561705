package task

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/tail"
)

// maxKept is how many finished tasks are kept, besides those whose result is unread.
const maxKept = 100

// Options say what a [Runner] works with.
type Options struct {
	// Dir holds a folder for each task.
	Dir   string
	Deck  *coordinator.Coordinator
	Files *tail.Watcher
	// Settings returns those in force.
	Settings func() *config.Settings
	Queue    Queue
	Locks    *sessionlock.Locks
}

// Queue takes the notices for a session whose lock is held.
type Queue interface {
	Add(ctx context.Context, s *session.Session, text string) (session.Result, error)
	// Withdraw takes back the prompts that start with lead.
	Withdraw(s *session.Session, lead string) error
}

// Runner is the coordinator's side of the tasks. It is safe for concurrent use.
type Runner struct {
	options Options

	ctx    context.Context // of the goroutines that follow tasks
	group  sync.WaitGroup
	loaded time.Time

	mu       sync.Mutex // guards the rest, and each task's fields but its folder
	tasks    []*task    // oldest first
	starting []string   // names
}

// task is a task as the coordinator follows it.
type task struct {
	folder string
	record
	// over is set once its processes have gone. Only then does its record tell of an end.
	over bool
	// stopping is set once someone has asked for that.
	stopping bool
	// waiters counts its starter's calls that wait for its end, and awaited is set if there was one when that came.
	waiters int
	awaited bool
	// queueing is set while its notice is handed to the queue, and unreachable while its starter cannot be told.
	queueing, unreachable bool
	// delivered counts the parts of its result that have reached their reader, from the first on.
	delivered int
	// changed is closed, and replaced, whenever the record or over changes.
	changed chan struct{}
}

// NewRunner returns a runner, which must be loaded before it is used.
func NewRunner(o Options) *Runner { return &Runner{options: o} }

// Load reads the tasks that earlier runs left, and follows them and all later ones until ctx ends.
func (r *Runner) Load(ctx context.Context) {
	r.ctx = ctx
	r.loaded = time.Now()
	var found []*task
	var damage error
	entries, _ := os.ReadDir(r.options.Dir) // there is none before the first task
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		folder := filepath.Join(r.options.Dir, entry.Name())
		rec, err := readRecord(folder)
		switch {
		case errors.Is(err, os.ErrNotExist):
			_ = os.RemoveAll(folder) // a start that a crash cut short
		case err != nil:
			damage = message.New("task_unreadable", "a task cannot be read: {cause}; remove {folder}", err, folder)
		default:
			found = append(found, &task{folder: folder, record: rec})
		}
	}
	if damage != nil {
		r.options.Deck.SetProblem("tasks", damage)
	}
	slices.SortFunc(found, func(a, b *task) int { return a.Started.Compare(b.Started) })
	r.add(found...)
}

// Close returns once nothing is followed any more. The tasks carry on.
func (r *Runner) Close() { r.group.Wait() }

// add lists tasks, each in the place of any that had its name, and follows them.
func (r *Runner) add(tasks ...*task) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range tasks {
		if old := r.named(t.Name); old != nil && old.over {
			r.forget(old)
		}
		t.changed = make(chan struct{})
		t.over = t.State != protocol.TaskRunning && !proc.Alive(t.Guard.key())
		r.tasks = append(r.tasks, t)
		r.publish(t)
	}
	r.prune(time.Now())
	for _, t := range tasks {
		r.group.Go(func() { r.follow(t) })
	}
}

// prune deletes the finished tasks that are too old, or too many. It needs the lock.
func (r *Runner) prune(now time.Time) {
	finished := slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return !t.over })
	slices.SortFunc(finished, func(a, b *task) int { return b.Ended.Compare(a.Ended) })
	kept := 0
	for _, t := range finished {
		switch {
		case r.options.Settings().Delegate.Expired(now.Sub(t.Ended), t.unread()):
			r.forget(t)
		case t.unread():
			// It is kept, and does not count.
		case kept == maxKept:
			r.forget(t)
		default:
			kept++
		}
	}
}

// forget takes a task off the deck, and deletes its folder. It needs the lock.
func (r *Runner) forget(t *task) {
	t.Seen = true
	t.Told = true
	r.publish(t)
	r.tasks = slices.DeleteFunc(r.tasks, func(other *task) bool { return other == t })
	_ = os.RemoveAll(t.folder) // or else at the next start
}

// named returns the task with a name, or nil. It needs the lock.
func (r *Runner) named(name string) *task {
	if i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.Name == name }); i >= 0 {
		return r.tasks[i]
	}
	return nil
}

// snapshot returns a copy of a task as it is now.
func (r *Runner) snapshot(t *task) task {
	r.mu.Lock()
	defer r.mu.Unlock()
	return *t
}

// update changes a task and publishes it. The record of one that is over is the coordinator's to write.
func (r *Runner) update(t *task, change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	if t.over {
		_ = t.write(t.folder) // at worst the next run shows it again
	}
	r.publish(t)
	close(t.changed)
	t.changed = make(chan struct{})
}

// follow keeps a task up to date until it is over, stops the tasks that it started, and notifies its starter.
func (r *Runner) follow(t *task) {
	if current := r.snapshot(t); !current.over {
		sawEnd := proc.Alive(current.Guard.key())
		r.followRecord(t, current.Guard.key(), current.Supervisor.key())
		if r.ctx.Err() != nil {
			return
		}
		r.finish(t, sawEnd)
	}
	r.stopSubtasks(r.snapshot(t).Guard) // it may have ended while no coordinator ran
	r.notifyStarter(t)
}

// followRecord copies a task's record whenever it is rewritten, until its supervisors have ended.
func (r *Runner) followRecord(t *task, supervisors ...session.Key) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	r.group.Go(func() {
		defer cancel()
		for _, key := range supervisors {
			_ = proc.Wait(ctx, key) // it fails only with ctx
		}
	})
	read := func() {
		if rec, err := readRecord(t.folder); err == nil {
			r.update(t, func() { t.replaceRecord(rec) })
		}
	}
	changes := r.options.Files.Changes(ctx, 0, filepath.Join(t.folder, recordFile))
	read()
	for range changes {
		read()
	}
	read()
}

// replaceRecord takes the supervisor's record, but keeps Told, which only the coordinator knows.
func (t *task) replaceRecord(rec record) {
	rec.Told = t.Told
	t.record = rec
}

// finish ends the processes that a task's supervisors have left behind, and marks it as over.
// sawEnd is set if the supervisors ended while this coordinator ran.
func (r *Runner) finish(t *task, sawEnd bool) {
	last := r.snapshot(t)
	endStrays(t.folder, last.keys())
	r.update(t, func() { t.markOver(sawEnd) })
}

// markOver also says how the task ended, if its supervisor did not get to that.
func (t *task) markOver(sawEnd bool) {
	t.over = true
	t.awaited = t.waiters > 0
	t.Processes = nil
	if t.State != protocol.TaskRunning {
		return
	}
	t.Ended = t.Heard
	if sawEnd {
		t.Ended = time.Now()
	}
	if t.stopping {
		t.State = protocol.TaskStopped
		return
	}
	t.State = protocol.TaskFailed
	t.Reason = session.ReasonCrashed
	t.Error = "its supervisor was killed, or the machine went down"
}
