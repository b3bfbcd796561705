// Package marker has the arguments and variables by which AgentDeck recognizes a process.
package marker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/proc"
)

const (
	// LabelVariable names the CLI of a process that a wrapper or a container disguises.
	LabelVariable = "AGENTDECK_AGENT"
	// LaunchedVariable marks an agent that AgentDeck has started, and so all that the agent starts.
	LaunchedVariable = "AGENTDECK_LAUNCHED"
	// ProfileVariable tells a later run of AgentDeck which profile started an agent.
	ProfileVariable = "AGENTDECK_PROFILE"

	// TaskCommand is the first argument of a process that supervises a delegated task.
	// All that runs below one is the task's: never a session of its own, and never the person.
	TaskCommand = "supervise-task"
	// ToolsCommand is the first argument of the MCP server.
	ToolsCommand = "mcp"
)

// Label returns the name that a process's environment gives its agent, or "".
func Label(pid int) string { return strings.ToLower(proc.Getenv(pid, LabelVariable)) }

// OwnLabel is [Label] for this process.
func OwnLabel() string { return strings.ToLower(os.Getenv(LabelVariable)) }

// Profile returns the profile that a process was started with, or "".
func Profile(pid int) string { return proc.Getenv(pid, ProfileVariable) }

// IsSupervisor reports whether a command line is that of a task's supervisor.
func IsSupervisor(args []string) bool { return len(args) > 1 && args[1] == TaskCommand }

// IsRelay reports whether a command line is that of agentdeck run, or of its session leader.
func IsRelay(args []string) bool {
	return len(args) > 2 && args[1] == "run" && strings.HasPrefix(filepath.Base(args[0]), "agentdeck")
}

// InTask reports whether a task's supervisor is above pid.
func InTask(pid int) bool {
	return slices.ContainsFunc(proc.Lineage(pid), func(p proc.Process) bool { return IsSupervisor(proc.Args(p.PID)) })
}

// ServesTools reports whether a command line is that of the MCP server.
// It acts for a model, even if that runs in a program that nobody tracks.
func ServesTools(args []string) bool { return len(args) > 1 && args[1] == ToolsCommand }

// ScriptArgument ends the command line of the script that starts an agent in a mode, and stays above it.
// Unlike a variable, it outlasts a wrapper that cleans the environment, and no child inherits it.
func ScriptArgument(mode session.Mode) string { return "agentdeck-" + string(mode) }

// ScriptMode returns the mode of a launch script's command line, or "" for any other.
func ScriptMode(args []string) session.Mode {
	if len(args) < 2 || !cmdline.IsShell(args) {
		return ""
	}
	for _, mode := range []session.Mode{session.Safe, session.Auto} {
		if args[len(args)-1] == ScriptArgument(mode) {
			return mode
		}
	}
	return ""
}

// InAuto reports whether AgentDeck started pid, or one of its ancestors, in [session.Auto].
func InAuto(pid int) bool {
	return slices.ContainsFunc(proc.Lineage(pid), func(p proc.Process) bool { return ScriptMode(proc.Args(p.PID)) == session.Auto })
}
