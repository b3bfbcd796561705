package claude

import (
	"strings"
	"testing"

	"agentdeck/providers/rules"
	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "────────\n❯ %s\n────────\n  ⏸ manual mode on\n", map[string]string{
		"approval": "needs_approval", "subapproval": "needs_approval", "create": "needs_approval", "edit": "needs_approval",
		"plan": "needs_approval", "trust": "needs_approval", "key": "needs_approval", "bypass": "needs_approval",
		"amend": "needs_approval", "fetch": "needs_approval", "mcp": "needs_approval",
		"question": "needs_input", "multi": "needs_input", "review": "needs_input",
		"theme": "needs_input", "notes": "needs_input", "olderquestion": "needs_input",
		"running": "running", "retry": "running retrying",
		"fresh": "idle|done|error", "done": "idle|done|error",
		"code": "needs_input auth", "statusline": "running", "rewind": "", "history": "", "completions": "",
		"menu": "", "jobs": "", "error": "", "interrupted": "",
	})
}

func TestOnlyTheSessionsOwnProgramIsAnAgent(t *testing.T) {
	process := New().Rules().Process
	for line, want := range map[string]bool{
		"claude --permission-mode manual":                                true,
		"/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe": true,
		"node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js":    true,
		"/home/me/.local/share/claude/versions/2.1.358":                  true,
		"/nix/store/abc-claude-code/bin/.claude-wrapped":                 true,
		"claude.exe daemon run":                                          false,
		"claude bg-pty-host --bg-pty-host x.sock":                        false,
		"claude mcp serve":                                               false,
		"vim /src/claude/notes.md":                                       false,
	} {
		if got := process.Match(strings.Fields(line)) != rules.NoMatch; got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func TestTheTrustScreenOfAWorktreeCounts(t *testing.T) {
	const screen = " ❯ No, exit\n   Yes, I trust this repository\n\n Enter to confirm · Esc to cancel\n"
	if got := New().Rules().ReadScreen(screen); got.States.String() != "needs_approval" {
		t.Errorf("got %q", got.States)
	}
}
