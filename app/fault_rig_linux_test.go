package app

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/providertest"
)

var soak = flag.Bool("soak", false, "run the faults at full size")

// sized returns the size for make test, or for make soak.
func sized(small, full int) int {
	if *soak {
		return full
	}
	return small
}

// typistRules know a CLI that takes one prompt, and then runs for ever.
const typistRules = `
name = "typist"
[process]
names = ["typist"]
[[screen]]
state = "running"
all = ['^working']
[[screen]]
state = "idle"
all = ['^>']
[prompt]
box = '\A>(.*)\z'
`

// newTypistUser returns a user who has that CLI. It adds each line that it reads to ~/typed.
func newTypistUser(u *user) *user {
	u.Write(".config/agentdeck/rules/typist.toml", []byte(typistRules))
	u.Write("typist", []byte(`printf '> '; while read -r line; do echo "$line" >>~/typed; printf '\033[H\033[Jworking'; done`))
	return u
}

// typist starts one, and returns it once it is idle.
func (u *user) typist() session.Session {
	u.T.Helper()
	pane := u.pane("exec sh ~/typist")
	return u.awaitSession("a typist", func(s session.Session) bool {
		return s.Provider == "typist" && s.Pane == pane && s.State == session.Idle
	})
}

func (u *user) awaitSession(what string, ok func(session.Session) bool) (found session.Session) {
	u.T.Helper()
	u.Await(what, func(status deck.Status) bool {
		for _, found = range status.Sessions {
			if ok(found) {
				return true
			}
		}
		return false
	})
	return found
}

// alertOf waits until a session has an alert of the given kind.
func (u *user) alertOf(id string, kind session.State) (found session.Alert) {
	u.T.Helper()
	u.Await(fmt.Sprint("the alert ", id, ":", kind), func(status deck.Status) bool {
		for _, found = range status.Alerts {
			if found.Session == id && found.Kind == kind {
				return true
			}
		}
		return false
	})
	return found
}

// rings has the first stand-in enter a state, which must call for a notification.
func (u *user) rings(agent *providertest.StandIn, state session.State) session.Alert {
	u.T.Helper()
	agent.Set(state)
	alert := u.alertOf("claude-1", state)
	if alert.Ring.IsZero() {
		u.T.Errorf("%s did not ring", state)
	}
	return alert
}

// watched returns a daemon that has seen a stand-in start a turn.
func (u *user) watched(o providertest.Options) (*apptest.Process, *providertest.StandIn) {
	u.T.Helper()
	agent, daemon := u.StandIn(o), u.Daemon()
	agent.Set(session.Running)
	u.Sees("claude-1:running")
	return daemon, agent
}

// transcript returns the path of a stand-in's.
func (u *user) transcript(agent *providertest.StandIn) string {
	u.T.Helper()
	paths, _ := filepath.Glob(fmt.Sprintf("%s/.claude/projects/*/*%012d.jsonl", u.Home, agent.PID)) // the pattern is valid
	if len(paths) != 1 {
		u.T.Fatalf("its transcripts are %q", paths)
	}
	return paths[0]
}

// statuses returns a function that waits for the next status that is ok. It shows each to seen.
func (u *user) statuses(seen func(deck.Status)) (await func(ok func(deck.Status) bool) deck.Status) {
	b := u.bridge()
	last := b.ask(`{"token":"TOKEN","op":"status","follow":true,"no_frame":true}`).Status.Domain()
	return func(ok func(deck.Status) bool) deck.Status {
		u.T.Helper()
		b.prolong()
		for !ok(last) {
			var r struct{ Status protocol.Status }
			if err := b.answers.Decode(&r); err != nil {
				shown, _ := json.Marshal(protocol.StatusOf(last))
				u.T.Fatalf("%v; the last status was %s", err, shown)
			}
			last = r.Status.Domain()
			seen(last)
		}
		return last
	}
}

// freeze stops one of the test's own processes until thaw is called, or the test ends.
func (u *user) freeze(pid int) (thaw func()) {
	u.T.Helper()
	p, err := os.FindProcess(pid)
	u.Must(err)
	u.Must(p.Signal(syscall.SIGSTOP))
	thaw = func() { _ = p.Signal(syscall.SIGCONT) } // it may have ended
	u.T.Cleanup(thaw)
	u.Wait("it to stop", func() bool { return strings.Contains(procFile(pid, "status"), "State:\tT") })
	return thaw
}

func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // empty once it has ended
	return string(data)
}

// figure reads a named number from one of the process's files in /proc.
func figure(p *apptest.Process, file, name string) (n int) {
	_, after, _ := strings.Cut(procFile(p.Process.Pid, file), name+":")
	_, _ = fmt.Sscan(after, &n) // zero once it has ended
	return n
}

func descriptors(p *apptest.Process) int {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.Process.Pid)) // none once it has ended
	return len(entries)
}

func (b *bridge) prolong() { b.u.Must(b.conn.SetDeadline(time.Now().Add(testwait.Timeout))) }
