package app

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agentdeck/app/apptest"
	"agentdeck/app/store"
	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// doomed starts a daemon, and returns a function that kills it along with any tmux command that it has under way.
func (u *user) doomed() (kill func()) {
	cmd := u.Command(u.Program, "daemon")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stop := u.Background(cmd)
	return func() {
		u.T.Helper()
		u.Must(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
		if stop(); cmd.ProcessState.Exited() {
			u.T.Fatalf("the daemon had ended by itself: %v", cmd.ProcessState)
		}
	}
}

// stored returns the event that the next run would recall of a session. It reads a copy, and so mends nothing.
func (u *user) stored(id string) attention.Event {
	u.T.Helper()
	dir := u.T.TempDir()
	for _, name := range []string{"agentdeck.db", "agentdeck.db-wal"} {
		data, _ := os.ReadFile(u.StatePath(name)) // there may be no journal
		u.Must(os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	s, err := store.Open(filepath.Join(dir, "agentdeck.db"))
	u.Must(err)
	defer s.Close()
	m, _, err := s.Recall()
	u.Must(err)
	for _, record := range m.Records {
		if record.ID() == id {
			return record.Attention.Event
		}
	}
	return attention.Event{}
}

func (u *user) awaitStored(kind session.State) {
	u.T.Helper()
	u.Wait("the store to have "+kind.String(), func() bool { return u.stored("claude-1").Kind == kind })
}

// randomMoment lets up to a second pass, and mostly far less.
func randomMoment() { time.Sleep(rand.N(time.Millisecond << (2 + rand.N(9)))) }

// accountsFor waits until a prompt was typed, is listed with the reason why not, or was never promised.
func (u *user) accountsFor(typist session.Session, text string, promised bool) session.Session {
	u.T.Helper()
	return u.awaitSession("its queue to settle", func(s session.Session) bool {
		held, _, err := u.Try("queue", typist.ID, "--json")
		typed := strings.Contains(u.read("typed"), text)
		switch {
		case s.PID != typist.PID || err != nil:
			return false
		case s.Queued > 0: // a screen cannot tell whether a turn was cut short meanwhile
			return s.Waits != "" && !typed
		}
		return s.Unconfirmed > 0 || !strings.Contains(held, text) && (typed || !promised)
	})
}

// Each round starts a send and an alert, and kills the coordinator at some moment of them, and again as it starts.
func TestFaultKilledAtAnyMoment(t *testing.T) {
	u := newTypistUser(newUser(t))
	agent := u.StandIn(providertest.Options{})
	kill := u.doomed()
	u.Sees("claude-1:idle")
	u.rings(agent, session.Error)
	u.awaitStored(session.Error)
	fates := map[string]int{}
	for round := range sized(3, 200) {
		state := []session.State{session.NeedsApproval, session.Done, session.NeedsInput, session.Error}[round%4]
		agent.Set(session.Running)
		u.Sees("claude-1:running")
		typist, text := u.typist(), fmt.Sprintf("prompt %d.", round)
		accepted := make(chan bool)
		go func() {
			_, _, err := u.Try("queue", typist.ID, text)
			accepted <- err == nil
		}()
		if round%3 > 0 { // or on a slow machine, most kills would come before the send
			u.Wait("the send to begin", func() bool {
				sent, _ := filepath.Glob(u.StatePath("queue/*.sent")) // the pattern is valid
				return sent != nil || strings.Contains(u.read("typed"), text)
			})
		}
		agent.Set(state)
		randomMoment()
		kill()
		promised, event := <-accepted, u.stored("claude-1")
		kill = u.doomed()
		time.Sleep(rand.N(100 * time.Millisecond))
		kill()
		kill = u.doomed()

		if alert := u.alertOf("claude-1", state); event.Kind == state && !alert.Ring.IsZero() {
			t.Errorf("round %d: %s rang again", round, state)
		}
		after := u.accountsFor(typist, text, promised)
		if after.ID != typist.ID {
			t.Errorf("round %d: %s became %+v", round, typist.ID, after)
		}
		u.Run("close", typist.ID, "--yes")
		typed := strings.Count(u.read("typed"), text)
		if typed > 1 {
			t.Errorf("round %d: the prompt was typed %d times", round, typed)
		}
		fates[fmt.Sprintf("typed %d, held %d, unconfirmed %d, alert stored %v", typed, after.Queued, after.Unconfirmed, event.Kind == state)]++
		u.awaitStored(state)
	}
	t.Log(fates)
	if damaged, _ := filepath.Glob(u.StatePath("*damaged*")); damaged != nil {
		t.Errorf("a kill damaged the store: %s", damaged)
	}
	u.Wait("no client on tmux", func() bool { return u.Tmux("list-clients") == "" })
	u.Sees("claude-1:" + u.stored("claude-1").Kind.String())
}

// fillDisk has every write to a file fail in that process alone, until free is called.
func (u *user) fillDisk(p *apptest.Process) (free func()) {
	var was unix.Rlimit
	u.Must(unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, nil, &was))
	u.Must(unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: was.Max}, nil))
	return func() { u.Must(unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &was, nil)) }
}

// catchesUp checks that the store has saved a done alert by itself, so that a kill now neither loses nor repeats it.
func (u *user) catchesUp(daemon *apptest.Process) {
	u.T.Helper()
	u.seesProblem("")
	u.awaitStored(session.Done)
	daemon.Kill()
	u.Daemon()
	if alert := u.alertOf("claude-1", session.Done); !alert.Ring.IsZero() {
		u.T.Error("the alert rang again")
	}
}

func TestFaultFullDisk(t *testing.T) {
	u := newTypistUser(newUser(t))
	daemon, agent := u.watched(providertest.Options{})
	typist := u.typist()
	free := u.fillDisk(daemon)
	u.StandIn(providertest.Options{})
	u.awaitSession("a run to store", func(s session.Session) bool { return s.ID == "claude-2" && s.State == session.Idle })
	u.rings(agent, session.Done)
	u.seesProblem("check that its disk has room")
	u.Refused("cannot store the prompt", "queue", typist.ID, "refused")
	free()
	u.catchesUp(daemon)
	u.awaitSession("an empty queue", func(s session.Session) bool { return s.ID == typist.ID && s.Outbox == session.Outbox{} })
	if typed := u.read("typed"); typed != "" {
		t.Errorf("%q was typed", typed)
	}
}

func TestFaultFullDiskAtTheFirstStart(t *testing.T) {
	u := newUser(t)
	u.Configure("allow_auto = true")
	out, err := u.Command("sh", "-c", "ulimit -f 0; exec agentdeck daemon").CombinedOutput()
	if err == nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), "check that its disk has room") {
		t.Errorf("%v: %s", err, out)
	}
	u.Daemon()
	if status := u.Sees(""); status.Problems != nil {
		t.Errorf("with room again, the first start has the problems %q", status.Problems)
	}
}

// openStore opens the store as another program would.
func (u *user) openStore() *sql.DB {
	db, err := sql.Open("sqlite", u.StatePath("agentdeck.db")+"?_pragma=busy_timeout(60000)")
	u.Must(err)
	db.SetMaxOpenConns(1)
	u.T.Cleanup(func() { db.Close() })
	return db
}

func TestFaultLockedStore(t *testing.T) {
	u := newUser(t)
	daemon, agent := u.watched(providertest.Options{})
	db := u.openStore()
	_, err := db.Exec("BEGIN IMMEDIATE")
	u.Must(err)
	u.rings(agent, session.NeedsApproval)
	u.rings(agent, session.Done)
	u.seesProblem("close the other program")
	u.Must(db.Close())
	u.catchesUp(daemon)
}

func TestFaultNewerOrDamagedStore(t *testing.T) {
	u := newUser(t)
	daemon, agent := u.watched(providertest.Options{})
	u.rings(agent, session.Done)
	u.Run("quit")
	u.Must(daemon.Wait())
	db := u.openStore()
	_, err := db.Exec("PRAGMA user_version = 99")
	u.Must(err)
	u.Must(db.Close())
	u.Refused("a newer AgentDeck wrote it", "daemon")

	u.Must(os.Truncate(u.StatePath("agentdeck.db"), 50))
	u.Daemon()
	u.seesProblem("the store was damaged; it is kept as")
	u.Await("the old turn, with no alert", func(s deck.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].State == session.Done && len(s.Alerts) == 0
	})
	u.rings(agent, session.NeedsApproval)
}
