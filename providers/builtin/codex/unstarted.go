package codex

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// A rollout says nothing of an approval. Where no daemon or screen does either, it shows only as a call that does not start.
const (
	// startsWithin is how long a command that needs no approval may take to get a process, and a patch to be applied.
	startsWithin = 3 * time.Second
	// No file changes when a command is approved, so a waiting one is checked at growing intervals, of up to longestPoll.
	longestPoll = 5 * time.Second
	// threadVariable names the thread in each of its commands.
	threadVariable = "CODEX_THREAD_ID"
)

// gatedTools do nothing before they are approved, and show it at once afterwards.
var gatedTools = []string{"exec_command", "shell_command", "shell", "apply_patch"}

// checkUnstarted reports whether the thread's open call waits for approval, and when to ask again.
// server is the process that runs the thread.
func (l *log) checkUnstarted(server session.Key, now time.Time) (waits bool, recheck time.Time) {
	r := &l.rollout
	if !r.turn.Open() || len(r.task.calls) == 0 || !r.asksPerson {
		return false, time.Time{}
	}
	open := &r.task.calls[len(r.task.calls)-1]
	if open.started || !slices.Contains(gatedTools, open.tool) || open.at.Before(l.loadedAt) {
		return false, time.Time{}
	}
	due := open.at.Add(startsWithin)
	if provider.Upcoming(due, now) {
		return false, due
	}
	open.started = runsCommand(server, l.id, open.at)
	if open.started {
		return false, time.Time{}
	}
	waited := now.Sub(open.at)
	return true, now.Add(min(waited/4, longestPoll))
}

// runsCommand reports whether the server has a process, begun since a call, that may be a command of the thread.
func runsCommand(server session.Key, thread string, called time.Time) bool {
	const clockSlack = time.Second
	for _, key := range proc.Trees(server) {
		p, err := proc.Again(key)
		if err != nil || p.PID == server.PID || p.Started.Before(called.Add(-clockSlack)) {
			continue
		}
		env := proc.Env(p.PID, threadVariable, "PATH")
		unreadable := len(env) == 0
		if unreadable || env[threadVariable] == thread {
			return true
		}
	}
	return false
}

// asksPerson reports whether, by a turn's settings, the person answers its approvals. A model may review them instead.
func asksPerson(turnContext []byte) bool {
	reviewer := text(turnContext, "payload.approvals_reviewer")
	policy := gjson.GetBytes(turnContext, "payload.approval_policy")
	return policy.Exists() && policy.Str != "never" && (reviewer == "" || reviewer == "user")
}
