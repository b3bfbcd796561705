//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// installFake gives the login shell a Claude Code that leaves a transcript, notes its arguments and shows its prompt.
func (d *desktop) installFake() (arguments func() string) {
	d.Write("bin/claude", []byte(`#!/bin/sh
echo "$*" >"$HOME/arguments"
mkdir -p "$HOME/.claude/projects/p"
printf '{"type":"user","cwd":"%s"}\n{"type":"ai-title","aiTitle":"fix login"}\n' "$PWD" >"$HOME/.claude/projects/p/a1.jsonl"
rule=────────────────────────────────────────
printf '%s\n❯ \n%s\n  ? for shortcuts' $rule $rule
read -r _
`))
	d.Must(os.Chmod(filepath.Join(d.Home, "bin/claude"), 0o700))
	d.Login("PATH=" + d.Home + "/bin:/usr/bin:/bin")
	return func() string {
		text, _ := os.ReadFile(filepath.Join(d.Home, "arguments")) // missing until it starts
		return strings.TrimSpace(string(text))
	}
}

// hasHint is false for a menu whose list has not come yet.
func hasHint(f screen.Frame) bool {
	const row, width = 52, 40
	for x := range width {
		if f.Lit(x, row) {
			return true
		}
	}
	return false
}

func TestClickingThroughNewCloseAndResume(t *testing.T) {
	d := newDesktop(t)
	arguments := d.installFake()
	d.Write(".config/agentdeck/config.toml", []byte("allow_auto = true\nworkspaces = ['~/shop']\n[bridge]\nport = 0\n"))
	d.StartApp()
	shots := 0
	click := func(page deck.Page, buttons ...deck.Button) {
		t.Helper()
		for _, b := range buttons {
			d.click(b)
		}
		d.awaitPage(page, "")
		d.Wait("the page's last line", func() bool { return page == deck.PageHome || hasHint(d.frame()) })
		d.awaitFrame()
		shots++
		d.screenshot(fmt.Sprintf("workspace-%02d-%s", shots, page))
	}
	click(deck.PageNew, 1)
	click(deck.PageFolder, 3)
	click(deck.PageMode, 3)
	d.click(3)
	d.AwaitState("claude-1", session.Idle)
	if got := arguments(); got != "--permission-mode manual" {
		t.Errorf("New gave the arguments %q", got)
	}
	click(deck.PageHome)
	click(deck.PageActions, 3, 1)
	click(deck.PageClose, 3, 2)
	d.click(3)
	d.Wait("the agent to end", func() bool { return len(d.Status().Sessions) == 0 })
	click(deck.PageHome)

	click(deck.PageResume, 2)
	click(deck.PageHistory, 3)
	click(deck.PageMode, 3, 2)
	click(deck.PageDanger, 3)
	click(deck.PageHome, 2, 3)
	d.AwaitState("claude-2", session.Idle)
	if got := arguments(); got != "--resume a1 --permission-mode auto" {
		t.Errorf("Resume gave the arguments %q", got)
	}
}

func TestWithNoTmuxNewOpensATerminal(t *testing.T) {
	d := newDesktop(t)
	arguments := d.installFake()
	xterm, err := exec.LookPath("xterm")
	d.Must(err)
	d.Setenv("TERMINAL", xterm)
	d.Setenv("PATH", d.Home)
	app := d.StartApp("daemon")
	d.RunProgram(d.Program, "new", "claude", "--dir", d.Dir)
	d.Wait("the CLI to start", func() bool { return arguments() == "--permission-mode manual" })
	app.Stop()
	d.awaitWindow("--class", "^XTerm$")
}
