//go:build unix

package app

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// script saves a program that runs some commands, and returns its path.
func (u *user) script(name, commands string) string {
	path := filepath.Join(u.Root, "bin", name)
	syscall.ForkLock.RLock() // a child that another test forked meanwhile would hold it open, and so "busy"
	defer syscall.ForkLock.RUnlock()
	u.Must(os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o700))
	return path
}

// settled makes a report that must arrive, so that those before it have had their turn.
func (u *user) settled(others string) {
	u.T.Helper()
	u.Puppet(providertest.Options{}, "last").Run("agentdeck report idle --provider last", "")
	u.Sees(strings.TrimSpace(others + " last-1:idle"))
}

func TestAScriptThatReportsIsASessionUntilItEnds(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	pane := u.pane(u.script("job", `(echo done | xargs agentdeck report); read x
agentdeck report needs_approval --tool deploy; read x; agentdeck report unknown; read x`) + "; cat")
	status := u.Sees("agent-1:done")
	if s := status.Sessions[0]; s.Pane != pane || len(status.Alerts) != 1 || status.Alerts[0].Ring.IsZero() {
		t.Errorf("its first report gave pane %q and alerts %v", s.Pane, status.Alerts)
	}
	u.Tmux("send-keys", "-t", pane, "Enter")
	if s := u.Sees("agent-1:needs_approval").Sessions[0]; s.Activity != "deploy" {
		t.Errorf("activity %q", s.Activity)
	}
	u.Tmux("send-keys", "-t", pane, "Enter")
	u.Sees("agent-1:unknown")
	u.Tmux("send-keys", "-t", pane, "Enter")
	u.Sees("")
}

func TestAnUnknownCLIIsTheSessionAndNotItsHook(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	bystander := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	cli := u.Puppet(providertest.Options{Open: u.Bare}, "novel")
	cli.Run("TMUX="+u.Socket+",1,0 TMUX_PANE="+bystander.Pane+" agentdeck report done --provider novel; true", "")
	if s := u.Sees("claude-1:idle novel-1:done").Sessions[1]; s.PID != cli.PID || s.Pane != "" {
		t.Errorf("got pid %d in pane %q, want %d in none", s.PID, s.Pane, cli.PID)
	}
	cli.Run(u.script("hook", "agentdeck report error"), "")
	u.Sees("claude-1:idle novel-1:error")
}

func TestALabelNamesAWrapperAndTakesItsReports(t *testing.T) {
	needVariablesOfShells(t)
	u := newUser(t)
	u.Daemon()
	u.script("hook", "agentdeck report needs_input")
	wrapper := u.script("wrapper", "hook; cat")
	u.pane("AGENTDECK_AGENT=boxed " + wrapper + "; true")
	u.Sees("boxed-1:needs_input")
	u.Write("start", []byte("AGENTDECK_AGENT=plain "+wrapper+"; true"))
	u.Bare(filepath.Join(u.Home, "start"))
	u.Sees("boxed-1:needs_input plain-1:needs_input")
	u.settled("boxed-1:needs_input plain-1:needs_input")
}

func TestAShellThatReportedOwnsNothingThatItStarts(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	pane := u.pane("sh")
	u.Tmux("send-keys", "-t", pane, "true; agentdeck report done", "Enter")
	u.Sees("agent-1:done")
	u.Tmux("send-keys", "-t", pane, u.script("job", "agentdeck report error; read x"), "Enter")
	u.Sees("agent-1:done agent-2:error")
}

func TestNoChildOrStrangerSpeaksForAnAgent(t *testing.T) {
	u := newUser(t)
	u.knowRobo()
	u.Daemon()
	robo := u.Puppet(providertest.Options{}, "robo")
	robo.Run("agentdeck report needs_input", "")
	u.Sees("robo-1:needs_input")
	const report = "agentdeck report done; true"
	for _, child := range []string{u.script("robo", report), u.script("codex", report) + " app-server", u.script("gemini", report) + " -p hi"} {
		robo.Run(child, "")
		if child != filepath.Join(u.Root, "bin", "robo") {
			u.Puppet(providertest.Options{}, "editor").Run(child, "")
		}
	}
	robo.Run("agentdeck report done --provider other", "")
	robo.Run("agentdeck report --hook codebuddy", `{"hook_event_name":"Stop"}`)
	u.settled("robo-1:needs_input")
}

func TestAReportLeavesAStatusFileInForce(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	claude := u.StandIn(providertest.Options{})
	claude.Set(session.Running)
	u.Sees("claude-1:running")
	claude.Run("agentdeck report done", "")
	u.settled("claude-1:running")
}

func TestAHookIsSilentAndSucceedsWhateverIsWrong(t *testing.T) {
	u := newUser(t)
	hooks := func() {
		for _, input := range []string{"", "{", "not JSON", `{"hook_event_name":"Stop"}`} {
			for _, args := range [][]string{{"report", "done"}, {"report", "--hook", "codebuddy"}, {"report", "--hook", "No Such"}} {
				cmd := u.Command(u.Program, args...)
				stdin, err := cmd.StdinPipe() // and it is left open
				u.Must(err)
				_, err = io.WriteString(stdin, input)
				u.Must(err)
				if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
					t.Errorf("%s with %q: %v: %s", args, input, err, out)
				}
			}
		}
	}
	u.Configure("not TOML")
	hooks()
	u.Configure("")
	u.Must(u.Daemon().Process.Signal(syscall.SIGSTOP))
	hooks()
	u.Refused(`"finished" is not a state`, "report", "finished")
	u.Refused("lower-case word", "report", "done", "--provider", "My Job")
}

func TestNoConversationTextCrossesTheSocket(t *testing.T) {
	u := newUser(t)
	socket := u.StatePath("control.sock")
	u.Must(os.MkdirAll(filepath.Dir(socket), 0o700))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	u.Must(err)
	defer listener.Close()
	u.Must(listener.SetDeadline(time.Now().Add(testwait.Timeout)))
	payload := strings.ReplaceAll(`{"hook_event_name":"PreToolUse","session_id":"s","prompt":"@","tool_name":"Bash",
		"tool_input":{"command":"@"},"message":"@","details":{"title":"@"},"session_name":"@","last_assistant_message":"@"}`, "@", mockmodel.Marker)
	for _, name := range []string{"claude", "gemini", "codebuddy"} {
		cmd := u.Command(u.Program, "report", "--hook", name)
		cmd.Stdin = strings.NewReader(payload)
		u.Must(cmd.Run())
		conn, err := listener.Accept()
		u.Must(err)
		sent, err := io.ReadAll(conn)
		u.Must(err)
		if !strings.Contains(string(sent), fmt.Sprintf(`"provider":%q`, name)) || strings.Contains(string(sent), mockmodel.Marker) {
			t.Errorf("%s sent %s", name, sent)
		}
	}
}
