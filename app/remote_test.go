//go:build unix

package app

import (
	"fmt"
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

// hostTable lists a host whose ssh destination is its name.
func hostTable(name string) string { return fmt.Sprintf("[[hosts]]\nname = %q\nssh = %[1]q\n", name) }

// reach puts a stand-in ssh on PATH. It runs the script ~/login-DESTINATION, and then the command as far.
func (u *user) reach(far *user) {
	u.script("ssh", `while [ "$1" != -- ]; do shift; done
echo $$ >"$HOME/pid-$2"
[ ! -e "$HOME/login-$2" ] || . "$HOME/login-$2"
exec `+far.environment()+` sh -c "exec $3"`)
}

func (u *user) environment() string { return "env -i '" + strings.Join(u.Env, "' '") + "'" }

// linked returns two users, the second of whom is the first's host "build". Neither runs AgentDeck yet.
func linked(t *testing.T, more string) (u, far *user) {
	u, far = newUser(t), anotherUser(t)
	u.reach(far)
	u.Configure(hostTable("build") + more)
	t.Cleanup(func() { _, _, _ = far.Try("quit") }) // one that a link has started
	return u, far
}

// seesHost waits until a host's line holds want.
func (u *user) seesHost(name, want string) {
	u.T.Helper()
	u.Await(name+": "+want, func(s deck.Status) bool {
		for _, h := range s.Hosts {
			if h.Name == name {
				return strings.Contains(h.String(), want)
			}
		}
		return false
	})
}

func TestAHostsAgentsAreListedAndControlled(t *testing.T) {
	u, far := linked(t, "")
	u.Write("login-build", []byte(`printf 'Welcome\r\n{"ok": false}\nagentdeck-link is here\nno line break'; echo noise >&2`))
	far.Configure(hostTable("further"))
	far.script("ssh", "exit 255")
	u.StandIn(providertest.Options{})
	agent := far.StandIn(providertest.Options{})
	daemon := u.Daemon()
	u.Sees("claude-1:idle claude-1@build:idle")

	agent.Set(session.NeedsApproval)
	status := u.Sees("claude-1:idle claude-1@build:needs_approval")
	if s := status.Sessions[1]; s.Host != "build" || status.Page != deck.PageAlert || status.Alerts[0].Ring.IsZero() || len(status.Hosts) != 1 {
		t.Errorf("got %+v", status)
	}
	u.Refused("build: claude-1 waits for your answer", "interrupt", "claude-1@build")
	u.Refused("stays on build", "explain", "claude-1@build")
	u.prints("claude-1@build: Pane selected", "focus")
	if far.Status().Alerts[0].Hushed {
		t.Error("a Focus that showed the pane to nobody silenced its alert")
	}
	far.attach(agent.Pane)
	u.prints("claude-1@build: Pane selected", "focus", "claude-1@build")
	u.Run("rename", "claude-1@build", "远方")
	far.Await("the name and the hush", func(s deck.Status) bool { return s.Sessions[0].Title == "远方" && s.Alerts[0].Hushed })

	agent.Set(session.Error)
	u.Await("the error", func(s deck.Status) bool { return s.Page == deck.PageAlert && s.Alerts[0].Kind == session.Error })
	u.Wait("Ignore to act there", func() bool {
		if s := u.Await("an answer", func(deck.Status) bool { return true }); s.Page == deck.PageAlert {
			u.Run("press", "4")
		}
		return strings.Contains(far.Run("status", "--json"), `"alerts":[]`)
	})
	agent.Set(session.Running)
	u.Sees("claude-1:idle claude-1@build:running")
	u.Run("queue", "claude-1@build", "later")
	far.prints("later", "queue", "claude-1")
	u.Run("close", "claude-1@build", "--yes")
	u.Sees("claude-1:idle")

	u.Configure("")
	u.Await("no host", func(s deck.Status) bool { return s.Hosts == nil })
	daemon.Kill()
	far.Run("status") // its coordinator outlives the link
}

func TestAFrozenLinkGoesOfflineAndRepeatsNothing(t *testing.T) {
	u, far := linked(t, "timeout = '3s'")
	agent, near := far.StandIn(providertest.Options{}), u.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("claude-1:idle claude-1@build:idle")
	agent.Set(session.NeedsApproval)
	alert := u.Sees("claude-1:idle claude-1@build:needs_approval").Alerts[0]

	u.Write("login-build", []byte(`while [ -e "$HOME/login-build" ]; do sleep 0.05; done`))
	pid, err := strconv.Atoi(strings.TrimSpace(u.read("pid-build")))
	u.Must(err)
	u.Must(syscall.Kill(pid, syscall.SIGSTOP))
	near.Set(session.Running)
	u.Refused("build", "queue", "claude-1@build", "lost")
	if s := u.Sees("claude-1:running claude-1@build:unknown"); !s.Sessions[1].Offline || len(s.Alerts) > 0 {
		t.Errorf("got %+v", s)
	}
	u.prints("OFFLINE", "status")
	u.prints("build is offline since", "status")
	u.Refused("build is offline", "focus", "claude-1@build")

	u.Must(os.Remove(filepath.Join(u.Home, "login-build")))
	if s := u.Sees("claude-1:running claude-1@build:needs_approval"); !s.Alerts[0].Ring.Equal(alert.Ring) || s.Sessions[1].Queued > 0 {
		t.Errorf("%+v came back in %+v", alert, s)
	}
}

func TestABadHostSaysWhyAndHarmsNoOther(t *testing.T) {
	const greet = `echo agentdeck-link 1; read -r _; echo '{"id":1,"ok":true,"value":"2026-01-01T00:00:00Z"}'; read -r _; `
	hosts := map[string][2]string{
		"password": {"echo 'me@x: Permission denied (publickey,password).' >&2; exit 255", "wants a password"},
		"changed":  {"printf 'WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!\nHost key verification failed.\r\n' >&2; exit 255", "key has changed"},
		"down":     {"echo 'ssh: connect to host x port 22: No route to host' >&2; exit 255", "No route to host"},
		"old":      {`echo 'agentdeck: unknown command "link"' >&2; exit 1`, "too old"},
		"newer":    {"echo agentdeck-link 2; exec cat", "protocol version 2"},
		"chatty":   {"exec yes", "logging in there prints over"},
		"garbled":  {greet + "echo '{nonsense'; exec cat", "malformed"},
		"endless":  {greet + "exec cat /dev/zero", "too large"},
		"crowded":  {greet + `echo '{"id":2,"ok":true,"status":{"sessions":[` + strings.Repeat("{},", 30000) + `{}]}}'; exec cat`, "too large"},
		"forged":   {greet + `echo '{"id":2,"ok":true,"status":{"sessions":[{"id":"x; reboot"}]}}'; exec cat`, "bad id"},
	}
	var tables strings.Builder
	for name := range hosts {
		tables.WriteString(hostTable(name))
	}
	u, far := linked(t, tables.String()+hostTable("bare")+"command = '~/missing/agentdeck'")
	for name, h := range hosts {
		u.Write("login-"+name, []byte(h[0]))
	}
	far.StandIn(providertest.Options{})
	u.Daemon()
	for name, h := range hosts {
		u.seesHost(name, h[1])
	}
	u.seesHost("bare", "AgentDeck was not found there; install it")
	u.Sees("claude-1@build:idle")
}

func TestAHostIsNotTouchedBeforeItIsApproved(t *testing.T) {
	u, _ := linked(t, "")
	u.Configure("")
	u.Daemon()
	u.Configure(hostTable("build"))
	u.seesProblem(awaitsApply + "hosts.build")
	if _ = u.diagnosis("host", "warning", "waits for approval"); u.read("pid-build") != "" {
		t.Error("ssh was run")
	}
	u.prints(`+ hosts.build = {"name":"build","ssh":"build"}`, "config", "apply", "--yes")
	u.seesHost("build", "online")
}

func TestNewAndResumeKeepToTheHostsOwnRuleOnAuto(t *testing.T) {
	u, far := newLauncher(t), anotherUser(t)
	far.install("claude", fakeCLI)
	far.Login("PATH=" + far.Home + "/bin:" + far.Root + "/bin:/usr/bin:/bin")
	far.Tmux("new-session", "-d")
	far.past(".claude", "aaaa1111-0000-4000-8000-000000000000", far.Dir, 1, "")
	far.Daemon()
	u.reach(far)
	u.Configure("allow_auto = true\n" + hostTable("build"))
	u.Daemon()
	u.seesHost("build", "online")
	u.Refused("build: AUTO is off", "new", "claude", "--host", "build", "--dir", "~/shop", "--mode", "auto", "--yes")
	u.Refused(`no host "biuld"`, "new", "claude", "--host", "biuld", "--dir", "/")
	u.prints("aaaa1111", "resume", "claude", "--host", "build", "--list")
	for _, args := range [][]string{{"new", "claude", "--dir", "~/shop"}, {"resume", "claude", "aaaa"}} {
		u.prints("Started", append(args, "--host", "build")...)
		far.Wait(args[0]+" to start there", func() bool {
			return strings.HasPrefix(far.read("started"), far.Dir) && strings.Contains(far.read("started"), "aaaa") == (args[0] == "resume")
		})
	}
	if u.read("started") != "" {
		t.Error("it started on this machine")
	}
}

// WSL itself runs only on Windows. This stand-in lists in UTF-16, as older ones do.
func TestAStoppedDistributionStaysStopped(t *testing.T) {
	u, far := linked(t, "")
	u.script("wsl.exe", `[ "$1" != --list ] || exec cat "$HOME/running"
echo "$*" >>"$HOME/woken"
exec `+far.environment()+` sh -c "exec $6"`)
	u.Write("running", []byte("U\x00b\x00u\x00n\x00t\x00u\x00-\x002\x00\r\x00\n\x00"))
	u.Configure("[[hosts]]\nname = 'u'\nwsl = 'ubuntu'")
	u.Daemon()
	if u.seesHost("u", "ubuntu is not running"); u.read("woken") != "" {
		t.Fatal("ran wsl.exe", u.read("woken"))
	}
	u.Append("running", []byte("U\x00b\x00u\x00n\x00t\x00u\x00\r\x00\n\x00"))
	u.seesHost("u", "online")
}

func TestAnOldSSHIsGivenOnlyTheOptionsThatItKnows(t *testing.T) {
	u, far := linked(t, "")
	u.script("ssh", `case "$*" in *SessionType*) echo "command-line: line 0: Bad configuration option: sessiontype" >&2; exit 255 ;; esac
while [ "$1" != -- ]; do shift; done
exec `+far.environment()+` sh -c "exec $3"`)
	u.Daemon()
	u.seesHost("build", "online")
}
