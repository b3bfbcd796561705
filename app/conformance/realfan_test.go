//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestFan gives one prompt to three CLIs in SAFE, through their trust screens, and then merges one attempt.
func TestFan(t *testing.T) {
	clis := []*providertest.CLI{providertest.Claude(), providertest.Codex(), providertest.OpenCode()}
	s := &stage{rig: apptest.New(t, providertest.Build(t)), scenario: "fan"}
	var names, env []string
	var turns []*mockmodel.Turn
	for _, cli := range clis { // each has a model of its own, so that the one prompt gets three answers
		s.rig.Model = mockmodel.Start(t)
		own, _ := cli.Configure(s.rig.Rig, providertest.Options{Dir: s.rig.Root + "/elsewhere"})
		write := func(string) mockmodel.Call { return cli.Tools.Guarded("echo by " + cli.Provider + " >answer") }
		turns = append(turns, s.rig.Model.Turn(mockmodel.Bash, mockmodel.Tools{Guarded: write}, ""))
		names, env = append(names, cli.Provider), append(env, own...)
	}
	s.rig.Login(env...)
	s.rig.Tmux("set", "-g", "default-size", "100x30")
	s.shell("git init -q; echo one >a; git add a; git -c user.name=A -c user.email=a@b commit -qm first; echo mine >>a")
	const checkout = "ls -A; cksum a .git/index .git/HEAD"
	before := s.shell(checkout)
	s.watch()

	t.Logf("%s", s.run("fan", "3", "--agent", strings.Join(names, ","), turns[0].Prompt))
	for i, cli := range clis {
		if slices.ContainsFunc(s.deck.latest().Alerts, func(a session.Alert) bool { return a.Kind == session.Done }) {
			t.Errorf("with %s unfinished, the alerts are %+v", cli.Name, s.deck.latest().Alerts)
		}
		s.seeThrough(cli, turns[i])
	}
	s.await(func(st *deck.Status) string {
		if len(st.Alerts) != 1 || st.Find(st.Alerts[0].Session).FinishedFan != "fan-1" {
			return fmt.Sprintf("want the one alert of the fan, got %+v", st.Alerts)
		}
		return ""
	})
	t.Logf("%s", s.run("fan", "compare"))
	if out, err := s.rig.Command(s.rig.Program, "fan", "verify", "--", "grep", "by "+names[2], "answer").CombinedOutput(); err == nil || !strings.Contains(string(out), "attempt 1, 2\n") {
		t.Errorf("verify: %v: %s", err, out)
	}
	if out, want := s.run("fan", "diff", "1", "2"), fmt.Sprintf("-by %s\n+by %s\n", names[0], names[1]); !strings.HasSuffix(string(out), want) {
		t.Errorf("want %q at the end of:\n%s", want, out)
	}
	t.Logf("%s", s.run("fan", "keep", "3", "--yes"))

	s.recoverDropped(names, turns)
	if after := s.shell(checkout); after != before {
		t.Errorf("the checkout went from\n%s\nto\n%s", before, after)
	}
	t.Logf("%s", s.run("fan", "compare"))
	s.mergeKept(names[2])
	s.checkPrivacy()
}

// mergeKept commits the person's own work, merges the third attempt on top of that, and cleans up.
func (s *stage) mergeKept(provider string) {
	s.rig.Refused("uncommitted work in a", "fan", "keep", "3", "--merge", "--yes")
	s.shell("git -c user.name=A -c user.email=a@b commit -qam mine")
	s.rig.T.Logf("%s", s.run("fan", "keep", "3", "--merge", "--yes"))
	s.rig.T.Logf("%s", s.run("fan", "clean", "--yes"))
	got := s.shell("git show HEAD:answer HEAD:a; git status --porcelain; git worktree list | sed 1d; git branch --list 'fan*'")
	if want := "by " + provider + "\none\nmine\n  fan-1/1\n  fan-1/2\n"; got != want {
		s.fail("after the merge, git says:\n%s\nwant:\n%s", got, want)
	}
}

// recoverDropped checks each attempt once the last is kept, and brings the others back from git.
func (s *stage) recoverDropped(names []string, turns []*mockmodel.Turn) {
	var f protocol.Fan
	if err := json.Unmarshal(s.run("fan", "compare", "--json"), &f); err != nil || len(f.Attempts) != len(names) {
		s.rig.T.Fatal(f, err)
	}
	for i, a := range f.Attempts {
		kept, served := i == len(names)-1, turns[i].Served()
		if a.Ended == kept || a.Check.Passed != kept || a.Tokens == nil || a.Tokens.Input != served.Input || a.Tokens.Output != served.Output {
			s.rig.T.Errorf("after keep: %+v, with %+v; the model served %+v", a, a.Tokens, served)
		}
		if !kept {
			s.shell(fmt.Sprintf("test ! -e %[1]q; git worktree add -q %[1]q %s; grep -x 'by %s' %[1]q/answer", a.Dir, a.Branch, names[i]))
		}
	}
}

// seeThrough trusts the folder if the CLI asks, approves the turn's command, and waits until the turn is counted.
func (s *stage) seeThrough(cli *providertest.CLI, turn *mockmodel.Turn) {
	var own session.Session
	defer func() {
		if s.rig.T.Failed() {
			s.rig.T.Logf("%s%s%s", s.deck.tail(), s.run("status"), s.rig.Tmux("capture-pane", "-p", "-t", own.Pane))
		}
	}()
	var pressed time.Time
	s.rig.Wait("the prompt of "+cli.Name+" to reach the model", func() bool {
		all := s.deck.latest().Sessions
		if i := slices.IndexFunc(all, func(x session.Session) bool { return x.Provider == cli.Provider }); i >= 0 {
			own = all[i]
		}
		if own.State.Blocked() && time.Since(pressed) > 3*time.Second { // a dialog ignores a key that comes as it opens
			screen := s.rig.Tmux("capture-pane", "-p", "-t", own.Pane)
			if strings.Contains(screen, "❯ Yes, I trust") || strings.Contains(screen, "› 1. Trust") {
				s.rig.Tmux("send-keys", "-t", own.Pane, "Enter")
			} else if strings.Contains(screen, "Yes, I trust") {
				s.rig.Tmux("send-keys", "-t", own.Pane, "Down")
			}
			pressed = time.Now()
		}
		return turn.Served().Replies > 0
	})
	asking := *cli
	asking.Ready = cli.Dialog
	cli.Approve(s.rig.Adopt(&asking, own.PID, own.Pane))
	s.await(func(st *deck.Status) string {
		if x := st.Find(own.ID); x == nil || x.State != session.Done || x.Tokens == nil || x.Tokens.Output != turn.Served().Output {
			return fmt.Sprintf("want %s done and counted, got %+v", own.ID, x)
		}
		return ""
	})
	s.run("queue", own.ID, "--clear") // on a loaded machine the turn begins too late to confirm the send
}

// shell runs a script in the rig's folder, and returns what it prints.
func (s *stage) shell(script string) string {
	out, err := s.rig.Command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		s.fail("%s: %v: %s", script, err, out)
	}
	return string(out)
}
