package providers

import (
	"context"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// LaunchedVariable marks an agent that AgentDeck has started, and so all that the agent starts.
const LaunchedVariable = "AGENTDECK_LAUNCHED"

// ScriptArgument ends the command line of the script that starts an agent in a mode, and stays above it.
// Unlike a variable, it outlasts a wrapper that cleans the environment, and no child inherits it.
func ScriptArgument(mode session.Mode) string { return "agentdeck-" + string(mode) }

// scriptMode returns the mode of a launch script's command line, or "" for any other.
func scriptMode(args []string) session.Mode {
	for _, mode := range []session.Mode{session.Safe, session.Auto} {
		if len(args) > 1 && args[len(args)-1] == ScriptArgument(mode) && shell().MatchString(ancestor{args: args}.program()) {
			return mode
		}
	}
	return ""
}

// shownMode returns [session.Auto] if AgentDeck started the agent so, and otherwise "".
func (a *agent) shownMode() session.Mode {
	inAuto := func(p proc.Process) bool { return scriptMode(proc.Args(p.PID)) == session.Auto }
	if !a.detached && slices.ContainsFunc(proc.Lineage(a.PID), inAuto) {
		return session.Auto
	}
	return ""
}

// NameWindow gives the window of a session's pane the session's id for a name.
func NameWindow(ctx context.Context, s *session.Session) {
	if server, err := serverAt(s.TmuxSocket); err == nil {
		server.RenameWindow(ctx, s.Pane, s.ID)
	}
}
