package copilot

import (
	"context"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// Find implements [provider.Finder]. Logs are named for their processes. They
// change too often to watch, but a new process soon opens a conversation.
func (c cli) Find(ctx context.Context, home string, files *tail.Watcher, found func([]provider.Found)) error {
	resolver := provider.PIDResolver{Rules: c.rules, Home: home}
	list := func(time.Time) (all []provider.Found, wait provider.Wait) {
		wait.AddPaths(flagsPath(home))
		resolver.Restart()
		for _, log := range listLogs(home) {
			wrote := func(p proc.Process) bool { return log.mayBeOf(p.Started) && c.interactive(proc.Args(p.PID)) }
			for _, p := range resolver.Find(log.pid, log.created, wrote) {
				all = append(all, provider.Found{Key: p.Key()})
				wait.Exits = append(wait.Exits, p.Key())
			}
		}
		return all, wait
	}
	return provider.FindLoop(ctx, files, list, found)
}

// interactive reports whether a command line is the CLI at a prompt, and no server or one-off run.
func (c cli) interactive(args []string) bool {
	_, unattended := provider.Agent{Args: args}.Option("-p", "--prompt", "--acp", "--headless", "--server")
	return !unattended && c.rules.Process.Match(args) != rules.NoMatch
}
