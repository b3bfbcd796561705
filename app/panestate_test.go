//go:build unix

package app

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// seesShapes waits until each pane has its own shape, and then its window's, as in "!/! /!".
func (u *user) seesShapes(want string, panes ...string) {
	u.T.Helper()
	u.Wait("the shapes "+want, func() bool {
		var got []string
		for _, pane := range panes {
			got = append(got, u.Tmux("display-message", "-p", "-t", pane, "#{@agentdeck_pane}/#{@agentdeck_window}"))
		}
		return strings.Join(got, " ") == want
	})
}

// sourceManual gives tmux the lines that the manual tells the person to add.
func (u *user) sourceManual() {
	manual, err := os.ReadFile("../docs/alerts.md")
	u.Must(err)
	lines := regexp.MustCompile(`(?m)^set .*@agentdeck_.*$`).FindAllString(string(manual), -1)
	u.Write("shapes.conf", []byte(strings.Join(lines, "\n")+"\n"))
	u.Tmux("source-file", u.Home+"/shapes.conf")
}

func TestTmuxCarriesTheStatesOnlyWhileThatIsAskedFor(t *testing.T) {
	const on = "[tmux]\nshow_state = true"
	u := newUser(t)
	first := u.StandIn(providertest.Options{})
	second := u.StandIn(providertest.Options{})
	shell := u.Pane(providertest.Options{}, "sleep", "1000")
	u.Tmux("join-pane", "-h", "-s", second.Pane, "-t", first.Pane)
	panes := []string{first.Pane, second.Pane, shell.Pane}
	first.Set(session.Running)
	daemon := u.Daemon()
	u.Sees("claude-1:running claude-2:idle")
	u.seesShapes("/ / /", panes...)

	u.Configure(on)
	u.seesShapes("●/● ○/● /", panes...)
	second.Set(session.NeedsApproval)
	u.seesShapes("●/! !/! /", panes...)
	u.sourceManual()
	shown := u.Tmux("display-message", "-p", "-t", first.Pane, "#{E:pane-border-format}|#{E:window-status-format}|#{E:window-status-current-format}")
	if !regexp.MustCompile(`●.*\|.+!\|.+!$`).MatchString(shown) {
		t.Errorf("the manual's lines show %q", shown)
	}
	u.Configure("")
	u.seesShapes("/ / /", panes...)

	u.Configure(on)
	u.seesShapes("●/! !/! /", panes...)
	daemon.Kill()
	second.Set(session.Running)
	u.Tmux("set-option", "-p", "-t", shell.Pane, "@agentdeck_pane", "!") // as if its agent had ended meanwhile
	daemon = u.Daemon()
	u.seesShapes("●/● ●/● /", panes...)
	daemon.Stop()
	if left := u.Tmux("show-options", "-p", "-t", first.Pane) + u.Tmux("show-options", "-w", "-t", first.Pane); strings.Contains(left, "agentdeck") {
		t.Errorf("it has left %s", left)
	}
}
