//go:build e2e && conformance && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// startWithoutTmux starts a daemon that can find no tmux.
func (d *desktop) startWithoutTmux() {
	dir := filepath.Join(d.Root, "no-tmux")
	d.Must(os.Mkdir(dir, 0o700))
	screen, err := exec.LookPath("screen")
	d.Must(err)
	d.Must(os.Symlink(screen, filepath.Join(dir, "screen")))
	usual := d.Env
	d.Env = append(slices.Clone(usual), "PATH="+dir)
	d.StartApp("daemon")
	d.Env = usual
	d.Await("word that tmux is missing", func(s deck.Status) bool { return s.NoTmux })
}

// underRelay returns an opener that puts agentdeck run before the script.
func (d *desktop) underRelay(open tabOpener) tabOpener {
	return func(script string) {
		hook := filepath.Join(filepath.Dir(d.Program), "agentdeck-hook")
		d.Must(os.WriteFile(script+".run", []byte("exec '"+hook+"' run sh '"+script+"'\n"), 0o600))
		open(script + ".run")
	}
}

func (d *desktop) awaitAlert(id string, kind session.State) {
	d.T.Helper()
	d.Await("an alert of "+id, func(s deck.Status) bool {
		return slices.ContainsFunc(s.Alerts, func(a session.Alert) bool { return a.Session == id && a.Kind == kind })
	})
}

// focusCovered covers every terminal with another, and goes to the agent's.
func (d *desktop) focusCovered(id string) {
	d.T.Helper()
	cover := d.xterm("Over-"+id, "sh")
	if said := d.RunProgram(d.Program, "focus", id); said != id+": Focused" || d.active() == cover {
		d.T.Fatalf("focus said %q, and window %s is in front", said, d.active())
	}
	d.screenshot("no-tmux-" + id)
}

// approveAfterFocus goes to an agent that asks, and approves from the keyboard.
func (d *desktop) approveAfterFocus(id string, turn *mockmodel.Turn) {
	d.T.Helper()
	d.awaitAlert(id, session.NeedsApproval)
	d.focusCovered(id)
	d.Wait("Enter to approve the command of "+id, func() bool {
		d.xdotool("key", "Return", "sleep", 1)
		_, err := os.Stat(turn.Proof)
		return err == nil
	})
	d.AwaitState(id, session.Done)
}

// sixTerminals pairs each real CLI with a real terminal.
func (d *desktop) sixTerminals() (clis []*providertest.CLI, openers []tabOpener) {
	clis = []*providertest.CLI{
		providertest.Claude(), providertest.Codex(), providertest.Copilot(), providertest.OpenCode(), providertest.Pi(), providertest.Gemini(),
	}
	xterm := func(script string) { d.xterm("Agent", "sh", script) }
	return clis, []tabOpener{d.kitty(), d.konsole(), d.gnomeTerminal(), xterm, d.zellij(), d.reattachedScreen()}
}

func TestSixRealCLIsTakeEveryControlUnderRunWithNoTmux(t *testing.T) {
	d := newDesktop(t)
	clis, openers := d.sixTerminals()
	d.startWithoutTmux()
	agents := map[string]*providertest.Agent{}
	for i, cli := range clis {
		id := cli.Provider + "-1"
		agents[id] = d.Start(cli, providertest.Options{Open: d.underRelay(openers[i]), Dir: filepath.Join(d.Home, cli.Provider)})
		d.AwaitState(id, session.Idle)
	}
	for id, agent := range agents {
		asking := agent.Turn(mockmodel.Bash)
		d.Run("queue", id, asking.Prompt)
		d.approveAfterFocus(id, asking)

		slow := agent.Turn(mockmodel.Slow)
		d.Run("queue", id, slow.Prompt)
		d.Wait("the turn of "+id, slow.Held)
		d.AwaitState(id, session.Running)
		d.Run("interrupt", id)
		d.AwaitState(id, session.Idle)

		slow.Release() // the mock answers Continue as it does the prompt before
		d.Run("continue", id)
		d.AwaitState(id, session.Done)

		d.Run("close", id, "--yes")
		d.Await("the end of "+id, func(s deck.Status) bool { return s.Find(id) == nil })
	}
}

func TestSixRealCLIsAlertAndAreFocusedInPlainTerminals(t *testing.T) {
	d := newDesktop(t)
	clis, openers := d.sixTerminals()
	d.startWithoutTmux()
	for i, cli := range clis {
		id := cli.Provider + "-1"
		agent := d.Start(cli, providertest.Options{Open: openers[i], Dir: filepath.Join(d.Home, cli.Provider)})
		d.Await(id+" to be listed", func(s deck.Status) bool { return s.Find(id) != nil })
		d.Run("focus", id)
		turn := agent.Turn(mockmodel.Bash)
		d.typePrompt(turn)
		d.approveAfterFocus(id, turn)
	}
}

// typePrompt types into the window in front until the model has the prompt, since no screen says when the CLI is ready.
func (d *desktop) typePrompt(turn *mockmodel.Turn) {
	var typed time.Time
	d.Wait("the prompt to reach the model", func() bool {
		if turn.Served().Replies > 0 {
			return true
		}
		if time.Since(typed) > 15*time.Second {
			d.xdotool("sleep", 4, "key", "ctrl+u", "type", "--delay", 40, turn.Prompt)
			d.xdotool("sleep", 1, "key", "Return")
			typed = time.Now()
		}
		return false
	})
}
