package gemini

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// count adds a reply's tokens, once and at their final value.
func (t *transcript) count(id string, usage gjson.Result) {
	var current session.Tokens
	for key, value := range usage.ForEach {
		switch key.Str {
		case "input", "tool":
			current.Input += value.Int()
		case "cached":
			current.Cached = value.Int()
		case "output", "thoughts":
			current.Output += value.Int()
		}
	}
	if current == (session.Tokens{}) {
		return
	}
	var before session.Tokens
	i := slices.IndexFunc(t.replies, func(r reply) bool { return r.id == id })
	if i >= 0 {
		before = t.replies[i].tokens
		t.replies[i].tokens = current
	} else {
		t.replies = provider.AppendRecent(t.replies, reply{id: strings.Clone(id), tokens: current})
		t.context = &session.Context{Used: current.Input}
	}
	t.tokens = provider.Sum(t.tokens, new(provider.Subtract(current, before)))
}

var changingTools = []string{"replace", "write_file", "run_shell_command"}

// result counts what a call has changed or left running, once.
func (t *transcript) result(call gjson.Result) {
	// Other results are long, and not worth searching.
	if !slices.Contains(changingTools, call.Get("name").Str) || call.Get("status").Str != "success" {
		return
	}
	id := call.Get("id").Str
	display := call.Get("resultDisplay")
	pid, background := strings.CutPrefix(display.Str, "Command moved to background (PID: ")
	path := display.Get("filePath").Str
	if !background && path == "" || slices.Contains(t.counted, id) {
		return
	}
	t.counted = provider.AppendRecent(t.counted, strings.Clone(id))
	if background {
		pid, _, _ = strings.Cut(pid, ")")
		if n, err := strconv.Atoi(pid); err == nil {
			t.shells = provider.AppendRecent(t.shells, n)
		}
		return
	}
	added, removed := provider.Unknown, provider.Unknown
	stat := display.Get("diffStat")
	if stat.Get("model_added_lines").Exists() {
		added, removed = int(stat.Get("model_added_lines").Int()), int(stat.Get("model_removed_lines").Int())
	}
	t.edits.Add(t.dir, strings.Clone(path), added, removed)
}
