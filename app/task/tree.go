package task

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

const (
	// exitWithin is how long a task's processes are given to exit, before they are killed.
	exitWithin = 3 * time.Second
	// killWithin is how long they are killed again and again after that. One of another user's cannot be killed at all.
	killWithin = 5 * time.Second
)

// folderVariable names a task's folder in all its processes, so that one is found even after it has lost its parents.
const folderVariable = "AGENTDECK_TASK_FOLDER"

// tree is this process's one child, and all that descends from it.
type tree struct {
	self session.Key
	// group is the process that leads a group of them, or zero. At first it is the child.
	group int
	// exited gets the child's exit status.
	exited chan int
	// reaped is closed once this process has no children.
	reaped chan struct{}
	// known keeps hold of processes that the system hands to init when their parent ends.
	known []session.Key
}

// startTree calls start, which must start cmd, and takes charge of all that descends from it.
// Nothing else in this process may start or wait for a child.
func startTree(cmd *exec.Cmd, start func() error) (*tree, error) {
	self, err := proc.KeyOf(os.Getpid())
	if err != nil {
		return nil, message.New("task_processes_not_held", "cannot take charge of the task's processes: {cause}", err)
	}
	if err := adoptOrphans(); err != nil {
		return nil, message.New("task_processes_not_held", "cannot take charge of the task's processes: {cause}", err)
	}
	if err := start(); err != nil {
		return nil, err
	}
	t := &tree{self: self, group: cmd.Process.Pid, exited: make(chan int, 1), reaped: make(chan struct{})}
	if child, err := proc.KeyOf(t.group); err == nil {
		t.known = append(t.known, child)
	}
	go func() {
		defer close(t.reaped)
		reap(cmd, t.exited)
	}()
	return t, nil
}

// processes lists the processes that run now.
func (t *tree) processes() []session.Key {
	all := proc.Trees(slices.Concat([]session.Key{t.self}, t.known, groupMembers(t.group))...)
	t.known = all[min(1, len(all)):] // the first is this process
	return t.known
}

// end ends every process of the tree.
func (t *tree) end() {
	endAll(exitWithin, func() (left []session.Key, over bool) {
		select {
		case <-t.reaped:
			left = t.processes()
			return left, len(left) == 0
		default: // a listing can miss a process that changes parents meanwhile
			return t.processes(), false
		}
	})
	if t.group != 0 {
		killGroup(t.group)
	}
}

// endStrays ends what is left of the task in folder: the known processes, those that have its variable, and all below them.
func endStrays(folder string, known []session.Key) {
	endAll(exitWithin, func() ([]session.Key, bool) {
		roots := known
		if runtime.GOOS != "windows" { // where none can leave its job
			roots = slices.Concat(known, proc.Inheritors(folderVariable, folder))
		}
		left := proc.Trees(roots...)
		return left, len(left) == 0
	})
}

// endAll ends the processes that list finds, until it says that all is over. Only those of the first listing get time to exit.
func endAll(grace time.Duration, list func() (left []session.Key, over bool)) {
	ctx, cancel := context.WithTimeout(context.Background(), grace+killWithin)
	defer cancel()
	for ctx.Err() == nil {
		left, over := list()
		if over {
			return
		}
		_ = proc.End(ctx, grace, left...) // the next listing shows what is left
		grace = 0
		time.Sleep(5 * time.Millisecond)
	}
}
