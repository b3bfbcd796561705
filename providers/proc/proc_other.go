//go:build !linux

package proc

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

func handle(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }

// Args returns the command line. It may hold a prompt, so it must not be shown.
func Args(pid int) []string {
	args, _ := handle(pid).CmdlineSlice() // unreadable is empty
	return args
}

// Dir returns the working folder, or "" if it cannot be read.
func Dir(pid int) string {
	dir, _ := handle(pid).Cwd()
	if dir == "" {
		return ""
	}
	return filepath.Clean(dir) // on Windows it ends in a separator
}

// snapshotFor is how long one listing of all processes serves, so that a walk of every pane costs one.
const snapshotFor = 200 * time.Millisecond

var snapshot struct {
	sync.Mutex
	taken    time.Time
	children map[int][]int
}

// Children lists the direct children.
func Children(pid int) []int {
	parent, err := Stat(pid)
	if err != nil {
		return nil
	}
	snapshot.Lock()
	if time.Since(snapshot.taken) > snapshotFor {
		snapshot.children = childrenByParent()
		snapshot.taken = time.Now()
	}
	children := slices.Clone(snapshot.children[pid])
	snapshot.Unlock()
	// On Windows an orphan goes on naming its parent's pid, whoever has that now.
	return slices.DeleteFunc(children, func(child int) bool {
		p, err := Stat(child)
		return err != nil || p.Parent != pid || p.Start < parent.Start
	})
}

// TellsOpenFiles is set where [OpenFiles] works.
const TellsOpenFiles = false

// OpenFiles lists what the process holds open, where the system tells.
func OpenFiles(int) []string { return nil }

// OpenForWriting is [OpenFiles] without those that the process only reads.
func OpenForWriting(int) []string { return nil }

// interruptible calls interrupt when ctx ends. Once done has returned, it neither runs nor will, so its handle may be closed.
func interruptible(ctx context.Context, interrupt func()) (done func()) {
	ran := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(ran)
		interrupt()
	})
	return func() {
		if !stop() {
			<-ran
		}
	}
}

// lastPID is 0, since the system does not tell.
func lastPID() int { return 0 }
