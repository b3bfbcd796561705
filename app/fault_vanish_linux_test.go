package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/app/paths"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func (u *user) awaitStateFiles(names ...string) {
	u.T.Helper()
	for _, name := range names {
		u.Wait(name+" to be back", func() bool {
			_, err := os.Stat(u.StatePath(name))
			return err == nil
		})
	}
}

func TestFaultDeletedStateComesBack(t *testing.T) {
	files := []string{"control.lock", "control.sock", "agentdeck.db", "agentdeck.db-wal", "bridge.json", "agentdeck.log"}
	t.Parallel()
	for name, lose := range map[string]func(u *user) error{
		"the folder":       func(u *user) error { return os.RemoveAll(u.StatePath("")) },
		"the folder above": func(u *user) error { return os.Rename(filepath.Join(u.Home, ".local"), filepath.Join(u.Home, "old")) },
		"the store's log":  func(u *user) error { return os.Remove(u.StatePath("agentdeck.db-wal")) },
		"all but that": func(u *user) (err error) {
			for _, name := range files {
				if name != "agentdeck.db-wal" {
					err = errors.Join(err, os.Remove(u.StatePath(name)))
				}
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			daemon, agent := u.watched(providertest.Options{})
			u.Configure("allow_auto = true")
			u.Run("config", "apply", "--yes")
			u.Run("rename", "claude-1", "before")
			token := u.bridge().Token

			thaw := u.freeze(daemon.Process.Pid)
			u.Must(lose(u))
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

			daemon.Kill()
			u.Configure("allow_auto = true\ninbox.answers = true")
			u.Daemon()
			u.seesProblem(awaitsApply + "inbox.answers")
			if s := u.Sees("claude-1:done"); s.Sessions[0].Name != "before" {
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
	u.Daemon()
	u.Must(os.Rename(filepath.Join(u.Home, ".config"), filepath.Join(u.Home, "old")))
	u.Configure("allow_auto = true")
	u.seesProblem(awaitsApply + "allow_auto")

	busy, err := os.Open(filepath.Join(u.Home, ".config/agentdeck")) // as a shell in it would, this holds back the event of its end
	u.Must(err)
	defer busy.Close()
	u.Must(os.RemoveAll(busy.Name()))
	u.seesProblem("")
	u.Configure("inbox.answers = true")
	u.seesProblem(awaitsApply + "inbox.answers")
}

func TestFaultFrozenAppHoldsNoCommand(t *testing.T) {
	u := newUser(t)
	daemon, _ := u.watched(providertest.Options{})
	u.freeze(daemon.Process.Pid)
	big := strings.Repeat("x", 1<<20-10) // more than a socket holds
	send := func(args ...string) *apptest.Process {
		in, err := os.CreateTemp(u.Root, "input")
		u.Must(err)
		defer in.Close()
		_, err = in.WriteAt([]byte(big), 0)
		u.Must(err)
		cmd := u.Command(u.Program, args...)
		cmd.Stdin = in
		return u.SpawnCommand(cmd)
	}
	var commands []*apptest.Process
	for _, line := range []string{"status", "status --follow", "quit", "config check", "ask-human why a b", "ask-agent claude-1 why", "queue claude-1 -"} {
		commands = append(commands, send(strings.Fields(line)...))
	}
	for _, p := range commands {
		u.Wait(p.String()+" to give up", func() bool { return strings.Contains(p.Printed(), "does not answer") })
	}

	interrupted := send("queue", "claude-1", "-")
	u.Wait("it to read its input", func() bool { return figure(interrupted, "fdinfo/0", "pos") == len(big) })
	time.Sleep(100 * time.Millisecond) // so that it is mostly in its write
	u.Must(interrupted.Process.Signal(os.Interrupt))
	u.Wait("its last words", func() bool { return interrupted.Printed() != "" })
	if !strings.Contains(interrupted.Printed(), "interrupt") {
		t.Errorf("after Ctrl-C: %s", interrupted.Printed())
	}
}

func TestFaultDeletedQueueComesBack(t *testing.T) {
	u := newTypistUser(newUser(t))
	daemon, typist := u.Daemon(), u.typist()
	u.Run("queue", typist.ID, "first")
	u.awaitSession("its turn", func(s session.Session) bool { return s.State == session.Running })
	u.Run("queue", typist.ID, "second")
	u.Must(os.RemoveAll(u.StatePath("queue")))
	u.prints("second", "queue", typist.ID)
	u.Wait("the prompt's file", func() bool {
		files, _ := filepath.Glob(u.StatePath("queue/*.queued")) // the pattern is valid
		return len(files) == 1 && strings.Contains(pinned(t, files[0]), "second")
	})
	daemon.Kill()
	u.Daemon()
	u.awaitSession("its queue", func(s session.Session) bool { return s.Queued == 1 })
	u.prints("second", "queue", typist.ID)
}
