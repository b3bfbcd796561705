package app

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func (u *user) tmuxPID() int {
	pid, err := strconv.Atoi(u.Tmux("display-message", "-p", "#{pid}"))
	u.Must(err)
	return pid
}

func TestFaultTmuxKilledAndRestarted(t *testing.T) {
	u := newTypistUser(newUser(t))
	u.Daemon()
	for round := range sized(2, 10) {
		typist := u.typist() // in a new server, whose panes have the old ids
		if typist.ID != fmt.Sprint("typist-", round+1) || typist.Queued > 0 {
			t.Errorf("the new agent inherits: %+v", typist)
		}
		u.Run("queue", typist.ID, "first")
		u.Run("queue", typist.ID, "second")
		u.Must(syscall.Kill(u.tmuxPID(), syscall.SIGKILL))
		u.Sees(typist.ID + ":error")
		u.prints("second", "queue", typist.ID)
		u.prints("1 prompt dropped", "close", typist.ID, "--yes")
		u.Sees("")
		if typed := u.read("typed"); typed != strings.Repeat("first\n", round+1) {
			t.Fatalf("%q was typed", typed)
		}
	}
}

func TestFaultTmuxFrozen(t *testing.T) {
	u := newTypistUser(newUser(t))
	u.knowRobo()
	robo := u.Puppet(providertest.Options{}, "robo")
	tmux, err := filepath.EvalSymlinks(filepath.Join(u.Root, "bin", "tmux"))
	u.Must(err)
	u.Must(os.Remove(filepath.Join(u.Root, "bin", "tmux")))
	u.script("tmux", `case $4 in list-*|display-message|capture-pane) ;; *) echo "$4" >>~/did; esac; exec '`+tmux+`' "$@"`)
	u.Daemon()
	typist := u.typist()
	thaw := u.freeze(u.tmuxPID())

	robo.Show("working", "Allow? y/n")
	if out := u.Run("queue", typist.ID, "once"); !strings.Contains(out, "QUEUED") || !strings.Contains(out, "does not answer") {
		t.Errorf("queue said %q", out)
	}
	u.seesProblem("does not answer")
	u.awaitSession("its pane to stay", func(s session.Session) bool { return s.Pane == robo.Pane })
	if did := u.read("did"); did != "" {
		t.Errorf("watching ran %q", did)
	}
	thaw()
	if u.alertOf("robo-1", session.NeedsApproval).Ring.IsZero() {
		t.Error("the dialog did not ring")
	}
	u.seesProblem("")
	u.awaitSession("the prompt to go", func(s session.Session) bool { return s.State == session.Running && s.Outbox == session.Outbox{} })
	if typed := u.read("typed"); typed != "once\n" {
		t.Errorf("%q was typed", typed)
	}
}

func TestFaultOneDialogReplacesAnIgnoredOne(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	robo := u.Puppet(providertest.Options{}, "robo")
	u.Daemon()
	robo.Show("robo", "ls\nAllow? y/n")
	u.alertOf("robo-1", session.NeedsApproval)
	u.Await("button 4 to ignore it", func(s deck.Status) bool {
		if len(s.Alerts) > 0 {
			u.Run("press", "4") // dropped while the page is new
		}
		return len(s.Alerts) == 0
	})
	robo.Show("robo", "rm\nAllow? y/n")
	u.alertOf("robo-1", session.NeedsApproval)
}

func TestFaultTranscriptTruncatedOrReplaced(t *testing.T) {
	u := newUser(t)
	_, agent := u.watched(providertest.Options{})
	first := u.rings(agent, session.Done)
	path := u.transcript(agent)
	whole, err := os.ReadFile(path)
	u.Must(err)
	replace := func(data string) error {
		u.Write("new", []byte(data))
		return os.Rename(filepath.Join(u.Home, "new"), path)
	}
	for _, fault := range []func() error{
		func() error { return os.Truncate(path, 0) },
		func() error { return os.Truncate(path, 40) },
		func() error { return replace("{}\n") },
	} {
		u.Must(fault())
		u.awaitSession("no numbers", func(s session.Session) bool { return s.Tokens == nil })
		u.Must(replace(string(whole)))
		u.awaitSession("its one reply", func(s session.Session) bool { return s.Tokens != nil && s.Tokens.Output == 50 })
		for _, alert := range u.Sees("claude-1:done").Alerts {
			if !alert.Ring.Equal(first.Ring) {
				t.Errorf("the turn rang again: %+v", alert)
			}
		}
	}
	u.Must(os.Truncate(path, 0))
	u.rings(agent, session.Error)
}

// appendHole adds a line of zero bytes, which takes no room on the disk.
func (u *user) appendHole(path string, size int) {
	info, err := os.Stat(path)
	u.Must(err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	u.Must(err)
	defer file.Close()
	_, err = file.WriteAt([]byte("\n"), info.Size()+int64(size))
	u.Must(err)
}

func TestFaultHugeHistory(t *testing.T) {
	u := newUser(t)
	for i := range sized(500, 25_000) {
		u.Write(fmt.Sprintf(".claude/projects/%s/%d.jsonl", []string{"stand-in", "old"}[i%2], i), []byte("{}\n"))
	}
	agent := u.StandIn(providertest.Options{Open: u.Bare})
	lines := sized(1, 20)
	for range lines {
		agent.Set(session.Done)
		u.appendHole(u.transcript(agent), 100<<20)
	}
	agent.Set(session.NeedsApproval)
	daemon := u.measured()
	counted := func(replies int) {
		t.Helper()
		u.awaitSession("every reply, once", func(s session.Session) bool {
			return s.Tokens != nil && s.Tokens.Output == int64(50*replies) && s.Skipped == lines
		})
	}
	u.alertOf("claude-1", session.NeedsApproval)
	counted(lines + 1)
	before := figure(daemon, "io", "rchar")
	u.rings(agent, session.Done)
	counted(lines + 2)
	read, held, open := figure(daemon, "io", "rchar")-before, u.vitals(daemon).HeapTaken, descriptors(daemon)
	t.Logf("a further turn read %d bytes; the heap took %d MiB; %d descriptors", read, held>>20, open)
	if read > 50<<20 || held > 90<<20 || open >= 200 {
		t.Error("the history was read again, held in memory, or kept open")
	}
}

// A daemon that is stopped, as in a sleep, comes back to a queue of events that has overflowed.
func TestFaultLostFileEvents(t *testing.T) {
	u := newUser(t)
	daemon, agent := u.watched(providertest.Options{Open: u.Bare})
	limit, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	u.Must(err)
	events, err := strconv.Atoi(strings.TrimSpace(string(limit)))
	u.Must(err)
	thaw := u.freeze(daemon.Process.Pid)
	noise := []string{".claude/sessions/a", ".claude/sessions/b"} // in turn, or the kernel would join the events
	u.Write(noise[0], nil)
	u.Write(noise[1], nil)
	for i := range events {
		u.Must(os.Chmod(filepath.Join(u.Home, noise[i%2]), 0o600))
	}
	agent.Set(session.NeedsInput)
	thaw()
	if u.alertOf("claude-1", session.NeedsInput).Ring.IsZero() {
		t.Error("the question did not ring")
	}
	if *soak { // a write through another link gives no event at all, and waits for the sweep
		link := filepath.Join(u.Home, "link")
		u.Must(os.Link(u.transcript(agent), link))
		u.Append("link", []byte(`{"type":"ai-title","aiTitle":"swept"}`+"\n"))
		u.awaitSession("the sweep", func(s session.Session) bool { return s.Title == "swept" })
	}
}

func TestFaultFloodOfBridgeClients(t *testing.T) {
	u := newUser(t)
	daemon, agent := u.watched(providertest.Options{})
	await, b := u.statuses(func(deck.Status) {}), u.bridge()
	request := `{"token":"` + b.Token + `","op":"status"}` + "\n"
	var flood []net.Conn
	for i := range sized(200, 3000) {
		conn, err := net.Dial("tcp", b.Address)
		u.Must(err)
		defer conn.Close()
		flood = append(flood, conn)
		// None reads: one asks again and again, one follows, and one says nothing. Those that were refused fail here.
		_, _ = conn.Write([]byte([]string{strings.Repeat(request, sized(20, 500)), strings.Replace(request, "}", `,"follow":true}`, 1), ""}[i%3]))
	}
	u.Wait("a refusal", func() bool { // those that stay silent are dropped in time, and each try takes a place
		extra := u.bridge()
		return strings.Contains(extra.ask(request).Error, "more than 128 clients")
	})
	for _, state := range []session.State{session.NeedsApproval, session.Done} {
		alert := u.rings(agent, state)
		await(func(s deck.Status) bool { return len(s.Alerts) == 1 && s.Alerts[0].Ring.Equal(alert.Ring) })
	}
	if open := descriptors(daemon); open >= 200 {
		t.Errorf("%d descriptors are open", open)
	}
	for _, conn := range flood {
		conn.Close()
	}
	u.Wait("the Bridge to take a client", func() bool { return u.bridge().ask(request).OK })
}

func TestFaultTheLogHasACap(t *testing.T) {
	u := newUser(t)
	for range 3 {
		u.Write(".local/state/agentdeck/agentdeck.log", make([]byte, 1<<20))
		daemon := u.Daemon()
		u.Wait("one new log and one old", func() bool {
			logs, _ := filepath.Glob(u.StatePath("*.log")) // the pattern is valid
			return len(logs) == 2 && u.size("agentdeck.log") < 1<<20
		})
		daemon.Kill()
	}
}
