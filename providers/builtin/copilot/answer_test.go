package copilot

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"trust":    ">Yes | Yes, and remember this folder for future sessions | No (Esc)",
		"question": ">Red | Blue | ~Other (type your answer)",
		"plan":     ">Accept plan and continue in Interactive execution mode (Manual Approval for this session; future defaults unchanged) (recommended) | Accept plan and continue in Autopilot execution mode | Exit to Interactive execution mode without running the plan (Manual Approval for this session; future defaults unchanged) | ~Suggest changes",
		"done":     "",
	}, "trust-40.txt")
}
