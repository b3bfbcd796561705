package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func (u *user) awaitStateFiles(names ...string) {
	u.T.Helper()
	for _, name := range names {
		u.Wait(name+" to be back", func() bool {
			_, err := os.Stat(u.statePath(name))
			return err == nil
		})
	}
}

func TestFaultDeletedStateComesBack(t *testing.T) {
	files := []string{"control.lock", "control.sock", "agentdeck.db", "agentdeck.db-wal", "bridge.json", "agentdeck.log"}
	t.Parallel()
	for name, lose := range map[string]func(u *user) error{
		"the folder":       func(u *user) error { return os.RemoveAll(u.statePath("")) },
		"the folder above": func(u *user) error { return os.Rename(filepath.Join(u.Home, ".local"), filepath.Join(u.Home, "old")) },
		"the store's log":  func(u *user) error { return os.Remove(u.statePath("agentdeck.db-wal")) },
		"all but that": func(u *user) (err error) {
			for _, name := range files {
				if name != "agentdeck.db-wal" {
					err = errors.Join(err, os.Remove(u.statePath(name)))
				}
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			daemon, agent := u.watched(providertest.Options{})
			u.configure("allow_auto = true")
			u.run("config", "apply", "--yes")
			u.run("rename", "claude-1", "before")
			token := u.bridge().Token

			thaw := u.freeze(daemon.Process.Pid)
			u.must(lose(u))
			if _, err := paths.Of(u.Home).Control().Listen(); !errors.Is(err, paths.ErrInUse) {
				t.Fatalf("a second coordinator got %v", err)
			}
			thaw()
			u.awaitStateFiles(files...)
			u.rings(agent, session.Done)
			u.awaitStored(session.Done)
			if b := u.bridge(); b.Token != token || !b.ask(`{"token":"TOKEN","op":"status"}`).OK {
				t.Error("the Bridge's file is not what it was")
			}

			daemon.kill()
			u.configure("allow_auto = true\ninbox.answers = true")
			u.daemon()
			u.seesProblem(awaitsApply + "inbox.answers")
			if s := u.sees("claude-1:done"); s.Sessions[0].Name != "before" {
				t.Errorf("the store has lost the name of %+v", s.Sessions[0])
			}
			if deleted := name != "the store's log"; deleted == (u.bridge().Token == token) {
				t.Errorf("the token's file was deleted: %v, which the next start did not heed", deleted)
			}
		})
	}
}

func TestFaultReplacedConfigFolderIsWatchedAgain(t *testing.T) {
	u := newUser(t)
	u.daemon()
	u.must(os.Rename(filepath.Join(u.Home, ".config"), filepath.Join(u.Home, "old")))
	u.configure("allow_auto = true")
	u.seesProblem(awaitsApply + "allow_auto")

	busy, err := os.Open(filepath.Join(u.Home, ".config/agentdeck")) // as a shell in it would, this holds back the event of its end
	u.must(err)
	defer busy.Close()
	u.must(os.RemoveAll(busy.Name()))
	u.seesProblem("")
	u.configure("inbox.answers = true")
	u.seesProblem(awaitsApply + "inbox.answers")
}

func TestFaultFrozenAppHoldsNoCommand(t *testing.T) {
	u := newUser(t)
	daemon, _ := u.watched(providertest.Options{})
	u.freeze(daemon.Process.Pid)
	big := strings.Repeat("x", 1<<20-10) // more than a socket holds
	send := func(args ...string) *process {
		in, err := os.CreateTemp(u.Root, "input")
		u.must(err)
		defer in.Close()
		_, err = in.WriteAt([]byte(big), 0)
		u.must(err)
		p := &process{Cmd: u.Command(u.program, args...), output: in.Name() + ".out"}
		out, err := os.Create(p.output)
		u.must(err)
		defer out.Close()
		p.Stdin, p.Stdout, p.Stderr = in, out, out
		u.Background(p.Cmd)
		return p
	}
	var commands []*process
	for _, line := range []string{"status", "status --follow", "quit", "config check", "ask-human why a b", "ask-agent claude-1 why", "queue claude-1 -"} {
		commands = append(commands, send(strings.Fields(line)...))
	}
	for _, p := range commands {
		u.Wait(p.String()+" to give up", func() bool { return strings.Contains(p.printed(), "does not answer") })
	}

	interrupted := send("queue", "claude-1", "-")
	u.Wait("it to read its input", func() bool { return interrupted.figure("fdinfo/0", "pos") == len(big) })
	time.Sleep(100 * time.Millisecond) // so that it is mostly in its write
	u.must(interrupted.Process.Signal(os.Interrupt))
	u.Wait("its last words", func() bool { return interrupted.printed() != "" })
	if !strings.Contains(interrupted.printed(), "interrupt") {
		t.Errorf("after Ctrl-C: %s", interrupted.printed())
	}
}

func TestFaultDeletedQueueComesBack(t *testing.T) {
	u := newTypistUser(newUser(t))
	daemon, typist := u.daemon(), u.typist()
	u.run("queue", typist.ID, "first")
	u.awaitSession("its turn", func(s session.Session) bool { return s.State == session.Running })
	u.run("queue", typist.ID, "second")
	u.must(os.RemoveAll(u.statePath("queue")))
	u.prints("second", "queue", typist.ID)
	u.Wait("the prompt's file", func() bool {
		files, _ := filepath.Glob(u.statePath("queue/*.queued")) // the pattern is valid
		return len(files) == 1 && strings.Contains(pinned(t, files[0]), "second")
	})
	daemon.kill()
	u.daemon()
	u.awaitSession("its queue", func(s session.Session) bool { return s.Queued == 1 })
	u.prints("second", "queue", typist.ID)
}
