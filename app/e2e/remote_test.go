//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestEachLoginShellLinksAndEachRefusalIsNamed(t *testing.T) {
	r := newRig(t)
	r.Need("fish", "tcsh")
	far := r.farHost()
	far.StartApp("daemon")
	const missing = "AgentDeck was not found there"
	hosts := [][3]string{
		{"guarded", "", "wants a password"}, {"stranger", "", "host key is unknown"}, {"build", "SHELL=bash absent", missing},
		{"build", "SHELL=fish agentdeck", "online"}, {"build", "SHELL=fish absent", missing},
		{"build", "SHELL=tcsh ~/../bin/agentdeck", "online"}, {"build", "SHELL=tcsh absent", missing},
	}
	var config strings.Builder
	for i, h := range hosts {
		fmt.Fprintf(&config, "[[hosts]]\nname = 'h%d'\nssh = %q\ncommand = %q\n", i, h[0], h[1])
	}
	r.configure(config.String())
	r.StartApp("daemon")
	for i, h := range hosts {
		r.awaitHost(fmt.Sprint("h", i), h[2])
	}
	if out, err := r.Command(r.Program, "doctor").Output(); err == nil || !strings.Contains(string(out), "fix: give it a key with ssh-copy-id guarded") {
		t.Errorf("doctor: %v\n%s", err, out)
	}
}

func TestTheUsersOwnSSHOptionsDoNotBreakALink(t *testing.T) {
	r := newRig(t)
	r.farHost().StartApp("daemon")
	r.SpawnProgram(r.ssh(), "-M", "-N", "-o", "PubkeyAuthentication=yes", "shared") // as the person would log in, with a second factor
	r.Wait("the master", func() bool { return r.Command(r.ssh(), "-O", "check", "shared").Run() == nil })
	want := map[string]string{"hushed": "takes none of your keys", "forwarder": "online", "shared": "online"}
	var config strings.Builder
	for name := range want {
		fmt.Fprintf(&config, "[[hosts]]\nname = %q\nssh = %[1]q\n", name)
	}
	r.configure(config.String())
	r.StartApp("daemon")
	for name, state := range want {
		r.awaitHost(name, state)
	}
}

func TestAFrozenLinkComesBackAndRepeatsNoNotificationOrCommand(t *testing.T) {
	d := newDesktop(t)
	far := d.farHost()
	d.configure("[[hosts]]\nname = 'build'\nssh = 'build'\ntimeout = '6s'")
	agent := far.StandIn(providertest.Options{})
	d.startPanel()
	notifications := d.startDunst()
	app := d.StartApp()
	d.AwaitState("claude-1@build", session.Idle)
	agent.Set(session.NeedsApproval)
	notifications.await(1)
	d.awaitIcon(approvalIcon)

	far.Write("frozen", nil)
	text, err := os.ReadFile(filepath.Join(far.Home, "pid"))
	d.Must(err)
	link, err := strconv.Atoi(strings.TrimSpace(string(text)))
	d.Must(err)
	d.Must(syscall.Kill(link, syscall.SIGSTOP))
	if d.Command(d.Program, "queue", "claude-1@build", "lost").Run() == nil {
		t.Error("a frozen link took a command")
	}
	d.awaitIcon(plainIcon)
	d.Wait("the tray to say so", func() bool { return strings.Contains(fmt.Sprint(d.layout(app)), "claude-1@build · Host offline") })
	d.awaitFrame()
	d.screenshot("host-offline")

	d.Must(syscall.Kill(link, syscall.SIGCONT))
	d.Must(os.Remove(filepath.Join(far.Home, "frozen")))
	d.AwaitState("claude-1@build", session.NeedsApproval)
	far.StandIn(providertest.Options{}).Set(session.NeedsInput) // a repeat would come before its notification
	d.Wait("the next notification", func() bool { return strings.Contains(strings.Join(notifications.sent(), "\n"), "claude-2@build") })
	if sent := strings.Join(notifications.sent(), "\n"); strings.Count(sent, "claude-1@build") != 1 || far.Status().Sessions[0].Queued > 0 {
		t.Errorf("notified %q, and the far status is %+v", sent, far.Status())
	}
}

// attachOverSSH opens an xterm on the far tmux, with further options for ssh.
func (d *desktop) attachOverSSH(far *rig, class, pane string, options ...string) window {
	d.T.Helper()
	before := far.Tmux("list-clients")
	w := d.xterm(class, slices.Concat([]string{d.ssh(), "-t"}, options, []string{"build", "tmux attach -t " + pane})...)
	d.Wait("tmux to attach", func() bool { return strings.Count(far.Tmux("list-clients"), "/dev/") > strings.Count(before, "/dev/") })
	return w
}

func TestFocusOpensATerminalOnTheHostAndThenRaisesTheRightOne(t *testing.T) {
	d := newDesktop(t)
	far := d.farHost()
	first, second := far.StandIn(providertest.Options{}), far.StandIn(providertest.Options{})
	d.Setenv("TERMINAL", "xterm")
	d.StartApp("daemon")
	d.AwaitState("claude-2@build", session.Idle)
	ids := map[string]string{}
	for _, s := range far.Status().Sessions {
		ids[s.Pane] = s.ID + "@build"
	}
	if out := d.RunProgram(d.Program, "focus", ids[first.Pane]); !strings.HasSuffix(out, "Terminal opened") {
		t.Fatal(out)
	}
	opened := d.awaitWindow("--class", "^XTerm$")
	d.Wait("it to show the pane", func() bool { return far.Tmux("list-clients", "-F", "#{pane_id}") == first.Pane })
	own := d.attachOverSSH(far, "Own", second.Pane)
	for _, step := range [][2]string{{first.Pane, opened}, {second.Pane, own}} {
		if out := d.RunProgram(d.Program, "focus", ids[step[0]]); !strings.HasSuffix(out, "Focused") || d.active() != step[1] {
			t.Errorf("%s; window %s has the focus, want %s", out, d.active(), step[1])
		}
	}
}

func TestConnectPressesAFarDeckAndRaisesTheLocalTerminal(t *testing.T) {
	d := newDesktop(t)
	far := d.farHost()
	agent := far.StandIn(providertest.Options{})
	far.StartApp("daemon")
	var bridge struct{ Address string }
	text, err := os.ReadFile(far.StatePath("bridge.json"))
	d.Must(err)
	d.Must(json.Unmarshal(text, &bridge))
	d.Write(".local/state/agentdeck/bridge.json", text) // the rig compares the window with this Bridge's picture
	port := d.freePort()
	d.startPanel()
	notifications := d.startDunst()
	app := d.Spawn("connect", port, "--token-file", far.StatePath("bridge.json")) // before the tunnel is there
	terminal := d.attachOverSSH(far, "Agent", agent.Pane, "-L", "127.0.0.1:"+port+":"+bridge.Address)
	d.xterm("Other", "sh")
	d.Wait("the far session", func() bool { return strings.Contains(fmt.Sprint(d.layout(app)), "claude-1@remote · Idle") })
	agent.Set(session.NeedsApproval)
	d.awaitIcon(approvalIcon)
	notifications.await(1)
	far.awaitPage(deck.PageAlert, "")
	d.awaitFrame()
	d.screenshot("connect")
	d.click(3)
	d.awaitActive(terminal)
}

// BenchmarkLinkDelay times an alert from its ring on the far host to its ring here, which share a clock.
func BenchmarkLinkDelay(b *testing.B) {
	r := newRig(b)
	far := r.farHost()
	agent := far.StandIn(providertest.Options{})
	r.StartApp("daemon")
	r.AwaitState("claude-1@build", session.Idle)
	var added []time.Duration
	for b.Loop() {
		agent.Set(session.Running)
		r.AwaitState("claude-1@build", session.Running)
		agent.Set(session.NeedsApproval)
		time.Sleep(100 * time.Millisecond) // so that asking does not compete with the alert
		r.AwaitState("claude-1@build", session.NeedsApproval)
		added = append(added, r.Status().Alerts[0].Ring.Sub(far.Status().Alerts[0].Ring))
	}
	slices.Sort(added)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(added[len(added)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(added[len(added)*95/100].Seconds()*1000, "p95-ms")
}
