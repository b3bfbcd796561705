//go:build e2e && windows

package e2ewindows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func (u *user) startClaude(model *mockmodel.Server) {
	const keyTail = "00000000000000000000"
	folder := filepath.ToSlash(filepath.Join(u.home, "shop"))
	u.write(".claude.json", mockmodel.JSON(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%s]},
		"projects":{%s:{"hasTrustDialogAccepted":true},%s:{"hasTrustDialogAccepted":true}}}`, keyTail, folder, strings.ToLower(folder[:1])+folder[1:]))
	u.t.Setenv("ANTHROPIC_BASE_URL", model.URL)
	u.t.Setenv("ANTHROPIC_API_KEY", "sk-ant-dummy-"+keyTail)
	u.t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	u.t.Setenv("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "false")
	u.openConsole(program("claude"), "--permission-mode", "manual")
}

// enterUntil presses Enter now and then until it has had its effect, since Wine's console shows no screen that says when to.
func (u *user) enterUntil(pid int, what string, done func() bool) {
	u.t.Helper()
	pressed := time.Now()
	u.until(what, func() bool {
		if !done() && time.Since(pressed) > 2*time.Second {
			u.press(pid, "\r")
			pressed = time.Now()
		}
		return done()
	})
}

func (u *user) prompt(pid int, turn *mockmodel.Turn) {
	u.t.Helper()
	u.press(pid, turn.Prompt)
	u.enterUntil(pid, "the prompt to reach the model", func() bool { return turn.Served().Replies > 0 })
}

func TestClaudeCodeIsFollowedFocusedAndClosed(t *testing.T) {
	u := newUser(t)
	model := mockmodel.Start(t)
	tools := providertest.Claude().Tools
	appEnded := u.startApp()
	window := u.awaitWindow("", "AgentDeck")
	tray := u.awaitWindow("Shell_TrayWnd", "")
	moveAside(tray)

	u.startClaude(model)
	pid := u.awaitState("claude-1", session.Idle).PID
	console := u.consoleWindow(pid)
	said := model.Turn(mockmodel.Say, tools, "")
	u.prompt(pid, said)
	u.awaitState("claude-1", session.Done)
	u.await("the tokens that were served", func(s deck.Status) bool {
		tokens := s.Find("claude-1").Tokens
		return tokens != nil && tokens.Output == said.Served().Output
	})

	editing := model.Script(tools.Create(filepath.Join(u.home, "shop", "new.txt"), "one\n"))
	editing.Release()
	u.prompt(pid, editing)
	u.awaitState("claude-1", session.NeedsApproval)
	u.refused("waits for your answer", "continue", "claude-1")

	u.raises(window, "a second start", func() { u.run() })
	u.raises(console, "the command", func() { u.run("focus") })
	u.raises(console, "the hotkey", func() { chord(controlKey, altKey, 'J') })
	u.raises(console, "the tray", func() {
		clickAt(tray, 12, 40, rightButton) // the first icon, below the title of the window that Wine has for a tray
		menu := u.awaitWindow("#32768", "")
		u.screenshot("menu")
		clickAt(menu, 60, 12, leftButton)
	})

	u.enterUntil(pid, "the edit", func() bool { return u.read(`shop\new.txt`) != "" })
	u.awaitState("claude-1", session.Done)
	u.raises(window, "done", func() { u.run() })

	u.run("close", "claude-1", "--yes")
	u.await("its end", func(s deck.Status) bool { return len(s.Sessions) == 0 && !proc.Exists(pid) })
	u.run("quit")
	u.must(testwait.Next(t, appEnded))
}

func TestWithNoGitBashTheStatusLineRunsInPowerShell(t *testing.T) {
	u := newUser(t)
	t.Setenv("PATH", filepath.Dir(u.tool(`windows\powershell\powershell\pwsh.exe`))+";"+os.Getenv("PATH"))
	model := mockmodel.Start(t)
	u.startApp("daemon")
	u.write(`.claude\settings.json`, []byte("{}"))
	u.run("integration", "install", "claude", "--yes")
	u.startClaude(model)
	u.prompt(u.awaitState("claude-1", session.Idle).PID, model.Turn(mockmodel.Say, providertest.Claude().Tools, ""))
	u.await("the cost, which only the status line gives", func(s deck.Status) bool {
		cost := s.Find("claude-1").CostUSD
		return cost != nil && *cost > 0
	})
}
