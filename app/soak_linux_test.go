package app

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// measured starts a daemon that tells its vitals.
func (u *user) measured() *apptest.Process {
	u.Env = append(u.Env, vitalsEnv+"="+u.Root)
	return u.Daemon()
}

func (u *user) vitals(p *apptest.Process) (v vitals) {
	u.T.Helper()
	var conn net.Conn
	u.Wait("its vitals", func() bool {
		conn, _ = net.Dial("unix", vitalsSocket(u.Root, p.Process.Pid)) // it may not listen yet
		return conn != nil
	})
	defer conn.Close()
	u.Must(json.NewDecoder(conn).Decode(&v))
	return v
}

// size is that of a file in the state folder.
func (u *user) size(name string) int {
	info, err := os.Stat(u.StatePath(name))
	if err != nil {
		return 0
	}
	return int(info.Size())
}

// load is all that must not grow.
type load struct{ Goroutines, Heap, Descriptors, Log, Store int }

// within allows for what starts late, for the store's journal, and for an hour's memory of the agents that have ended.
func (l load) within(base load) bool {
	return l.Goroutines <= base.Goroutines+2 && l.Descriptors <= base.Descriptors+2 && l.Log <= base.Log+4<<10 &&
		l.Heap <= base.Heap+1<<20 && l.Store <= base.Store+512<<10
}

func summarize(s deck.Status) string {
	const clock = "05.000"
	parts := []string{time.Now().Format(clock)}
	for _, x := range s.Sessions {
		parts = append(parts, fmt.Sprintf("| %d %s by %s since %s", x.PID, x.State, x.Source, x.Since.Format(clock)))
		for _, a := range s.Alerts {
			if a.Session == x.ID {
				parts = append(parts, "rang", a.Ring.Format(clock))
			}
		}
	}
	return strings.Join(parts, " ")
}

// Agents go through their states side by side, and after each lap the oldest gives way to a new one.
func TestSoak(t *testing.T) {
	const crowd = 5
	u := newUser(t)
	daemon := u.measured()
	rung, rings := map[int]int{}, map[string]time.Time{}
	var recent []string // to show how a wrong ring came about
	await := u.statuses(func(s deck.Status) {
		recent = append(recent[max(0, len(recent)-20):], summarize(s))
		for _, a := range s.Alerts {
			if !a.Ring.Equal(rings[a.Session]) {
				rings[a.Session] = a.Ring
				rung[s.Find(a.Session).PID]++
			}
		}
	})
	var agents []*providertest.StandIn
	alerts, changes := map[int]int{}, 0
	all := func(state session.State) {
		for _, agent := range agents {
			agent.Set(state)
			if changes++; state.Alerts() {
				alerts[agent.PID]++
			}
		}
		await(func(s deck.Status) bool {
			return len(s.Sessions) == len(agents) && !slices.ContainsFunc(s.Sessions, func(s session.Session) bool { return s.State != state })
		})
		for _, agent := range agents {
			if rung[agent.PID] > alerts[agent.PID] {
				t.Fatalf("pid %d rang once too often on its way to %s:\n%s", agent.PID, state, strings.Join(recent, "\n"))
			}
		}
	}
	lap := func() {
		for len(agents) < crowd {
			agents = append(agents, u.StandIn(providertest.Options{Open: u.Bare}))
		}
		for range sized(10, 100) {
			for _, state := range []session.State{session.Running, session.NeedsApproval, session.Running, session.NeedsInput} {
				all(state)
			}
		}
		all(session.Done)
		agents[0].Kill()
		agents = agents[1:]
		await(func(s deck.Status) bool { return len(s.Sessions) == len(agents) })
	}
	measure := func() load {
		v := u.vitals(daemon)
		return load{v.Goroutines, v.Heap, descriptors(daemon), u.size("agentdeck.log"), u.size("agentdeck.db") + u.size("agentdeck.db-wal")}
	}

	lap()
	base := measure()
	for changes < sized(400, 100_000) {
		lap()
	}
	var last load
	defer func() { t.Logf("after one lap %+v, and after %d changes %+v", base, changes, last) }()
	u.Wait("no growth", func() bool {
		last = measure()
		return last.within(base)
	})
	for pid, want := range alerts {
		if rung[pid] != want {
			t.Errorf("an agent's %d alerts rang %d times", want, rung[pid])
		}
	}
}
