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
	var now session.Tokens
	for key, value := range usage.ForEach {
		switch key.Str {
		case "input", "tool":
			now.Input += value.Int()
		case "cached":
			now.Cached = value.Int()
		case "output", "thoughts":
			now.Output += value.Int()
		}
	}
	if now == (session.Tokens{}) {
		return
	}
	var before session.Tokens
	if i := slices.IndexFunc(t.replies, func(r reply) bool { return r.id == id }); i >= 0 {
		before, t.replies[i].tokens = t.replies[i].tokens, now
	} else {
		t.replies = provider.Remember(t.replies, reply{strings.Clone(id), now})
		t.context = &session.Context{Used: now.Input}
	}
	t.tokens = provider.Sum(t.tokens, &session.Tokens{
		Input: now.Input - before.Input, Cached: now.Cached - before.Cached, Output: now.Output - before.Output,
	})
}

var changingTools = []string{"replace", "write_file", "run_shell_command"}

// result counts what a call has changed or left running, once.
func (t *transcript) result(call gjson.Result) {
	// Other results are long, and not worth searching.
	if !slices.Contains(changingTools, call.Get("name").Str) || call.Get("status").Str != "success" {
		return
	}
	id, display := call.Get("id").Str, call.Get("resultDisplay")
	pid, background := strings.CutPrefix(display.Str, "Command moved to background (PID: ")
	path := display.Get("filePath").Str
	if !background && path == "" || slices.Contains(t.counted, id) {
		return
	}
	t.counted = provider.Remember(t.counted, strings.Clone(id))
	if background {
		pid, _, _ = strings.Cut(pid, ")")
		if n, err := strconv.Atoi(pid); err == nil {
			t.shells = provider.Remember(t.shells, n)
		}
		return
	}
	added, removed := provider.Unknown, provider.Unknown
	if stat := display.Get("diffStat"); stat.Get("model_added_lines").Exists() {
		added, removed = int(stat.Get("model_added_lines").Int()), int(stat.Get("model_removed_lines").Int())
	}
	t.edits.Add(t.dir, strings.Clone(path), added, removed)
}
