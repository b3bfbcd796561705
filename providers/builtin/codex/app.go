package codex

import (
	"bufio"
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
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
	return appsByOriginator[proc.Getenv(pid, originatorVariable)]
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
