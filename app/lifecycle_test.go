package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/api"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestCommandsFailWithOneClearLine(t *testing.T) {
	u := newUser(t)
	u.refused("not running", "status")
	if _, err := os.Stat(u.statePath("")); err == nil {
		t.Error("status started something")
	}
	u.refused("did you mean status", "stats")
	u.refused("unknown flag: --jsn", "status", "--jsn")
	u.refused("use 1 to 4", "press", "5")
	u.refused("none.toml", "daemon", "--config", "none.toml")
	u.refused(`unknown provider "x"`, "explain", "--provider", "x", "--screen", os.DevNull)
	u.daemon()
	u.refused(`no session "claude-9"`, "focus", "claude-9")
	u.refused(`no session "\x1b[2J"`, "explain", "\x1b[2J")
	u.refused("no session is waiting", "focus")
}

func TestARestartKeepsIdsAndRepeatsNoAlert(t *testing.T) {
	u := newUser(t)
	daemon := u.daemon()
	first := u.StandIn(providertest.Options{})
	u.sees("claude-1:idle")
	u.StandIn(providertest.Options{}).Set(session.NeedsApproval)
	before := u.sees("claude-1:idle claude-2:needs_approval")
	if len(before.Alerts) != 1 || before.Alerts[0].Ring.IsZero() || before.Page != deck.PageAlert {
		t.Fatalf("before the restart: %+v on %s", before.Alerts, before.Page)
	}
	u.run("quit")
	u.must(<-daemon.ended)
	first.Kill()
	u.daemon()
	u.StandIn(providertest.Options{})
	if after := u.sees("claude-2:needs_approval claude-3:idle"); len(after.Alerts) != 1 || !after.Alerts[0].Ring.IsZero() {
		t.Errorf("after the restart: %+v", after.Alerts)
	}
}

func TestTheAppTakesOverFromADaemonAndQuitEndsAll(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	daemon, app := u.daemon(), u.start()
	prints := func(p *process, want string) {
		u.Wait(want, func() bool { return strings.Contains(p.printed(), want) })
	}
	prints(app, "claude-1 IDLE")
	daemon.kill()
	agent.Set(session.NeedsInput)
	prints(app, "claude-1 NEEDS INPUT")

	second := u.start("daemon")
	prints(second, "waiting")
	u.sees("claude-1:needs_input")
	u.run("quit")
	u.must(<-app.ended)
	u.must(<-second.ended)
	u.refused("not running", "status")
}

func TestAnyLaunchFindsTheCoordinatorUnderAnyHome(t *testing.T) {
	u := newUser(t)
	u.Home = filepath.Join(u.Home, strings.Repeat("很长 ", 20))
	u.configure("")
	u.Env = append(u.Env, "HOME="+u.Home)
	plain := slices.Clone(u.Env)
	u.Env = append(u.Env, "XDG_STATE_HOME="+filepath.Join(u.Root, "state"), "TMPDIR="+u.Root)
	u.daemon()
	u.Env = slices.Concat(plain, []string{"HOME=" + u.Home + "/"})
	u.run("quit")
}

func TestABrokenConfigLeavesTheLastGoodOneInForce(t *testing.T) {
	u := newUser(t)
	elsewhere := providertest.New(t)
	agent := elsewhere.StandIn(providertest.Options{})
	u.daemon()
	u.sees("")
	u.configure("[tmux]\nsockets = ['" + elsewhere.Socket + "']")
	u.sees("claude-1:idle")
	u.configure("[tmux]\nsokets = []")
	u.seesProblem(`config.toml:2: unknown key "tmux.sokets"; did you mean "tmux.sockets"?`)
	agent.Set(session.Running)
	if s := u.sees("claude-1:running"); s.Sessions[0].Pane == "" {
		t.Error("the extra socket is no longer watched")
	}
	u.refused("config.toml:2", "daemon")
	u.configure("")
	u.seesProblem("")
}

func TestTheAppStartsOnATypoAndLoosensAndLosesNothing(t *testing.T) {
	u := newUser(t)
	const good = "allow_auto = true\ndesktop.scale = 4\n"
	u.configure(good)
	daemon := u.daemon()
	_, err := api.Relay{Dial: paths.Of(u.Home).Control().Dial}.Do(t.Context(), session.Prefer("scale", 5))
	u.must(err)
	daemon.kill()
	u.must(os.Remove(u.statePath("bridge.json")))

	u.configure(good + "desktop.sound = yes")
	u.start("--hidden")
	u.seesProblem("config.toml:3")
	if s := u.sees(""); !strings.Contains(s.ConfigUnread, "config.toml:3") {
		t.Errorf("the person is told %q", s.ConfigUnread)
	}
	u.refused("allow_auto", "new", "claude", "--dir", u.Home, "--mode", "auto", "--yes")
	if _, err := os.Stat(u.statePath("bridge.json")); err == nil {
		t.Error("the Bridge is open, though the config may have closed it")
	}
	u.configure(good)
	u.seesProblem("")
	if s := u.sees(""); s.ConfigUnread != "" || s.Prefs.Scale != 5 {
		t.Errorf("once it is corrected, the mistake is %q and the scale %d", s.ConfigUnread, s.Prefs.Scale)
	}
}

func TestADamagedStoreIsKeptAndReported(t *testing.T) {
	u := newUser(t)
	u.Write(".local/state/agentdeck/agentdeck.db", []byte(strings.Repeat("junk", 500)))
	u.daemon()
	u.seesProblem("the store was damaged; it is kept as " + u.statePath("agentdeck.db.damaged-"))
}

func TestMissingTmuxReadsDifferentlyFromNoAgents(t *testing.T) {
	u := newUser(t)
	u.daemon()
	with := u.run("status") + u.run("frame")
	u.run("quit")
	u.Env = append(u.Env, "PATH="+u.Home)
	u.daemon()
	without := u.run("status") + u.run("frame")
	if !strings.HasPrefix(with, "No agents") || !strings.HasPrefix(without, "tmux is not installed") {
		t.Errorf("with tmux:\n%s\nwithout:\n%s", with, without)
	}
}

func TestTheDemoKeepsToItself(t *testing.T) {
	u := newUser(t)
	u.daemon()
	demo := u.start("demo")
	u.Wait("the demo", func() bool {
		out, _, _ := u.try("status", "--demo")
		return strings.Contains(out, "This is the demo") && strings.Contains(out, "fix login")
	})
	u.sees("")
	u.run("quit", "--demo")
	u.must(<-demo.ended)
	u.sees("")
}
