package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestCommandsFailWithOneClearLine(t *testing.T) {
	u := newUser(t)
	u.Refused("not running", "status")
	if _, err := os.Stat(u.StatePath("")); err == nil {
		t.Error("status started something")
	}
	u.Refused("did you mean status", "stats")
	u.Refused("unknown flag: --jsn", "status", "--jsn")
	u.Refused("use 1 to 4", "press", "5")
	u.Refused("none.toml", "daemon", "--config", "none.toml")
	u.Refused(`unknown provider "x"`, "explain", "--provider", "x", "--screen", os.DevNull)
	u.Daemon()
	u.Refused(`no session "claude-9"`, "focus", "claude-9")
	u.Refused(`no session "\x1b[2J"`, "explain", "\x1b[2J")
	u.Refused("no session is waiting", "focus")
}

func TestARestartKeepsIdsAndRepeatsNoAlert(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	first := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	u.StandIn(providertest.Options{}).Set(session.NeedsApproval)
	before := u.Sees("claude-1:idle claude-2:needs_approval")
	if len(before.Alerts) != 1 || before.Alerts[0].Ring.IsZero() || before.Page != deck.PageAlert {
		t.Fatalf("before the restart: %+v on %s", before.Alerts, before.Page)
	}
	u.Run("quit")
	u.Must(daemon.Wait())
	first.Kill()
	u.Daemon()
	u.StandIn(providertest.Options{})
	if after := u.Sees("claude-2:needs_approval claude-3:idle"); len(after.Alerts) != 1 || !after.Alerts[0].Ring.IsZero() {
		t.Errorf("after the restart: %+v", after.Alerts)
	}
}

func TestTheAppTakesOverFromADaemonAndQuitEndsAll(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	daemon, app := u.Daemon(), u.Spawn()
	prints := func(p *apptest.Process, want string) {
		u.Wait(want, func() bool { return strings.Contains(p.Printed(), want) })
	}
	prints(app, "claude-1 IDLE")
	daemon.Kill()
	agent.Set(session.NeedsInput)
	prints(app, "claude-1 NEEDS INPUT")

	second := u.Spawn("daemon")
	prints(second, "waiting")
	u.Sees("claude-1:needs_input")
	u.Run("quit")
	u.Must(app.Wait())
	u.Must(second.Wait())
	u.Refused("not running", "status")
}

func TestAnyLaunchFindsTheCoordinatorUnderAnyHome(t *testing.T) {
	u := newUser(t)
	u.Home = filepath.Join(u.Home, strings.Repeat("很长 ", 20))
	u.Configure("")
	u.Env = append(u.Env, "HOME="+u.Home)
	plain := slices.Clone(u.Env)
	u.Env = append(u.Env, "XDG_STATE_HOME="+filepath.Join(u.Root, "state"), "TMPDIR="+u.Root)
	u.Daemon()
	u.Env = slices.Concat(plain, []string{"HOME=" + u.Home + "/"})
	u.Run("quit")
}

func TestABrokenConfigLeavesTheLastGoodOneInForce(t *testing.T) {
	u := newUser(t)
	elsewhere := providertest.New(t)
	agent := elsewhere.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("")
	u.Configure("[tmux]\nsockets = ['" + elsewhere.Socket + "']")
	u.Sees("claude-1:idle")
	u.Configure("[tmux]\nsokets = []")
	u.seesProblem(`config.toml:2: unknown key "tmux.sokets"; did you mean "tmux.sockets"?`)
	agent.Set(session.Running)
	if s := u.Sees("claude-1:running"); s.Sessions[0].Pane == "" {
		t.Error("the extra socket is no longer watched")
	}
	u.Refused("config.toml:2", "daemon")
	u.Configure("")
	u.seesProblem("")
}

func TestTheAppStartsOnATypoAndLoosensAndLosesNothing(t *testing.T) {
	u := newUser(t)
	const good = "allow_auto = true\ndesktop.scale = 4\n"
	u.Configure(good)
	daemon := u.Daemon()
	_, err := client.New(paths.Of(u.Home)).Do(t.Context(), session.Prefer("scale", 5))
	u.Must(err)
	daemon.Kill()
	u.Must(os.Remove(u.StatePath("bridge.json")))

	u.Configure(good + "desktop.sound = yes")
	u.Spawn("--hidden")
	u.seesProblem("config.toml:3")
	if s := u.Sees(""); !strings.Contains(s.ConfigUnread, "config.toml:3") {
		t.Errorf("the person is told %q", s.ConfigUnread)
	}
	u.Refused("allow_auto", "new", "claude", "--dir", u.Home, "--mode", "auto", "--yes")
	if _, err := os.Stat(u.StatePath("bridge.json")); err == nil {
		t.Error("the Bridge is open, though the config may have closed it")
	}
	u.Configure(good)
	u.seesProblem("")
	if s := u.Sees(""); s.ConfigUnread != "" || s.Prefs.Scale != 5 {
		t.Errorf("once it is corrected, the mistake is %q and the scale %d", s.ConfigUnread, s.Prefs.Scale)
	}
}

func TestADamagedStoreIsKeptAndReported(t *testing.T) {
	u := newUser(t)
	u.Write(".local/state/agentdeck/agentdeck.db", []byte(strings.Repeat("junk", 500)))
	u.Daemon()
	u.seesProblem("the store was damaged; it is kept as " + u.StatePath("agentdeck.db.damaged-"))
}

func TestMissingTmuxReadsDifferentlyFromNoAgents(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	with := u.Run("status") + u.Run("frame")
	u.Run("quit")
	u.Env = append(u.Env, "PATH="+u.Home)
	u.Daemon()
	without := u.Run("status") + u.Run("frame")
	if !strings.HasPrefix(with, "No agents") || !strings.HasPrefix(without, "tmux is not installed") {
		t.Errorf("with tmux:\n%s\nwithout:\n%s", with, without)
	}
}

func TestTheDemoKeepsToItself(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	demo := u.Spawn("demo")
	u.Wait("the demo", func() bool {
		out, _, _ := u.Try("status", "--demo")
		return strings.Contains(out, "This is the demo") && strings.Contains(out, "fix login")
	})
	u.Sees("")
	u.Run("quit", "--demo")
	u.Must(demo.Wait())
	u.Sees("")
}
