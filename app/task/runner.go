package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// maxKept is how many finished tasks are kept, besides those whose result is unread.
const maxKept = 100

// Runner is the coordinator's side of the tasks. Its fields must be set, and
// [Runner.Load] called, before it is used. It is safe for concurrent use.
type Runner struct {
	// Dir holds a folder for each task.
	Dir   string
	Deck  *coordinator.Coordinator
	Files providers.Files
	// Settings returns those in force.
	Settings func() *config.Settings

	life  context.Context // of the goroutines that follow tasks
	group sync.WaitGroup

	mu       sync.Mutex // guards the rest, and each task's fields but its folder
	tasks    []*task    // oldest first
	starting []string   // names
}

// task is one as the coordinator follows it.
type task struct {
	folder string
	record
	// over is set once its processes have gone. Only then does its record tell of an end.
	over bool
	// stopping is set once someone has asked for that.
	stopping bool
	// delivered counts the parts of its result that have reached their reader, from the first on.
	delivered int
	// changed is closed, and replaced, whenever the record or over changes.
	changed chan struct{}
}

// Load takes up the tasks that earlier runs left, and follows them and all later ones until ctx ends.
func (r *Runner) Load(ctx context.Context) {
	r.life = ctx
	var found []*task
	var damage error
	entries, _ := os.ReadDir(r.Dir) // there is none before the first task
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		folder := filepath.Join(r.Dir, entry.Name())
		switch rec, err := readRecord(folder); {
		case errors.Is(err, os.ErrNotExist):
			_ = os.RemoveAll(folder) // a start that a crash cut short
		case err != nil:
			damage = fmt.Errorf("a task cannot be read: %w; remove %s", err, folder)
		default:
			found = append(found, &task{folder: folder, record: rec})
		}
	}
	if damage != nil {
		r.Deck.SetProblem("tasks", damage)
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
		t.changed, t.over = make(chan struct{}), t.State != Running && !providers.Alive(t.Guard.key())
		r.tasks = append(r.tasks, t)
		r.publish(t)
	}
	r.prune(time.Now())
	for _, t := range tasks {
		r.group.Go(func() { r.follow(t) })
	}
}

// prune needs the lock.
func (r *Runner) prune(now time.Time) {
	finished := slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return !t.over })
	slices.SortFunc(finished, func(a, b *task) int { return b.Ended.Compare(a.Ended) })
	kept := 0
	for _, t := range finished {
		switch {
		case r.Settings().Delegate.Expired(now.Sub(t.Ended), t.unread()):
			r.forget(t)
		case t.unread():
		case kept == maxKept:
			r.forget(t)
		default:
			kept++
		}
	}
}

// forget needs the lock.
func (r *Runner) forget(t *task) {
	t.Seen, t.Told = true, true
	r.publish(t)
	r.tasks = slices.DeleteFunc(r.tasks, func(other *task) bool { return other == t })
	_ = os.RemoveAll(t.folder) // or else at the next start
}

// named needs the lock.
func (r *Runner) named(name string) *task {
	if i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.Name == name }); i >= 0 {
		return r.tasks[i]
	}
	return nil
}

// look returns a copy of a task as it is now.
func (r *Runner) look(t *task) task {
	r.mu.Lock()
	defer r.mu.Unlock()
	return *t
}

// edit changes a task and publishes it. The record of one that is over is the coordinator's to write.
func (r *Runner) edit(t *task, change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(); t.over {
		_ = t.write(t.folder) // at worst the next run shows it again
	}
	r.publish(t)
	close(t.changed)
	t.changed = make(chan struct{})
}

// follow sees a task to its end, and tells its starter.
func (r *Runner) follow(t *task) {
	if now := r.look(t); !now.over {
		witnessed := providers.Alive(now.Guard.key())
		r.mirror(t, now.Guard.key(), now.Supervisor.key())
		if r.life.Err() != nil {
			return
		}
		r.finish(t, witnessed)
	}
	r.stopOffspring(r.look(t).Guard) // it may have ended while no coordinator ran
	r.tell(t)
}

// mirror copies a task's record whenever it is rewritten, until its supervisors have ended.
func (r *Runner) mirror(t *task, supervisors ...session.Key) {
	ctx, cancel := context.WithCancel(r.life)
	defer cancel()
	r.group.Go(func() {
		defer cancel()
		for _, key := range supervisors {
			_ = providers.AwaitExit(ctx, key) // it fails only with ctx
		}
	})
	read := func() {
		if rec, err := readRecord(t.folder); err == nil {
			r.edit(t, func() { t.take(rec) })
		}
	}
	changes := r.Files.Changes(ctx, 0, filepath.Join(t.folder, recordFile))
	read()
	for range changes {
		read()
	}
	read()
}

// take replaces the record with the supervisor's, which does not know that the starter needs no notice.
func (t *task) take(rec record) {
	rec.Told = t.Told
	t.record = rec
}

// finish closes the record of a task whose supervisors have gone, whether or not they were done with it.
func (r *Runner) finish(t *task, witnessed bool) {
	last := r.look(t)
	sweep(exitWithin, func() ([]session.Key, bool) {
		left := providers.Trees(last.keys()...)
		return left, len(left) == 0
	})
	r.edit(t, func() {
		t.over, t.Processes = true, nil
		if t.State != Running {
			return
		}
		if t.Ended = t.Heard; witnessed {
			t.Ended = time.Now()
		}
		if t.State = Stopped; !t.stopping {
			t.State, t.Error = Failed, "its supervisor was killed, or the machine went down"
		}
	})
}
