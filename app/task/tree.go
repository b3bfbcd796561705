package task

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers"
)

const (
	// exitWithin is how long a task's processes are given to exit, before they are killed.
	exitWithin = 3 * time.Second
	// killWithin is how long they are pursued after that. One of another user's cannot be killed at all.
	killWithin = 5 * time.Second
)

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

// plant has start start cmd. Nothing else in this process may start or wait for a child.
func plant(cmd *exec.Cmd, start func() error) (*tree, error) {
	self, err := providers.KeyOf(os.Getpid())
	if err == nil {
		err = adoptOrphans()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take charge of the task's processes: %w", err)
	}
	if err := start(); err != nil {
		return nil, err
	}
	t := &tree{self: self, group: cmd.Process.Pid, exited: make(chan int, 1), reaped: make(chan struct{})}
	if child, err := providers.KeyOf(t.group); err == nil {
		t.known = append(t.known, child)
	}
	go func() {
		defer close(t.reaped)
		reap(cmd, t.exited)
	}()
	return t, nil
}

// census lists the processes that run now.
func (t *tree) census() []session.Key {
	all := providers.Trees(append([]session.Key{t.self}, t.known...)...)
	t.known = all[min(1, len(all)):]
	return t.known
}

// end leaves no process.
func (t *tree) end() {
	sweep(exitWithin, func() (left []session.Key, over bool) {
		select {
		case <-t.reaped:
			left = t.census()
			return left, len(left) == 0
		default: // a census can miss a process that changes parents meanwhile
			return t.census(), false
		}
	})
	if t.group != 0 {
		killGroup(t.group)
	}
}

// sweep ends the processes that look finds, until it says that all is over. Only the first that it finds get the grace.
func sweep(grace time.Duration, look func() (left []session.Key, over bool)) {
	ctx, cancel := context.WithTimeout(context.Background(), grace+killWithin)
	defer cancel()
	for ; ctx.Err() == nil; grace = 0 {
		left, over := look()
		if over {
			return
		}
		_ = providers.End(ctx, grace, left...) // the next look tells
		time.Sleep(5 * time.Millisecond)
	}
}
