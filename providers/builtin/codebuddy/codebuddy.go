// Package codebuddy follows Tencent's CodeBuddy Code. It is written from public
// descriptions and has never met the real program, so where in doubt it says nothing.
package codebuddy

import (
	_ "embed" // for the rules
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

// questionTool blocks until the person answers.
const questionTool = "AskUserQuestion"

type cli struct{ rules *rules.Set }

// New returns the provider.
func New() provider.Provider { return cli{rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }

// events are the hooks that are installed, and the state that each means.
var events = []struct {
	name  string
	state session.State
}{
	{"SessionStart", session.Idle},
	{"UserPromptSubmit", session.Running},
	{"PreToolUse", session.Running},
	{"PermissionRequest", session.NeedsApproval},
	{"PostToolUse", session.Running},
	{"Stop", session.Done},
	{"StopFailure", session.Error},
}

// Integration implements [provider.Integrator].
func (cli) Integration(s provider.Site) provider.Integration {
	in := provider.Integration{
		Adds: "approvals, questions, errors and sessions outside tmux (unverified)",
		Then: "Restart CodeBuddy, and accept the new hooks in /hooks; it ignores them until then.",
		Path: filepath.Join(s.Home, "settings.json"),
	}
	for _, e := range events {
		in.Hooks = append(in.Hooks, e.name)
	}
	return in
}

// Trim is the [provider.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) provider.Note {
	hook := gjson.ParseBytes(payload)
	n := provider.HookNote(hook)
	if hook.Get("agent_id").Str != "" { // a subagent's
		return provider.Note{}
	}
	for _, e := range events {
		if e.name == n.Event {
			n.States = session.SetOf(e.state)
		}
	}
	switch {
	case n.Event == "PreToolUse", n.Event == "PermissionRequest":
		if n.Tool = hook.Get("tool_name").Str; n.Tool == questionTool {
			n.States = session.SetOf(session.NeedsInput)
		}
	case n.Event == "SessionStart" && hook.Get("source").Str == "compact":
		n.States = 0
	}
	return n
}
