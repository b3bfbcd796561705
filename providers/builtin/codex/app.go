package codex

import (
	"bufio"
	"cmp"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// The desktop app and the editors' extension each run their threads in a process "codex app-server", or in the daemon.
// Each of those threads is a session.

// originatorVariable is how an app names itself to a server of its own.
const originatorVariable = "CODEX_INTERNAL_ORIGINATOR_OVERRIDE"

// appsByOriginator has the programs that run Codex for a person. Scripts and SDKs give other names.
var appsByOriginator = map[string]session.App{
	"codex_vscode":       session.VSCode,
	"Codex Desktop":      session.DesktopApp,
	"codex_work_desktop": session.DesktopApp,
}

// App implements [provider.Hosted].
func (*codex) App(key session.Key, dir string) session.App {
	if key.Thread == "" {
		return ""
	}
	origin, _ := home(dir).origin(key.Thread) // with none, the server may still say
	return appOf(key.PID, origin)
}

// appOf returns the app that has a thread open in a server. The server's word comes first, since the thread may have begun elsewhere.
func appOf(server int, o origin) session.App { return cmp.Or(appOfServer(server), o.app) }

func appOfServer(pid int) session.App {
	if isDaemon(proc.Args(pid)) { // it has only inherited its variables, and serves everybody
		return ""
	}
	return appsByOriginator[proc.Env(pid, originatorVariable)[originatorVariable]]
}

// appLink returns the URL that opens the agent's thread in its app. The extension has none.
func appLink(a provider.Agent) string {
	if a.App != session.DesktopApp {
		return ""
	}
	return "codex://threads/" + url.PathEscape(a.Thread)
}

// origin is what the first record of a thread's rollout says of who began it.
type origin struct {
	app      session.App
	subagent bool
}

// origin reports false until the thread has a rollout, which is at its first prompt.
func (h home) origin(id string) (origin, bool) {
	const longestHeader = 1 << 20 // it holds the model's instructions
	paths := h.rollouts(id)
	if len(paths) == 0 {
		return origin{}, false
	}
	file, err := tail.Open(paths[0])
	if err != nil {
		return origin{}, false
	}
	defer file.Close()
	header, err := bufio.NewReaderSize(file, longestHeader).ReadSlice('\n')
	if err != nil {
		return origin{}, false
	}
	return origin{
		app:      appsByOriginator[text(header, "payload.originator")],
		subagent: text(header, "payload.parent_thread_id") != "" || strings.Contains(gjson.GetBytes(header, "payload.source").Raw, "subagent"),
	}, true
}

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

// loadedThreads lists the threads that have a lock file. One that a killed process left stays.
func (h home) loadedThreads() []string {
	entries, _ := os.ReadDir(h.locks()) // no folder, no threads
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".lock"); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
