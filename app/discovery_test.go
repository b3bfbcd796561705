//go:build unix

package app

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
)

const roboRules = `
name = "robo"
[process]
names = ["robo"]
[[screen]]
state = "needs_approval"
all = ['Allow\? y/n\z']
[[screen]]
state = "idle"
all = ['>\z']
[[title]]
state = "running"
all = ['^working']
`

func (u *user) knowRobo() { u.Write(".config/agentdeck/rules/robo.toml", []byte(roboRules)) }

// pane runs a shell command in a new tmux session, and returns the pane's id.
func (u *user) pane(command string) string {
	return u.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", command)
}

// idleProgram makes a command of the given name that only waits.
func (u *user) idleProgram(name string) {
	u.Must(os.Symlink("/bin/cat", filepath.Join(u.Root, "bin", name)))
}

// attach opens a terminal with a tmux client in it, and returns its keyboard.
func (u *user) attach(target string) io.Writer {
	before := u.Tmux("list-clients")
	client := u.Command("tmux", "attach", "-t", target)
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: 100, Rows: 30})
	u.Must(err)
	u.T.Cleanup(func() { terminal.Close() })
	go func() {
		_, _ = io.Copy(io.Discard, terminal)
		_ = client.Wait()
	}()
	u.Wait("a client", func() bool { return strings.Count(u.Tmux("list-clients"), "/dev/") > strings.Count(before, "/dev/") })
	return terminal
}

func TestARuleFileAloneFollowsACLI(t *testing.T) {
	u := newUser(t)
	robo := u.Puppet(providertest.Options{}, "robo")
	u.Daemon()
	u.Sees("")
	u.knowRobo()
	u.Sees("robo-1:unknown")
	for _, step := range [][3]string{
		{"robo", ">", "idle"}, {"working", "…", "running"}, {"working", "Allow? y/n", "needs_approval"},
		{"working", "Allow? y/n\nI was quoting", "running"}, {"robo", "a new look", "unknown"}, {"robo", ">", "idle"},
	} {
		robo.Show(step[0], step[1])
		u.Sees("robo-1:" + step[2])
	}
	robo.Kill()
	u.Sees("")
}

func TestAgentsAreFoundHoweverTheyAreStarted(t *testing.T) {
	needVariablesOfShells(t)
	u := newUser(t)
	u.knowRobo()
	u.idleProgram("robo")
	u.Write("wrap/robo", []byte("#!/bin/sh\necho $$ >~/launcher\nsleep 0.2\nrobo\nexit\n"))
	u.Must(os.Chmod(filepath.Join(u.Home, "wrap/robo"), 0o700))
	u.Write("robo/notes", nil)
	u.Daemon()

	u.pane("tail -f ~/robo/notes")
	u.Tmux("send-keys", "-t", u.pane("sh"), "robo", "Enter")
	u.Sees("robo-1:unknown")
	u.pane("~/wrap/robo")
	u.Await("the program to take its launcher's place", func(s deck.Status) bool {
		launcher, err := strconv.Atoi(strings.TrimSpace(u.read("launcher")))
		return err == nil && len(s.Sessions) == 2 && s.Sessions[1].ID == "robo-2" && s.Sessions[1].PID != launcher
	})
	u.pane("AGENTDECK_AGENT=boxed sh -c 'cat; exit'")
	u.Sees("robo-1:unknown robo-2:unknown boxed-1:unknown")

	u.Must(u.Command("tmux", "-L", "second", "-f", os.DevNull, "new-session", "-d", "robo").Run())
	t.Cleanup(func() { _ = u.Command("tmux", "-L", "second", "kill-server").Run() })
	u.Sees("robo-1:unknown robo-2:unknown boxed-1:unknown robo-3:unknown")
}

func TestWhatAnAgentStartsIsNoSession(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	u.idleProgram("claude")
	u.Must(os.Symlink("/bin/sh", filepath.Join(u.Root, "bin", "robo")))
	pane := u.pane("robo -c 'printf started; claude; exit'")
	u.Wait("the child", func() bool { return strings.Contains(u.Tmux("capture-pane", "-p", "-t", pane), "started") })
	u.Daemon()
	u.Sees("robo-1:unknown")
}

func TestAnAgentInAPlainTerminalNeedsNoTmux(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{Open: u.Bare})
	u.Env = append(u.Env, "PATH="+u.Home)
	u.Daemon()
	agent.Set(session.NeedsApproval)
	if s := u.Sees("claude-1:needs_approval"); s.Sessions[0].Pane != "" || len(s.Alerts) != 1 {
		t.Errorf("got %+v", s)
	}
	u.prints("start them with agentdeck run", "status")
	agent.Kill()
	u.Sees("claude-1:error")
	u.prints("It has ended", "focus", "claude-1")
	u.Sees("")
}

func TestOddNamesStayText(t *testing.T) {
	u := newUser(t)
	const name = "修复; $(x) 'a'"
	dir := filepath.Join(u.Home, "tab\there")
	agent := u.StandIn(providertest.Options{Dir: dir})
	u.Env = []string{"HOME=" + u.Home, "PATH=" + filepath.Join(u.Root, "bin"), "TMUX_TMPDIR=" + filepath.Join(u.Root, "run")}
	u.Setenv(proc.TestRootVariable, strconv.Itoa(os.Getpid()))
	u.Daemon()
	u.Await("the folder as the title", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Title == "tab here" })
	u.Tmux("rename-window", "-t", agent.Pane, name)
	u.pane("read line") // a new pane has the windows listed; this PATH has no programs
	u.Await("the window's name as the title", func(s deck.Status) bool { return s.Sessions[0].Title == name })
}

func TestAStoppedServerHoldsUpNoOtherEvidence(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("claude-1:idle")
	u.seesPanes()
	pid, err := strconv.Atoi(u.Tmux("display-message", "-p", "#{pid}"))
	u.Must(err)
	u.Must(syscall.Kill(pid, syscall.SIGSTOP))
	defer syscall.Kill(pid, syscall.SIGCONT) //nolint:errcheck // it is ours
	agent.Set(session.NeedsApproval)
	if s := u.Sees("claude-1:needs_approval"); s.Sessions[0].Pane != agent.Pane {
		t.Error("a failed probe took the session's pane away")
	}
}

func TestFocusCrossesSessionsInTheRightClient(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	u.Tmux("split-window", "-t", agent.Pane, "cat")
	u.Tmux("new-window", "-a", "-t", u.Tmux("display-message", "-p", "-t", agent.Pane, "#{window_id}"), "cat")
	u.Tmux("new-session", "-d", "-s", "other", "cat")
	u.Daemon()
	u.Sees("claude-1:idle")
	shown := func() string { return u.Tmux("list-clients", "-F", "#{pane_id}") }

	u.attach("other")
	bystander := shown()
	agent.Set(session.NeedsApproval)
	u.Sees("claude-1:needs_approval")
	u.Wait("button 3 to reach the pane", func() bool {
		u.Run("press", "3") // dropped while the page is new
		return shown() == agent.Pane
	})

	u.attach("other")
	u.Tmux("select-pane", "-t", agent.Pane, ";", "last-pane", "-t", agent.Pane)
	u.Run("focus", "claude-1")
	if got := shown(); got != agent.Pane+"\n"+bystander {
		t.Errorf("the clients show %q; only the one in the agent's session should have moved", got)
	}
}

func TestLookingAtAPaneEndsItsDoneAlert(t *testing.T) {
	u := newUser(t)
	seen, unseen := u.StandIn(providertest.Options{}), u.StandIn(providertest.Options{})
	u.Tmux("set", "-g", "focus-events", "on", ";", "select-window", "-t", seen.Pane)
	u.attach(unseen.Pane) // tmux takes it for focused, though its terminal never said so
	keyboard := u.attach(seen.Pane)
	u.Wait("a key to reach tmux", func() bool {
		_, _ = io.WriteString(keyboard, "x")
		return strings.Contains(u.Tmux("list-clients", "-F", "#{e|>:#{client_activity},#{e|+:#{client_created},1}}"), "1")
	})
	u.Daemon()
	u.Sees("claude-1:idle claude-2:idle")
	seen.Set(session.Done)
	unseen.Set(session.Done)
	u.Sees("claude-1:done claude-2:done")
	u.Await("one alert", func(s deck.Status) bool { return len(s.Alerts) == 1 && s.Alerts[0].Session == "claude-2" })
}

func TestACommandIsNeverATitle(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	u.idleProgram("robo")
	u.Tmux("set", "-g", "automatic-rename", "off")
	u.pane("KEY=secret robo")
	u.pane("cd . && robo")
	u.Daemon()
	for _, s := range u.Sees("robo-1:unknown robo-2:unknown").Sessions {
		if s.Title != "shop" {
			t.Errorf("%s is titled %q", s.ID, s.Title)
		}
	}
}

func TestAnAgentThatBecomesAShellOrADeadPaneHasEnded(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	u.Write("robo", []byte("read line; exec sh"))
	u.Tmux("set", "-g", "remain-on-exit", "on")
	pane := u.pane("exec sh ~/robo")
	u.Daemon()
	u.Sees("robo-1:unknown")
	killed := u.StandIn(providertest.Options{})
	killed.Set(session.Running)
	u.Sees("robo-1:unknown claude-1:running")
	u.Tmux("send-keys", "-t", pane, "Enter")
	killed.Kill()
	u.Sees("claude-1:error")
}

func TestATypoInARuleFileLosesNoAlert(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	robo := u.Puppet(providertest.Options{}, "robo")
	u.Daemon()
	u.Write(".config/agentdeck/rules/robo.toml", []byte(roboRules+"oops"))
	u.seesProblem("robo.toml:")
	robo.Show("robo", "Allow? y/n")
	u.Sees("robo-1:needs_approval")
}

func TestAnAgentThatOnlyItsFilesNameGetsItsPane(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	u.Write(".config/agentdeck/rules/claude.toml", []byte("name = 'claude'\n[process]\nnames = ['disguised']"))
	u.Daemon()
	u.Await("its pane", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Pane == agent.Pane })
}

func TestAScriptThatWaitsIsStillListedAfterARestart(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	u.Write("job", []byte("agentdeck report needs_approval --tool deploy; read line"))
	pane := u.pane("sh ~/job")
	u.Sees("agent-1:needs_approval")
	u.Run("quit")
	u.Must(daemon.Wait())
	u.Daemon()
	s := u.Await("its pane", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Pane == pane })
	if len(s.Alerts) != 1 || !s.Alerts[0].Ring.IsZero() || s.Sessions[0].Activity != "deploy" {
		t.Errorf("got %+v", s)
	}
}

func TestReportsToAFrozenAppKeepTheirOrder(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	u.Must(daemon.Process.Signal(syscall.SIGSTOP))
	u.Write("job", []byte("for s in running idle running idle running needs_input; do agentdeck report $s; done; echo said; read line"))
	for range 4 {
		pane := u.pane("sh ~/job")
		u.Wait("the reports", func() bool { return strings.Contains(u.Tmux("capture-pane", "-p", "-t", pane), "said") })
	}
	u.Must(daemon.Process.Signal(syscall.SIGCONT))
	u.Sees("agent-1:needs_input agent-2:needs_input agent-3:needs_input agent-4:needs_input")
}

func TestWatchingRunsNoGitAndOpensNoCredential(t *testing.T) {
	u := newUser(t)
	u.script("git", "touch ~/ran-git")
	agents := map[string]*providertest.StandIn{}
	for _, branch := range []string{"main", "next"} {
		u.Write(branch+"/shop/.git/HEAD", []byte("ref: refs/heads/"+branch+"\n"))
		agents[branch] = u.StandIn(providertest.Options{Dir: filepath.Join(u.Home, branch, "shop")})
	}
	// Whoever opens one of these waits for ever, and so misses what follows.
	for _, secret := range []string{".credentials.json", "sessions/" + strconv.Itoa(agents["main"].PID) + ".key"} {
		u.Must(syscall.Mkfifo(filepath.Join(u.Home, ".claude", secret), 0o600))
	}
	u.Daemon()
	u.StandIn(providertest.Options{Open: u.Bare})
	agents["main"].Set(session.Done)
	u.Await("both branches, and the agent that only its file names", func(s deck.Status) bool {
		return len(s.Sessions) == 3 && slices.ContainsFunc(s.Sessions, func(s session.Session) bool {
			return s.Title == "shop (main)" && s.State == session.Done
		})
	})
	if _, err := os.Stat(filepath.Join(u.Home, "ran-git")); err == nil {
		t.Error("git was run")
	}
}

func TestUnderNohupADaemonOutlivesItsTerminal(t *testing.T) {
	u := newUser(t)
	daemon := u.Command("nohup", u.Program, "daemon")
	u.Background(daemon)
	u.Sees("")
	u.Must(daemon.Process.Signal(syscall.SIGHUP))
	u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
}
