package claudehook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// ApprovalEvent is the hook that runs beside the dialog, and whose answer counts only until that has one.
const ApprovalEvent = "PermissionRequest"

// answeredByChoice lists the tools whose dialog asks for more than a yes.
var answeredByChoice = []string{"AskUserQuestion", "ExitPlanMode"}

// scopes says in words where each destination keeps a rule.
var scopes = map[string]string{
	"session":         "for this session",
	"localSettings":   "in this project's local settings",
	"projectSettings": "in this project's shared settings",
	"userSettings":    "in your settings, for every project",
}

// ReadApproval is the [hookinput.ReadApproval] of [ApprovalEvent].
func ReadApproval(payload []byte, getenv func(string) string) (hookinput.Approval, bool) {
	input := gjson.ParseBytes(payload)
	tool := input.Get("tool_name").Str
	// A subagent's dialog opens only after the hook has ended, and a run with -p has none.
	delaysCLI := input.Get("agent_id").Exists() || getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
	if input.Get("hook_event_name").Str != ApprovalEvent || tool == "" || delaysCLI || slices.Contains(answeredByChoice, tool) {
		return hookinput.Approval{}, false
	}
	suggestions := input.Get("permission_suggestions")
	request := session.Request{
		Text:         hookinput.Describe(tool+" in "+session.PrintablePath(input.Get("cwd").Str), input.Get("tool_input")),
		Rule:         describeSuggestions(suggestions),
		Conversation: input.Get("session_id").Str,
		Lingers:      true, // a Yes in the terminal leaves the hook running
	}
	return hookinput.Approval{Request: request, Reply: func(d session.Decision) string { return reply(d, suggestions) }}, true
}

func reply(d session.Decision, suggestions gjson.Result) string {
	decision := `{"behavior":"deny","message":"The user did not allow this.","interrupt":true}`
	switch d {
	case session.AllowOnce:
		decision = `{"behavior":"allow"}`
	case session.AllowAlways:
		decision = `{"behavior":"allow","updatedPermissions":` + suggestions.Raw + `}`
	}
	return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":%q,"decision":%s}}`, ApprovalEvent, decision)
}

// describeSuggestions says in words all that the CLI offers to remember, or returns "" if any of that is unknown.
func describeSuggestions(suggestions gjson.Result) string {
	var lines []string
	for _, suggestion := range suggestions.Array() {
		scope := scopes[suggestion.Get("destination").Str]
		effects := effectsOf(suggestion)
		if scope == "" || len(effects) == 0 {
			return ""
		}
		for _, effect := range effects {
			lines = append(lines, session.Printable(effect, len(effect))+", "+scope+".")
		}
	}
	return strings.Join(lines, "\n")
}

func effectsOf(suggestion gjson.Result) (effects []string) {
	switch suggestion.Get("type").Str {
	case "addRules":
		if suggestion.Get("behavior").Str != "allow" {
			return nil
		}
		for _, rule := range suggestion.Get("rules").Array() {
			effects = append(effects, "Allow "+ruleName(rule))
		}
	case "addDirectories":
		for _, dir := range suggestion.Get("directories").Array() {
			effects = append(effects, "Allow access to "+dir.Str)
		}
	case "setMode":
		if suggestion.Get("mode").Str == "acceptEdits" { // a mode that asks even less is chosen in the terminal
			effects = []string{"Accept all file edits and simple file commands without asking"}
		}
	}
	return effects
}

func ruleName(rule gjson.Result) string {
	tool := rule.Get("toolName").Str
	content := rule.Get("ruleContent").Str
	if content == "" {
		return "every use of " + tool
	}
	return tool + "(" + content + ")"
}
