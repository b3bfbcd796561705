package codex

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyALiveDialogAtTheFootOfTheScreenBlocks(t *testing.T) {
	const approval, input, rest = "needs_approval", "needs_input", "idle|done|error"
	rulestest.Screens(t, New().Rules(), "────\n› %s\n────\n  GPT default · ~/shop\n  ← for agents · esc to interrupt\n", map[string]string{
		"reconnecting": "running retrying",
		"command":      approval, "edit": approval, "subapproval": approval, "plan": approval, "trust": approval, "hooks": approval,
		"question": input, "login": input + " auth", "streaming": "running", "tool": "running", "retry": "running",
		"update": input, "newmodel": input, "browser": input, "apikey": input, "vim": "running",
		"fresh": rest, "older": rest, "error": rest, "menu": "",
	})
}

func TestTheTitleSaysNothingAtRest(t *testing.T) {
	const busy = "running|needs_input|needs_approval"
	rulestest.Titles(t, New().Rules(), map[string]string{
		"[ ! ] Action Required | shop": busy,
		"[ . ] Action Required | shop": busy,
		"⠧ Fix login | shop":           "running", "Fix login | shop": "", "Action Required | shop": "",
	})
}

func TestServersAndHeadlessRunsAreNoSessions(t *testing.T) {
	rulestest.Commands(t, New().Rules(), map[string]bool{
		"codex": true, "codex resume --last": true, "node /usr/lib/node_modules/@openai/codex/bin/codex.js": true,
		"/opt/homebrew/Caskroom/codex/1/codex-aarch64-apple-darwin": true,
		"codex app-server --listen unix:// --managed-daemon":        false, "codex app-server daemon pid-update-loop": false,
		"codex exec --json": false, "vim /src/codex/notes.md": false,
	})
}
