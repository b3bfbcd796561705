package claude

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval":      ">Yes | Yes, and always allow access to /home/me/code/project from this project | Yes, and switch to auto mode · auto mode handles these prompts for you | No",
		"subapproval":   ">Yes | Yes, and always allow access to /home/me/code/project from this project | Yes, and switch to auto mode · auto mode handles these prompts for you | No",
		"edit":          ">Yes | Yes, and switch to accept edits (auto-approve file edits and common file commands) for this session (shift+tab) | No",
		"fetch":         ">Yes | Yes, and don't ask again for 127.0.0.1 | No, and tell Claude what to do differently",
		"plan":          ">Yes, and use auto mode | Yes, manually approve edits | ~Tell Claude what to change shift+tab to approve with this feedback",
		"question":      ">Red | Blue | ~Type something else",
		"review":        ">Submit answers | Cancel",
		"trust":         ">No, exit | Yes, I trust this folder",
		"key":           "Yes | >No (recommended)",
		"mcp":           "Use this MCP server | Use this and all future MCP servers in this project | >Continue without using this MCP server",
		"olderquestion": ">Red | Blue | ~Type something.",
		"multi":         "",
		"notes":         "",
		"done":          "",
	}, "edit-40.txt")
}
