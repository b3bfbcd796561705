package codex

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
)

const (
	// questionTool blocks until the person answers, and asyncQuestionTool does not.
	questionTool      = "request_user_input"
	asyncQuestionTool = "request_user_input_async"
)

// response reads an item of the model's history.
func (r *rollout) response(line []byte) {
	if r.inherited {
		return
	}
	switch text(line, "payload.type") {
	case "function_call", "custom_tool_call":
		r.called(call{id: text(line, "payload.call_id"), tool: toolName(line), at: r.recorded}, line)
	case "message":
		r.task.answered = r.task.answered || text(line, "payload.role") == "assistant"
	case "function_call_output", "custom_tool_call_output":
		id := text(line, "payload.call_id")
		r.task.calls = slices.DeleteFunc(r.task.calls, func(c call) bool { return c.id == id })
		r.task.returned = r.recorded
		r.turn.Touch(r.recorded)
		shell := runningShell(line)
		if shell != "" && !slices.Contains(r.shells, shell) {
			r.shells = provider.AppendRecent(r.shells, shell)
		}
	}
}

func (r *rollout) called(c call, line []byte) {
	if r.hasTurnRecords && !r.turn.Open() {
		return
	}
	r.turn.Work(c.at)
	r.task.calls = provider.AppendRecent(r.task.calls, c)
	r.task.byModel = true
	r.task.answered = false
	// A script may end the goal in any of its calls.
	r.task.goal = r.task.goal && !bytes.Contains(line, []byte("update_goal"))
}

// wrappedTool finds a call in a script. It steps over strings and comments, which are the agent's text.
var wrappedTool = lazy.Regexp(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`" +
	`|//[^\n]*|/\*.*?\*/|\btools\.(\w{1,64})\(`)

// toolName names a call's tool. Most models call only "exec", with a script that calls the real tools.
func toolName(line []byte) string {
	name := text(line, "payload.name")
	if name != "exec" {
		return name
	}
	script := text(line, "payload.input")
	for {
		m := wrappedTool().FindStringSubmatchIndex(script)
		switch {
		case m == nil:
			return name
		case m[2] >= 0:
			return strings.Clone(script[m[2]:m[3]])
		}
		script = script[m[1]:]
	}
}

// shellMarks precede the id of a command that still runs, in a script's result and in a direct call's.
var shellMarks = []struct {
	needle  []byte
	pattern func() *regexp.Regexp
}{
	{needle: []byte(`wall_time_seconds\":`), pattern: lazy.Regexp(`^[\d.e-]+,\\"session_id\\":(\d+)`)},
	{needle: []byte(`Process running with session ID `), pattern: lazy.Regexp(`^(\d+)\\n`)},
}

func runningShell(line []byte) string {
	const header = 1024 // the command's own output comes later
	for _, mark := range shellMarks {
		if _, rest, ok := bytes.Cut(line[:min(len(line), header)], mark.needle); ok {
			m := mark.pattern().FindSubmatch(rest)
			if m != nil {
				return string(m[1])
			}
		}
	}
	return ""
}

// item reads something that the terminal shows as finished.
func (r *rollout) item(line []byte) {
	if r.inherited {
		return
	}
	switch text(line, "payload.item.type") {
	case "UserMessage":
		r.userMessage()
		// A review is a later thread of its own, which only this names.
		from := text(line, "payload.thread_id")
		if r.id != "" && created(from).After(created(r.id)) {
			r.addChild(from)
		}
	case "AgentMessage":
		r.task.byModel = true
		if text(line, "payload.item.delivery") == "async" && gjson.GetBytes(line, "payload.item.questions.0").Exists() {
			r.task.asked = true
		}
	case "Plan":
		r.task.planned = true
	case "CommandExecution":
		r.task.markStarted()
		id := text(line, "payload.item.process_id")
		r.shells = slices.DeleteFunc(r.shells, func(shell string) bool { return shell == id })
	case "FileChange":
		r.task.markStarted()
		if text(line, "payload.item.status") == "completed" {
			gjson.GetBytes(line, "payload.item.changes").ForEach(r.edit)
		}
	case "SubAgentActivity":
		if text(line, "payload.item.kind") == "started" {
			r.addChild(text(line, "payload.item.agent_thread_id"))
		}
	}
}

// addChild notes a thread that works for this one.
func (r *rollout) addChild(id string) {
	if id != "" && id != r.id && !slices.Contains(r.children, id) {
		r.children = append(r.children, id)
	}
}

func (r *rollout) edit(path, change gjson.Result) bool {
	added, removed := provider.Unknown, provider.Unknown
	content := change.Get("content")
	diff := change.Get("unified_diff")
	kind := change.Get("type").Str
	switch {
	case diff.Exists():
		added, removed = provider.CountDiff(diff.Str)
	case kind == "add" && content.Exists():
		added, removed = provider.CountLines(content.Str), 0
	case kind == "delete" && content.Exists():
		added, removed = 0, provider.CountLines(content.Str)
	case kind == "delete":
		added = 0
	}
	r.edits.Add(r.dir, strings.Clone(cmp.Or(change.Get("move_path").Str, path.Str)), added, removed)
	return true
}
