package copilot

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// fixture is a home folder, and a watcher of process 7 on a clock of its own.
type fixture struct {
	*watchtest.Rig
	id    string // of the conversation that is written to
	flags map[string]flag
	w     *watcher
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Rig: watchtest.New(t), flags: map[string]flag{}}
	f.w = newWatcher(provider.Agent{Key: session.Key{PID: 7}, Started: f.Now, Home: f.Home}, f.Post)
	f.Drive(f.w.look)
	f.open("first")
	return f
}

func (f *fixture) logName() string {
	return fmt.Sprintf("logs/process-%d-7.log", f.w.agent.Started.UnixMilli())
}

func (f *fixture) lockName(id string) string { return "session-state/" + id + "/inuse.7.lock" }

// show puts a conversation on screen.
func (f *fixture) show(id string) {
	f.id = id
	f.Append(f.logName(), "$T [INFO] Registering foreground session: "+id, "$T [INFO] "+strings.Repeat(watchtest.Secret, 2000))
}

// open starts a conversation.
func (f *fixture) open(id string) {
	f.show(id)
	f.Write(f.lockName(id), "7")
	f.flags[id] = flag{OpenedAt: f.Now}
	f.working(false)
}

func (f *fixture) remove(name string) { f.Must(os.RemoveAll(filepath.Join(f.Home, name))) }

func (f *fixture) working(is bool) {
	f.flags[f.id] = flag{f.flags[f.id].OpenedAt, f.Tick(), &is}
	data, err := json.Marshal(f.flags)
	f.Must(err)
	f.Write("open-sessions-state.json", string(data))
}

func (f *fixture) write(records ...[]string) {
	f.Append("session-state/"+f.id+"/events.jsonl", slices.Concat(records...)...)
}

// ask starts a turn.
func (f *fixture) ask() {
	f.Helper()
	f.write(prompt)
	f.working(true)
	f.Want(session.Running, "")
}

// finish ends the turn.
func (f *fixture) finish() {
	f.Helper()
	f.write(reply)
	f.working(false)
	f.Want(session.Done, "")
}

func record(kind, data string, values ...any) []string {
	return []string{fmt.Sprintf(`{"type":%q,"data":{%s},"timestamp":"$T"}`, kind, fmt.Sprintf(data, values...))}
}

// sub makes records a subagent's.
func sub(records ...[]string) []string {
	all := slices.Concat(records...)
	for i := range all {
		all[i] = `{"agentId":"child",` + all[i][1:]
	}
	return all
}

var (
	prompt   = slices.Concat(record("user.message", `"content":"ZEBRA","delivery":"idle"`), record("assistant.turn_start", ""))
	modelEnd = record("assistant.turn_end", "")
	reply    = slices.Concat(record("assistant.message", `"model":"gpt","content":"ZEBRA","toolRequests":[]`), modelEnd)
	abort    = record("abort", `"reason":"user_initiated"`)
	failure  = record("session.error", `"message":"ZEBRA"`)
	usage    = record("session.usage_record", `"usage":{"inputTokens":1000,"cacheReadTokens":200,"outputTokens":50,"cost":0,"maxPromptTokens":9000}`)
)

func tool(id, name string) []string {
	return slices.Concat(record("assistant.message", `"toolRequests":[{"name":%q}]`, name),
		record("tool.execution_start", `"toolCallId":%q,"toolName":%q,"arguments":"ZEBRA"`, id, name))
}

func result(id, more string) []string {
	return record("tool.execution_complete", `"toolCallId":%q,%s"result":"ZEBRA"`, id, more)
}

func request(id string) []string {
	return record("permission.requested", `"requestId":"r%s","permissionRequest":{"toolCallId":%[1]q,"intention":"ZEBRA"}`, id)
}

func answer(id string) []string { return record("permission.completed", `"requestId":"r%s"`, id) }

func subagent(news, id string) []string { return sub(record("subagent."+news, `"toolCallId":%q`, id)) }
