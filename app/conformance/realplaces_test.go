//go:build conformance

package conformance

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestPlaces runs each CLI where no pane of ours is its own: in a plain terminal, a container, an editor or an app.
func TestPlaces(t *testing.T) {
	onEach(t, providertest.CLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		places := map[string]func(*stage){"container": inContainer, "plain": inPlainTerminal}
		switch cli.Name {
		case "claude":
			places["two-containers"] = inTwoContainers
			places["container-terminal"] = onContainersTerminal
			places["apps"] = claudeInApps
			places["plain-one-off"] = oneOffInPlainTerminal
		case "gemini":
			places["screen"] = inScreen
		case "opencode":
			places["zellij"] = inZellij
		case "codex":
			places["apps"] = codexInApps
		case "pi-extension":
			places["beside-container"] = besideContainer
		}
		if asking, ok := askers[cli.Name]; ok {
			places["plain-edit"] = asking.aboutAnEdit
			places["plain-other"] = asking.aboutAnotherTool
		}
		for name, play := range places {
			t.Run(name, func(t *testing.T) {
				s := newStage(t, program, cli, newResults(cli))
				s.scenario = name
				s.watch()
				play(s)
				s.checkPrivacy()
			})
		}
	})
}

// inContainer wants states and numbers, and a Close that ends the agent alone.
func inContainer(s *stage) {
	a := s.start(providertest.Options{Container: true})
	a.turns = append(a.turns, a.real.Prompt(mockmodel.Say))
	a.becomes(session.Done)
	a.turns = append(a.turns, a.real.Prompt(mockmodel.Bash))
	a.becomes(session.NeedsApproval)
	a.do(s.cli.Approve)
	a.becomes(session.Done)

	got := s.rig.Status().Sessions[0]
	if got.Home != "" {
		s.fail("its home is the usual one, but is listed as %s", got.Home)
	}
	if !slices.Contains(got.Can, session.OpClose) {
		s.fail("it can only %v", got.Can)
	}
	s.rig.Run("close", got.ID, "--yes")
	s.rig.Wait("the agent to end", func() bool { return !proc.Exists(a.PID) })
	s.rig.Sees("")
}

// inTwoContainers has two agents with one inner pid, and so one status file, into which both write.
func inTwoContainers(s *stage) {
	first := s.start(providertest.Options{Container: true})
	s.rig.Wait("its screen to be read, which is all that tells once the status file is shared", func() bool {
		return bytes.Contains(s.run("explain", first.id), []byte("rule prompt"))
	})
	second := s.start(providertest.Options{Container: true, Dir: filepath.Join(s.rig.Home, "second")})
	first.turns = append(first.turns, first.real.Prompt(mockmodel.Bash))
	first.becomes(session.NeedsApproval)
	second.stays()
	first.do(s.cli.Approve)
	first.becomes(session.Done)
	second.turns = append(second.turns, second.real.Prompt(mockmodel.Say))
	second.becomes(session.Done)
}

// besideContainer has one agent outside a container and one in it. Each script clears away the files of pids that it cannot see.
func besideContainer(s *stage) {
	outside := s.start(providertest.Options{})
	s.start(providertest.Options{Container: true, Dir: filepath.Join(s.rig.Home, "second")})
	s.start(providertest.Options{Dir: filepath.Join(s.rig.Home, "third")})
	for _, pid := range []int{outside.PID, 2} {
		for _, kind := range []string{"json", "sock"} {
			_, err := os.Stat(filepath.Join(s.rig.Home, ".pi/agent/agentdeck", fmt.Sprint(pid, ".", kind)))
			s.rig.Must(err)
		}
	}
}

// onContainersTerminal has the agent on a terminal of the container's own, whose number is also that of one of ours.
func onContainersTerminal(s *stage) {
	s.rig.Need("script")
	term := s.rig.Start(s.cli, providertest.Options{Container: true, ContainerTerminal: true, Open: s.rig.Bare})
	status := s.rig.Sees("claude-1:idle")
	pid := status.Sessions[0].PID
	p, err := proc.Stat(pid)
	if err != nil || !proc.Descends(p.Key(), term.PID) {
		s.fail("pid %d is not the agent: %v", pid, err)
	}
	if _, err := os.Stat(p.TTY); p.TTY == "" || err == nil {
		s.fail("the container's terminal is taken for %q", p.TTY)
	}
	s.rig.Run("close", "claude-1", "--yes")
	s.rig.Sees("")
}

// awaitOnly waits until the one session is as wanted.
func awaitOnly(rig *apptest.Rig, app session.App, state session.State) session.Session {
	rig.T.Helper()
	return rig.Await(fmt.Sprintf("one session, in %s and %s", app, state), func(st deck.Status) bool {
		return len(st.Sessions) == 1 && st.Sessions[0].App == app && st.Sessions[0].State == state
	}).Sessions[0]
}

// awaitTokens waits until a session has the tokens that the mock served in the turns.
func awaitTokens(rig *apptest.Rig, id string, turns ...*mockmodel.Turn) {
	rig.T.Helper()
	var want mockmodel.Ledger
	for _, turn := range turns {
		want = want.Add(turn.Served())
	}
	rig.Await(fmt.Sprintf("%s to have %+v", id, want), func(st deck.Status) bool {
		x := st.Find(id)
		return x != nil && x.Tokens != nil && x.Tokens.Input == want.Input && x.Tokens.Output == want.Output
	})
}

func claudeInApps(s *stage) {
	for _, unlisted := range []string{"sdk-cli", "sdk-ts", "sdk-py"} { // they run all the while
		script := s.rig.StartClaudeApp("CLAUDE_CODE_ENTRYPOINT=" + unlisted)
		script.Prompt(mockmodel.Say)
		script.AwaitResult()
	}
	for app, env := range map[session.App][]string{
		session.VSCode:        {"CLAUDE_CODE_ENTRYPOINT=claude-vscode"},
		session.DesktopApp:    {"CLAUDE_CODE_ENTRYPOINT=claude-desktop"},
		session.RemoteControl: {"CLAUDE_CODE_ENTRYPOINT=sdk-cli", "CLAUDE_CODE_ENVIRONMENT_KIND=bridge"},
	} {
		host := s.rig.StartClaudeApp(env...)
		got := awaitOnly(s.rig, app, session.Idle)
		if got.PID != host.PID || got.Dir != s.rig.Dir || fmt.Sprint(got.Can) != "[focus close]" {
			s.fail("in %s, as pid %d: got %+v", app, host.PID, got)
		}
		turn := host.Prompt(mockmodel.Bash)
		awaitOnly(s.rig, app, session.NeedsApproval)
		host.Approve()
		awaitOnly(s.rig, app, session.Done)
		awaitTokens(s.rig, got.ID, turn)
		s.rig.Refused("takes no keys", "continue", got.ID)
		s.rig.Run("close", got.ID, "--yes")
		s.rig.Sees("")
	}
}

func codexInApps(s *stage) {
	script := s.rig.StartCodexApp("some_sdk") // it runs all the while
	script.Prompt(script.NewThread(s.rig.Dir), s.rig.Dir, mockmodel.Say)
	script.AwaitResult()

	codexInApp(s, session.VSCode, s.rig.StartCodexApp("codex_vscode"))
	codexInApp(s, session.DesktopApp, s.rig.StartCodexApp("desktop", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE=Codex Desktop"))
}

// codexInApp wants a session for each thread that has had a prompt, and none for a subagent.
func codexInApp(s *stage, app session.App, host providertest.CodexApp) {
	dir := filepath.Join(s.rig.Home, string(app))
	thread := host.NewThread(dir)
	later := host.NewThread(s.rig.Dir)
	guarded := host.Prompt(thread, dir, mockmodel.SlowBash)
	got := awaitOnly(s.rig, app, session.NeedsApproval)
	if got.Activity != s.cli.Activity || got.Dir != dir || fmt.Sprint(got.Can) != "[focus]" {
		s.fail("in %s: got %+v", app, got)
	}
	if app == session.DesktopApp {
		focusOpens(s, got.ID, "codex://threads/"+thread)
	}
	host.Approve()
	s.rig.Wait("the command to be held", guarded.Held)
	awaitOnly(s.rig, app, session.Running)
	guarded.Release()
	awaitOnly(s.rig, app, session.Done)
	awaitTokens(s.rig, got.ID, guarded)
	staysRunning(s, host.Prompt(thread, dir, mockmodel.Tool))
	awaitOnly(s.rig, app, session.Done)

	delegating := host.Prompt(later, s.rig.Dir, mockmodel.Sub)
	s.rig.Wait("the subagent to be held", delegating.Held)
	delegating.Release()
	s.rig.Await("two sessions that are done", func(st deck.Status) bool {
		return len(st.Sessions) == 2 && st.Sessions[0].State == session.Done && st.Sessions[1].State == session.Done
	})
	host.Quit()
	s.rig.Sees("")
}

// staysRunning holds a command that needs no approval for longer than one may take to start, and wants no approval shown.
func staysRunning(s *stage, turn *mockmodel.Turn) {
	s.rig.Wait("the command to be held", turn.Held)
	s.deck.take()
	time.Sleep(8 * dwell)
	for _, st := range append(s.deck.take(), s.rig.Status()) {
		if st.Sessions[0].State.Blocked() {
			s.fail("a command that runs shows as %s", st.Sessions[0].State)
		}
	}
	turn.Release()
}

// focusOpens wants Focus to hand a link to the desktop's opener.
func focusOpens(s *stage, id, link string) {
	opened := filepath.Join(s.rig.Root, "opened")
	script := fmt.Sprintf("#!/bin/sh\nprintf %%s \"$1\" >'%s'\n", opened)
	s.rig.Must(os.WriteFile(filepath.Join(s.rig.Root, "bin", "xdg-open"), []byte(script), 0o700))
	printed, failure, _ := s.rig.Try("focus", id) // there is no window to raise
	if got, err := os.ReadFile(opened); string(got) != link {
		s.fail("focus opened %q (%v), want %s; it printed %s%s", got, err, link, printed, failure)
	}
}
