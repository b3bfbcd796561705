package claudehook

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

func noVariables(string) string { return "" }

func permissionRequest(fields string) []byte {
	return []byte(`{"hook_event_name":"PermissionRequest","session_id":"s","cwd":"/src",` + fields + `}`)
}

func TestAlwaysIsOfferedOnlyForWhatCanBeSaidInWords(t *testing.T) {
	const rule = `{"type":"addRules","behavior":"allow","destination":"localSettings","rules":[{"toolName":"Bash","ruleContent":"make *"},{"toolName":"Read"}]}`
	for suggestions, want := range map[string]string{
		rule: "Allow Bash(make *), in this project's local settings.\nAllow every use of Read, in this project's local settings.",
		`{"type":"addDirectories","directories":["/a"],"destination":"session"}`: "Allow access to /a, for this session.",
		``: "",
		rule + `,{"type":"setMode","mode":"bypassPermissions","destination":"session"}`: "",
		rule + `,{"type":"removeRules","destination":"session"}`:                        "",
		strings.Replace(rule, "localSettings", "elsewhere", 1):                          "",
	} {
		a, ok := ReadApproval(permissionRequest(`"tool_name":"Bash","tool_input":{"command":"make"},"permission_suggestions":[`+suggestions+`]`), noVariables)
		if !ok || a.Rule != want || a.Text != "Bash in /src\n\ncommand: make\n" {
			t.Errorf("%s gave %+v, %v", suggestions, a.Request, ok)
		}
		for decision, want := range map[session.Decision]string{
			session.AllowOnce:   `["allow"]`,
			session.AllowAlways: `["allow",[` + suggestions + `]]`,
			session.Deny:        `["deny"]`,
		} {
			if got := gjson.Get(a.Reply(decision), "hookSpecificOutput.decision.[behavior,updatedPermissions]").Raw; got != want {
				t.Errorf("%s is told as %s", decision, got)
			}
		}
	}
}

func TestWhatTheHookWouldDelayOrCannotAnswerIsLeftAlone(t *testing.T) {
	for _, fields := range []string{`"tool_name":"AskUserQuestion"`, `"tool_name":"ExitPlanMode"`, `"tool_name":"Bash","agent_id":"a"`, `"tool_name":""`} {
		if _, ok := ReadApproval(permissionRequest(fields), noVariables); ok {
			t.Errorf("%s is held", fields)
		}
	}
	if _, ok := ReadApproval(permissionRequest(`"tool_name":"Bash"`), func(string) string { return "sdk-cli" }); ok {
		t.Error("a run with -p is held")
	}
}
