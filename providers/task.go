package providers

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// TaskCommand is the first argument of a process that supervises a delegated task.
// All that runs below one is the task's: never a session of its own, and never the person.
const TaskCommand = "supervise-task"

func supervises(args []string) bool { return len(args) > 1 && args[1] == TaskCommand }

// inTask reports whether a task's supervisor is above pid.
func inTask(pid int) bool {
	return slices.ContainsFunc(proc.Lineage(pid), func(p proc.Process) bool { return supervises(proc.Args(p.PID)) })
}

// KeyOf returns the identity of a live process.
func KeyOf(pid int) (session.Key, error) {
	p, err := proc.Stat(pid)
	return p.Key(), err
}

// AwaitExit returns nil once the process has ended, or the error of ctx.
func AwaitExit(ctx context.Context, key session.Key) error { return proc.Wait(ctx, key) }

// End asks processes to exit, and kills those that have not within grace.
func End(ctx context.Context, grace time.Duration, keys ...session.Key) error {
	return proc.End(ctx, grace, keys...)
}

// Trees lists those of the roots that still run, and then all that descend from them, each once.
func Trees(roots ...session.Key) (all []session.Key) {
	listed := map[session.Key]bool{}
	add := func(p proc.Process, err error) {
		if err == nil && !listed[p.Key()] {
			all, listed[p.Key()] = append(all, p.Key()), true
		}
	}
	for _, root := range roots {
		add(proc.Again(root))
	}
	for i := 0; i < len(all); i++ {
		for _, pid := range proc.Children(all[i].PID) {
			if child, err := proc.Stat(pid); child.Parent == all[i].PID { // or its pid was reused just now
				add(child, err)
			}
		}
	}
	return all
}
