package codex

import (
	"maps"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// appThreads finds the threads that apps have open in one home.
type appThreads struct {
	home  home
	rules *rules.Set
	// served has the server of each thread that neither a terminal nor the daemon runs, as of the last [appThreads.findServers].
	served map[string]session.Key
	// origins has those that were read, of the threads that are loaded.
	origins map[string]origin
}

// findServers looks at who holds each thread's lock.
func (a *appThreads) findServers() {
	a.served = map[string]session.Key{}
	loaded := a.home.loadedThreads()
	if len(loaded) == 0 {
		return
	}
	var servers []proc.Process
	for _, pid := range proc.MayHoldLocks() {
		match, args := a.rules.Process.Runs(proc.Args(pid))
		if match != rules.Program || !slices.Contains(args, "app-server") || isDaemon(args) {
			continue
		}
		if p, err := proc.Stat(pid); err == nil {
			servers = append(servers, p)
		}
	}
	if !proc.TellsOpenFiles {
		a.guessServers(loaded, servers)
		return
	}
	for _, server := range servers {
		for _, t := range a.home.held(server.PID) {
			a.served[t.id] = server.Key()
		}
	}
}

// guessServers is for systems that do not tell who holds a lock. It gives each thread to
// the newest server, of the app that began it, that was running when the thread was loaded.
func (a *appThreads) guessServers(loaded []string, servers []proc.Process) {
	slices.SortFunc(servers, func(p, q proc.Process) int { return q.Started.Compare(p.Started) })
	for _, id := range loaded {
		o, begun := a.home.origin(id)
		i := slices.IndexFunc(servers, func(p proc.Process) bool {
			app := appOfServer(p.PID)
			return app != "" && (!begun || app == o.app) && p.Started.Before(a.home.loaded(id))
		})
		switch {
		case i < 0:
		case begun:
			a.served[id] = servers[i].Key()
		default:
			a.served[id] = session.Key{} // until its rollout says whose it is
		}
	}
}

// sessions lists the apps' threads that have had a prompt. It also returns the folders in which the others' rollouts will appear.
func (a *appThreads) sessions(v view) (found []provider.Found, awaited []string) {
	servers := map[string]session.Key{}
	maps.Copy(servers, a.served)
	for id, t := range v.threads {
		delete(servers, id)
		if t.otherClient && t.status != lost {
			servers[id] = v.daemon
		}
	}
	known := a.origins
	a.origins = map[string]origin{}
	for id, server := range servers {
		o, ok := known[id]
		if !ok {
			o, ok = a.home.origin(id)
		}
		if !ok {
			awaited = append(awaited, a.home.days(id)...)
			continue
		}
		a.origins[id] = o
		if !o.subagent && appOf(server.PID, o) != "" {
			server.Thread = id
			found = append(found, provider.Found{Key: server, Detached: true})
		}
	}
	return found, awaited
}
