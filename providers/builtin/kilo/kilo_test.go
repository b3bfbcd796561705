package kilo

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestItsScreensReadByItsAncestorsRules(t *testing.T) {
	const box = "  ┃\n  ┃  %s\n  ┃\n  ┃  Code  · mock-model mock\n  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\n   ctrl+p commands\n"
	rulestest.Screens(t, New().Rules(), box, map[string]string{"approval": "needs_approval", "fresh": "idle|done|error", "done": "idle|done|error"})
}

func TestOnlyItsTerminalIsASession(t *testing.T) {
	rulestest.Commands(t, New().Rules(), map[string]bool{
		"kilo": true, "/opt/@kilocode/cli/bin/.kilo --continue": true, "node /usr/bin/kilo": false, "kilo serve": false, "opencode": false,
	})
}
