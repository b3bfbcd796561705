//go:build unix

package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// relayed returns the options that start an agent under agentdeck run, in a terminal that is no tmux pane.
func (u *user) relayed() providertest.Options {
	u.HideTmux()
	return providertest.Options{Inside: u.UnderRelay()}
}

func (u *user) seesOne(what string, wanted func(session.Session) bool) session.Session {
	u.T.Helper()
	return u.Await(what, func(status deck.Status) bool {
		return len(status.Sessions) == 1 && wanted(status.Sessions[0])
	}).Sessions[0]
}

func takesKeys(s session.Session) bool { return slices.Contains(s.Can, session.OpQueue) }

func TestARelayJoinsEachCoordinator(t *testing.T) {
	u := newUser(t)
	u.StandIn(u.relayed())
	for range 2 {
		daemon := u.Daemon()
		if s := u.seesOne("the controls", takesKeys); s.ID != "claude-1" || s.Pane != "" {
			t.Errorf("it is %s, in the pane %q", s.ID, s.Pane)
		}
		daemon.Stop()
	}
}

func TestARelayInsideTmuxGivesOneSessionWithItsPane(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	agent := u.StandIn(providertest.Options{Inside: u.UnderRelay()})
	u.seesOne("the controls and the pane", func(s session.Session) bool { return takesKeys(s) && s.Pane == agent.Pane })
}

// hungCLI draws a prompt and reads no key, until there is a file "go".
const hungCLI = `#!/bin/sh
stty raw -echo
rule=$(printf '─%.0s' $(seq 60))
printf '\033[?2004h\033[H\033[J%s\r\n❯ \r\n%s\r\n  ? for shortcuts\033[2;3H' $rule $rule
agentdeck report idle
until [ -e ~/go ]; do sleep 0.1; done
cat >~/typed
`

func TestAPromptThatAHungAgentNeverReadStaysQueued(t *testing.T) {
	for _, place := range []string{"tmux", "relay"} {
		t.Run(place, func(t *testing.T) {
			u := newUser(t)
			program := filepath.Join(u.Root, "bin", "claude")
			u.Must(os.WriteFile(program, []byte(hungCLI), 0o700))
			var options providertest.Options
			if place == "relay" {
				options = u.relayed()
			}
			u.Daemon()
			u.Pane(options, program)
			u.seesOne("it to rest", func(s session.Session) bool { return takesKeys(s) && s.State == session.Idle })
			u.wants(u.Run("queue", "claude-1", "first\nsecond"), "QUEUED", "may have hung")
			u.seesOne("the prompt to wait", func(s session.Session) bool { return s.Queued == 1 && s.Unconfirmed == 0 })
			u.Write("go", nil)
			u.Wait("the prompt", func() bool { return strings.Contains(u.read("typed"), "second") })
			if got := u.read("typed"); got != "\x1b[200~ \x1b[201~\x1b[200~first\rsecond\x1b[201~" {
				t.Errorf("it has read %q", got)
			}
		})
	}
}

func TestASuspendedRelayIsNoProblem(t *testing.T) {
	needVariablesOfShells(t)
	u := newUser(t)
	u.Daemon()
	options := u.relayed()
	options.Inside = "AGENTDECK_AGENT=robo " + options.Inside
	program := u.Pane(options, "cat")
	u.seesOne("the labelled program", func(s session.Session) bool { return s.PID == program.PID })
	program.Keys("C-z")
	program.WaitFor("Stopped")
	u.seesOne("it to be suspended", func(s session.Session) bool { return s.Suspended })
	program.Keys("fg", "Enter")
	u.seesOne("it to go on", func(s session.Session) bool { return !s.Suspended })
	if problems := u.Status().Problems; len(problems) > 0 {
		t.Errorf("problems: %v", problems)
	}
}

func TestAProgramThatReportsItsStatusIsASession(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	program := u.Pane(u.relayed(), "sh", "-c", `stty -echo; while read -r line; do printf '\033]7501;%s:app=deploy:msg=SECRET\033\\' "$line"; done`)
	for _, step := range [][2]string{
		{"state=working", "running"},
		{"state=blocked:kind=permission", "needs_approval"},
		{"state=blocked:kind=auth", "needs_input"},
		{"state=done", "done"},
	} {
		program.Keys(step[0], "Enter")
		u.Sees("deploy-1:" + step[1])
	}
	if alerts := u.Status().Alerts; len(alerts) != 1 {
		t.Errorf("alerts: %v", alerts)
	}
	if shown := u.Run("status", "--json") + u.Run("explain", "deploy-1"); strings.Contains(shown, "SECRET") {
		t.Errorf("the report's message is shown:\n%s", shown)
	}
}

// useDesktopTerminal hides tmux from AgentDeck, and gives it a terminal emulator. The caller must set PATH.
func (u *user) useDesktopTerminal() {
	u.HideTmux()
	tmux := u.Tmux("display", "-p", "#{socket_path}")
	u.Write("terminal", []byte("#!/bin/sh\nshift\nPATH=/usr/bin:/bin exec "+u.Root+"/bin/tmux -S "+tmux+" new-session -d env -u TMUX \"$@\"\n"))
	u.RunProgram("chmod", "+x", u.Home+"/terminal")
	u.Setenv("TERMINAL", u.Home+"/terminal")
	u.Setenv("DISPLAY", ":none")
	u.Setenv("SSH_CONNECTION", "")
}

func TestWithNoTmuxNewUsesTheRelay(t *testing.T) {
	u := newUser(t)
	u.useDesktopTerminal()
	u.Write("only/claude", []byte("#!/bin/sh\nwhile :; do /bin/sleep 1; done\n"))
	u.RunProgram("chmod", "+x", u.Home+"/only/claude")
	u.Setenv("PATH", u.Home+"/only")
	u.Login("PATH=" + u.Home + "/only")
	u.Daemon()
	u.Run("new", "claude", "--dir", u.Dir)
	u.seesOne("the controls", takesKeys)
	if out := u.Run("status"); strings.Contains(out, "agentdeck run") {
		t.Errorf("it advises what has been done:\n%s", out)
	}
}
