package claude

import (
	"net/url"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

const (
	entrypointVariable = "CLAUDE_CODE_ENTRYPOINT"
	// kindVariable is "bridge" in the processes that a Remote Control server starts, one for each session.
	kindVariable = "CLAUDE_CODE_ENVIRONMENT_KIND"
)

// appsByEntrypoint has the programs that run Claude Code for a person. The SDKs and -p have other entrypoints.
var appsByEntrypoint = map[string]session.App{
	"claude-vscode":     session.VSCode,
	"claude-desktop":    session.DesktopApp,
	"claude-desktop-3p": session.DesktopApp,
}

// App implements [provider.Hosted].
func (cli) App(key session.Key, _ string) session.App { return appOf(key.PID) }

// appOf returns the app that runs a process. Every command of that session inherits
// its variables, so they count only where an app is also at the process's input.
func appOf(pid int) session.App {
	input, _ := provider.Agent{Args: proc.Args(pid)}.Option("--input-format")
	if input != "stream-json" {
		return ""
	}
	env := proc.Env(pid, entrypointVariable, kindVariable)
	if env[kindVariable] == "bridge" {
		return session.RemoteControl
	}
	return appsByEntrypoint[env[entrypointVariable]]
}

// hasPerson reports whether somebody talks to the process, in a terminal or an app.
func (l live) hasPerson() bool {
	if l.Entrypoint == "cli" || appOf(l.key.PID) != "" {
		return true
	}
	if appsByEntrypoint[l.Entrypoint] == "" {
		return false
	}
	// A terminal that an app has opened passes the app's entrypoint on.
	_, prints := provider.Agent{Args: proc.Args(l.key.PID)}.Option("-p", "--print")
	p, err := proc.Again(l.key)
	return err == nil && p.TTY != "" && !prints
}

// appLink returns the URL that opens a conversation in the agent's app. The desktop app has
// none: its link for resuming imports a copy.
func appLink(a provider.Agent, conversation string) string {
	switch a.App {
	case session.VSCode:
		if conversation != "" {
			return "vscode://anthropic.claude-code/open?session=" + url.QueryEscape(conversation)
		}
	case session.RemoteControl:
		id, _ := a.Option("--session-id")
		kind, number, _ := strings.Cut(id, "_")
		if kind == "cse" || kind == "session" { // two spellings of one id
			return "https://claude.ai/code/session_" + url.PathEscape(number)
		}
	}
	return ""
}
