package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// fields is a status file's content.
type fields map[string]any

// fixture is a home folder, and a watcher of the test's own process on a clock of its own.
type fixture struct {
	*watchtest.Rig
	own fields
	id  string
	w   *watcher
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Rig: watchtest.New(t), id: "first"}
	self := f.process(os.Getpid())
	f.own = f.statusOf(self)
	f.w = newWatcher(New().Rules(), provider.Agent{Key: self.Key(), Started: self.Started, Home: f.Home}, f.Post)
	f.Drive(f.w.look)
	f.set(fields{"sessionId": f.id, "status": "idle"})
	return f
}

func (f *fixture) process(pid int) proc.Process {
	p, err := proc.Stat(pid)
	f.Must(err)
	return p
}

// spawn starts a process that waits for its input to end.
func (f *fixture) spawn() (p proc.Process, kill func()) {
	cmd := exec.Command("sort")
	_, err := cmd.StdinPipe()
	f.Must(err)
	f.Must(cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	f.Cleanup(kill)
	return f.process(cmd.Process.Pid), kill
}

func (f *fixture) statusOf(p proc.Process) fields {
	return fields{
		"pid": p.PID, "procStart": strconv.FormatInt(p.Start, 10), "startedAt": f.Now.UnixMilli(), "cwd": "/src",
		"kind": "interactive", "entrypoint": "cli", "name": "src-1a", "nameSource": "derived",
	}
}

func (s fields) file() string { return fmt.Sprint("sessions/", s["pid"], ".json") }

// save changes a status and writes its file.
func (f *fixture) save(s, change fields) {
	maps.Copy(s, change)
	if change["status"] != nil {
		s["statusUpdatedAt"] = f.Tick().UnixMilli()
	}
	data, err := json.Marshal(s)
	f.Must(err)
	f.Write(s.file(), string(data))
}

func (f *fixture) set(change fields) { f.save(f.own, change) }
func (f *fixture) is(status string)  { f.set(fields{"status": status}) }
func (f *fixture) waits(what string) { f.set(fields{"status": "waiting", "waitingFor": what}) }

func (f *fixture) writeTo(name string, records ...string) {
	f.Append("projects/-elsewhere/"+name+".jsonl", records...)
}

func (f *fixture) write(records ...string) { f.writeTo(f.id, records...) }

func (f *fixture) subagent(name string, records ...string) {
	f.writeTo(filepath.Join(f.id, "subagents", "agent-"+name), records...)
}

// ask starts a turn.
func (f *fixture) ask() {
	f.Helper()
	f.set(fields{"status": "busy", "promptedAt": f.Tick().UnixMilli()})
	f.write(prompt)
	f.Want(session.Running, "")
}

// finish ends the turn.
func (f *fixture) finish() {
	f.Helper()
	f.write(reply(f.Now.String(), 50), turnEnd)
	f.is("idle")
	f.Want(session.Done, "")
}

const (
	prompt       = `{"type":"user","message":{"content":"ZEBRA"},"timestamp":"$T","origin":{"kind":"human"}}`
	notification = `{"type":"user","message":{"content":"ZEBRA"},"timestamp":"$T","origin":{"kind":"task-notification"}}`
	command      = `{"type":"user","message":{"content":"<command-name>/compact</command-name>"},"timestamp":"$T"}`
	shellInput   = `{"type":"user","message":{"content":"<bash-input>ZEBRA</bash-input>"},"timestamp":"$T"}`
	shellOutput  = `{"type":"user","message":{"content":"<bash-stdout>ZEBRA</bash-stdout>"},"timestamp":"$T"}`
	interruption = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user for tool use]"}]},"timestamp":"$T"}`
	turnEnd      = `{"type":"system","subtype":"turn_duration","timestamp":"$T"}`
	turnPause    = `{"type":"system","subtype":"turn_duration","pendingBackgroundAgentCount":2,"timestamp":"$T"}`
	compacted    = `{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":30},"timestamp":"$T"}`
	costState    = `{"type":"cost-state","totalCostUSD":1.25}`
	apiError     = `{"type":"assistant","timestamp":"$T","message":{"id":"e","model":"<synthetic>","content":[{"type":"text","text":"ZEBRA"}],` +
		`"usage":{"input_tokens":9}},"isApiErrorMessage":true}`
)

func assistant(id, stop, block string, output int) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":"opus","content":[%s],"stop_reason":%q,"usage":{"input_tokens":100,`+
		`"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":%d}},"type":"assistant","timestamp":"$T"}`, id, block, stop, output)
}

func reply(id string, output int) string {
	return assistant(id, "end_turn", `{"type":"text","text":"ZEBRA"}`, output)
}

func toolUse(id, name string) string {
	return assistant("m"+id, "tool_use", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{"command":"ZEBRA"}}`, id, name), 50)
}

func started(id, name string) string {
	return fmt.Sprintf(`{"type":"call-started","timestamp":"$T","toolUseId":%q,"name":%q,"input":"ZEBRA"}`, id, name)
}

func result(id, detail string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":%q,"type":"tool_result","content":"ZEBRA"}]},"timestamp":"$T",`+
		`"toolUseResult":{%s},"cwd":"/src"}`, id, detail)
}
