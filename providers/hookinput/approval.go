package hookinput

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// Approval is a request that a CLI has handed to its hook.
type Approval struct {
	session.Request
	// Reply returns what the hook prints to tell the CLI of a decision.
	Reply func(session.Decision) string
}

// ReadApproval reads a hook's input. It returns false for a request that must be left to the CLI's own dialog.
type ReadApproval func(payload []byte, getenv func(name string) string) (Approval, bool)

// ScriptApproval is the [ReadApproval] for AgentDeck's own scripts, whose side is plugin/hold.ts.
func ScriptApproval(payload []byte, _ func(string) string) (Approval, bool) {
	input := gjson.ParseBytes(payload)
	heading := input.Get("heading").Str
	request := session.Request{Text: Describe(heading, input.Get("details")), Rule: input.Get("rule").Str}
	reply := func(d session.Decision) string { return string(d) }
	return Approval{Request: request, Reply: reply}, heading != ""
}

// Describe lays out every field of a request under a heading, but for the top-level ones named in omit.
// A value of several lines is marked on each, so that none can pass for another field.
func Describe(heading string, fields gjson.Result, omit ...string) string {
	var text strings.Builder
	text.WriteString(heading + "\n\n")
	for name, value := range fields.ForEach {
		if !slices.Contains(omit, name.Str) {
			describeField(&text, "", name, value)
		}
	}
	return text.String()
}

func describeField(text *strings.Builder, indent string, name, value gjson.Result) {
	if value.Type == gjson.Null {
		return
	}
	text.WriteString(indent + fieldLabel(name))
	lines := strings.Split(session.PrintableLines(value.Str), "\n")
	switch {
	case value.Type == gjson.JSON:
		text.WriteString("\n")
		for name, value := range value.ForEach {
			describeField(text, indent+"  ", name, value)
		}
	case value.Str == "": // a number, a boolean or an empty string
		text.WriteString(" " + value.Raw + "\n")
	case len(lines) == 1:
		text.WriteString(" " + lines[0] + "\n")
	default:
		text.WriteString("\n")
		for _, line := range lines {
			text.WriteString(indent + "  │ " + line + "\n")
		}
	}
}

// fieldLabel is a member's name, or a dash for an item of a list.
func fieldLabel(name gjson.Result) string {
	if name.Type != gjson.String {
		return "-"
	}
	return session.Printable(name.Str, len(name.Str)) + ":"
}
