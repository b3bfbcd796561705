package codebuddy

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// denyRule matches a list of rules that deny or ask, unless it is empty.
var denyRule = lazy.Regexp(`"(deny|ask)"\s*:\s*\[\s*[^]\s]`)

// Invoke implements [provider.Headless], and is unverified. Without -y, what needs approval is said to be blocked.
func (cli) Invoke(job provider.Job) (provider.Invocation, error) {
	if err := job.CheckNoDenyRules(denyRule(), ".codebuddy/settings.json", ".codebuddy/settings.local.json"); err != nil {
		return provider.Invocation{}, err
	}
	args := []string{"--print", "--output-format", "stream-json"}
	if job.Mode == session.Auto {
		args = append(args, "--dangerously-skip-permissions")
	} else {
		args = append(args, "--permission-mode", "default")
	}
	if job.Untrusted {
		args = append(args, "--setting-sources", "user")
	}
	if job.MaxTurns > 0 {
		args = append(args, "--max-turns", strconv.Itoa(job.MaxTurns))
	}
	if len(job.Tools) > 0 {
		args = append(args, "--tools", strings.Join(job.Tools, ","))
	}
	if len(job.Tools) > 0 || job.Untrusted { // neither flag reaches MCP servers
		args = append(args, "--strict-mcp-config")
	}
	if len(job.Allowed) > 0 {
		args = append(args, "--allowedTools", strings.Join(job.Allowed, ","))
	}
	return provider.Invocation{Args: args, Stdin: job.EscapedText(), Refused: job.Unallowed(permissionFor)}, nil
}

// permissionFor returns what must be allowed for a tool to run in SAFE.
func permissionFor(tool string) string {
	switch tool {
	case "Bash", "Edit", "MultiEdit", "Write", "NotebookEdit", "WebFetch", "WebSearch":
		return tool
	}
	return ""
}

// Decoder implements [provider.Headless].
func (cli) Decoder() provider.Decoder { return stream{} }

// stream is taken to have the layout of the CLI whose flags it shares. It gives no numbers,
// since cost is in credits, and nothing says whether its input includes the cache.
type stream struct{}

// Decode implements [provider.Decoder].
func (stream) Decode(r gjson.Result, w *provider.Work) {
	w.Model = cmp.Or(r.Get("message.model").Str, r.Get("model").Str, w.Model)
	kind := r.Get("type").Str
	for _, block := range r.Get("message.content").ForEach {
		switch block.Get("type").Str {
		case "tool_use":
			w.Call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "tool_result":
			w.Return(block.Get("tool_use_id").Str)
		case "text":
			if kind == "assistant" && r.Get("parent_tool_use_id").Str == "" {
				w.Say(block.Get("text").Str)
			}
		}
	}
	if kind != "result" {
		return
	}
	w.Turns = int(r.Get("num_turns").Int())
	w.Refusals = int(r.Get("permission_denials.#").Int())
	subtype := r.Get("subtype").Str
	if r.Get("is_error").Bool() || strings.HasPrefix(subtype, "error") {
		w.Fail(cmp.Or(r.Get("errors.0").Str, r.Get("result").Str, subtype))
		return
	}
	w.Answer = cmp.Or(r.Get("result").Str, w.Answer)
	w.Succeed()
}
