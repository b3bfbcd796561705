//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestMain(m *testing.M) { providertest.MainIsolated(m) }

// story is a real CLI that is about to ask for approval, in a window that is covered.
type story struct {
	terminal window
	pane     string
	turn     *mockmodel.Turn
}

// inTmux leaves the client in another pane of another session.
func inTmux(d *desktop, cli *providertest.CLI) story {
	agent := d.Start(cli, providertest.Options{})
	d.Tmux("new-window", "-t", d.Tmux("display", "-p", "-t", agent.Pane, "#{session_id}"))
	terminal := d.attach("Agent", d.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}"))
	d.xterm("Other", "sh")
	d.AwaitState(cli.Provider+"-1", session.Idle)
	return story{terminal, agent.Pane, agent.Prompt(mockmodel.Bash)}
}

// inBareXterm gives the prompt as an argument, since this screen cannot be read to see when to type.
func inBareXterm(d *desktop, cli *providertest.CLI) story {
	s := story{turn: d.Model.Turn(mockmodel.Bash, cli.Tools, d.Dir)}
	prompted := *cli
	prompted.Configure = func(r *providertest.Rig, o providertest.Options) (env, args []string) {
		env, args = cli.Configure(r, o)
		return env, append([]string{s.turn.Prompt}, args...)
	}
	d.Start(&prompted, providertest.Options{Open: func(program string) {
		const held = `until [ -e "$0.go" ]; do sleep 0.1; done; sh "$0"`
		s.terminal = d.xterm("Agent", "sh", "-c", held, program)
		d.xterm("Other", "sh")
		d.Must(os.WriteFile(program+".go", nil, 0o600))
	}})
	return s
}

func TestApprovalOnARealCLILeadsToItsTerminal(t *testing.T) {
	for _, cli := range []*providertest.CLI{providertest.Claude(), providertest.Codex()} {
		t.Run(cli.Name+"/tmux", func(t *testing.T) { tell(t, cli, inTmux) })
		t.Run(cli.Name+"/xterm", func(t *testing.T) { tell(t, cli, inBareXterm) })
	}
}

func tell(t *testing.T, cli *providertest.CLI, begin func(*desktop, *providertest.CLI) story) {
	d := newDesktop(t)
	d.startPanel()
	notifications := d.startDunst()
	app := d.StartApp()
	follower := d.Spawn("status", "--json", "--follow")
	d.awaitIcon(plainIcon)
	d.awaitFrame()
	id, name := cli.Provider+"-1", strings.Join(strings.Split(t.Name(), "/")[1:], "-")

	s := begin(d, cli)
	if !strings.Contains(s.turn.Prompt, mockmodel.Marker) {
		t.Fatalf("the prompt %q has no marker to look for", s.turn.Prompt)
	}
	d.AwaitState(id, session.NeedsApproval)
	d.awaitIcon(approvalIcon)
	notifications.await(1)
	d.awaitPage(deck.PageAlert, "")
	d.awaitFrame()
	d.screenshot(name + "-alert")
	menu := d.layout(app)

	d.click(3)
	d.awaitActive(s.terminal)
	if s.pane != "" && !slices.Equal(d.viewedPanes(), []string{s.pane}) {
		t.Errorf("tmux shows %v, want %s", d.viewedPanes(), s.pane)
	}
	notifications.await(0)
	d.screenshot(name + "-focused")
	sent := notifications.sent()
	if len(sent) != 1 || !strings.HasPrefix(sent[0], id+" needs approval") {
		t.Errorf("notified %q, want one for approval", sent)
	}
	approved := func() bool { _, err := os.Stat(s.turn.Proof); return err == nil }
	if approved() {
		t.Fatal("the command ran before the person approved it")
	}

	// The keyboard is now at the dialog. A CLI ignores keys for a moment after it opens one.
	d.Wait("Enter to approve the command", func() bool {
		d.xdotool("key", "Return", "sleep", 0.5)
		return approved()
	})
	d.AwaitState(id, session.Done)
	d.CheckNoLeak(map[string]string{
		"notifications":   strings.Join(notifications.sent(), "\n"),
		"the tray menu":   fmt.Sprint(menu, d.layout(app)),
		"output":          app.Printed(),
		"status --follow": follower.Printed(),
	})
}
