package codex

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// fixture is a watcher of the test's own process, and a daemon's view that the test writes.
type fixture struct {
	*watchtest.Rig
	w       *watcher
	threads map[string]thread
	// id is the thread that write and the gestures are about.
	id string
}

// newEmbedded returns a fixture with no thread.
func newEmbedded(t *testing.T) *fixture {
	f := &fixture{Rig: watchtest.New(t), threads: map[string]thread{}}
	f.Pass(time.Minute) // ahead of the files' own times
	self, err := proc.Stat(os.Getpid())
	f.Must(err)
	f.w = &watcher{agent: provider.Agent{Key: self.Key(), Started: f.Tick()}, home: home(f.Home), rules: New().Rules(), out: provider.Publisher{Post: f.Post}}
	f.Drive(func(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
		return f.w.look(ctx, view{ready: true, threads: f.threads}, up)
	})
	return f
}

// newFixture returns a fixture with one fresh thread in the daemon.
func newFixture(t *testing.T) *fixture {
	f := newEmbedded(t)
	f.open()
	return f
}

func uuid(at time.Time) string {
	ms := fmt.Sprintf("%012x", at.UnixMilli())
	return ms[:8] + "-" + ms[8:] + "-7000-8000-000000000000"
}

func rolloutName(id string) string {
	return filepath.Join("sessions", created(id).UTC().Format("2006/01/02"), "rollout-time-"+id+".jsonl")
}

// open starts a thread in the daemon, as /new does.
func (f *fixture) open() string {
	f.id = uuid(f.Tick())
	f.threads[f.id] = thread{id: f.id, owner: f.w.agent.Key, status: resting}
	return f.id
}

// hold starts a thread in the watched process itself.
func (f *fixture) hold(id string) (release func()) {
	if !procTellsFiles() {
		f.Skip("the system does not tell which files are open")
	}
	f.id = id
	f.Write("thread-writer-locks/"+id+".lock", "")
	lock, err := os.Open(filepath.Join(f.Home, "thread-writer-locks", id+".lock"))
	f.Must(err)
	f.Cleanup(func() { lock.Close() })
	return func() { lock.Close() }
}

func procTellsFiles() bool { return len(proc.OpenFiles(os.Getpid())) > 0 }

func (f *fixture) write(records ...string) { f.Append(rolloutName(f.id), records...) }

// tell gives the daemon's status for the thread, if it is the daemon's.
func (f *fixture) tell(s status) {
	if t, ok := f.threads[f.id]; ok {
		t.status, t.since = s, f.Tick()
		f.threads[f.id] = t
	}
}

func (f *fixture) begin() {
	f.write(started(uuid(f.Tick())), prompt)
	f.tell(active)
}

func (f *fixture) finish() {
	f.write(usageOf(uuid(f.Tick())), complete)
	f.tell(resting)
}

// in runs do on another thread.
func (f *fixture) in(id string, do func()) {
	id, f.id = f.id, id
	do()
	f.id = id
}

// spawn starts a subagent, whose log begins with a copy of its parent's.
func (f *fixture) spawn() string {
	parent, copied, id := f.id, uuid(f.Tick()), uuid(f.Tick())
	f.write(item(fmt.Sprintf(`"type":"SubAgentActivity","kind":"started","agent_thread_id":%q`, id)))
	f.in(id, func() {
		if _, shared := f.threads[parent]; shared {
			f.threads[id] = thread{id: id, parent: parent}
		} else {
			f.hold(id)
		}
		f.write(meta(id, fmt.Sprintf(`,"forked_from_id":%q,"parent_thread_id":%[1]q`, parent)), meta(parent, ""),
			started(copied), toolCall("old", "spawn_agent"), usageOf("copied"), fileChange, complete)
		f.begin()
	})
	return id
}

// bothModes runs a test on a thread in the daemon, and on an embedded one.
func bothModes(t *testing.T, test func(*fixture)) {
	t.Run("daemon", func(t *testing.T) { test(newFixture(t)) })
	t.Run("embedded", func(t *testing.T) {
		f := newEmbedded(t)
		f.hold(uuid(f.Tick()))
		test(f)
	})
}

func dialog(states session.StateSet, at time.Time) session.Claim {
	return session.Claim{Source: session.Screen, States: states, At: at}
}

func record(kind, payload string) string {
	return `{"timestamp":"$T","ordinal":1,"type":"` + kind + `","payload":{` + payload + `}}`
}

func event(payload string) string { return record("event_msg", payload) }
func item(fields string) string   { return event(`"type":"item_completed","item":{` + fields + `}`) }
func meta(id, more string) string { return record("session_meta", `"id":"`+id+`","cwd":"/src"`+more) }
func started(turn string) string  { return event(`"type":"task_started","turn_id":"` + turn + `"`) }

func toolCall(id, name string) string {
	return record("response_item", fmt.Sprintf(`"type":"function_call","name":%q,"arguments":"ZEBRA","call_id":%q`, name, id))
}

func script(id, code string) string {
	return record("response_item", fmt.Sprintf(`"type":"custom_tool_call","call_id":%q,"name":"exec","input":%q`, id, code))
}

func output(id, text string) string {
	return record("response_item", fmt.Sprintf(`"type":"custom_tool_call_output","call_id":%q,"output":[{"text":%q}]`, id, text))
}

func usageOf(response string) string {
	return record("token_usage_record", `"response_id":"`+response+`",`+
		`"usage":{"input_tokens":1000,"cached_input_tokens":200,"output_tokens":50,"reasoning_output_tokens":10},`+
		`"thread_token_usage":{"input_tokens":99000}`)
}

var (
	prompt     = item(`"type":"UserMessage","content":[{"type":"text","text":"ZEBRA, please fix\nthe login page"}]`)
	complete   = event(`"type":"task_complete","last_agent_message":"ZEBRA"`)
	failure    = event(`"type":"task_complete","error":{"message":"ZEBRA","codex_error_info":"other"}`)
	aborted    = event(`"type":"turn_aborted","reason":"interrupted"`)
	question   = item(`"type":"AgentMessage","delivery":"async","questions":[{"title":"ZEBRA"}]`)
	fileChange = item(`"type":"FileChange","status":"completed","changes":{` +
		`"/src/a":{"type":"update","unified_diff":"@@ -1,2 +1,3 @@\n x\n--- ZEBRA\n+a\n+b\n","move_path":null},` +
		`"/src/b":{"type":"add","content":"x\ny\nZEBRA\n"}}`)
	tokenCount = event(`"type":"token_count","info":{"total_token_usage":{"input_tokens":99000},` +
		`"last_token_usage":{"total_tokens":1050},"model_context_window":475000},` +
		`"rate_limits":{"primary":{"used_percent":12.5,"window_minutes":10080,"resets_at":1800000000},"secondary":null}`)
)
