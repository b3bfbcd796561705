package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/subpath"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// Invoke implements [provider.Headless]. Only partial messages give a reply's true count before the end.
func (cli) Invoke(job provider.Job) (provider.Invocation, error) {
	args := []string{"--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages"}
	if job.Mode == session.Auto {
		args = append(args, "--permission-mode=auto")
	} else {
		args = append(args, "--permission-mode=manual")
	}
	if job.Untrusted || !trusts(job) { // with no terminal, it would load the folder's hooks and servers unasked
		args = append(args, "--setting-sources=user")
		args = append(args, folderLimits(job)...)
	}
	if job.MaxTurns > 0 {
		args = append(args, "--max-turns="+strconv.Itoa(job.MaxTurns))
	}
	if len(job.Tools) > 0 { // that flag leaves the tools of MCP servers alone
		args = append(args, "--tools="+strings.Join(job.Tools, ","), "--strict-mcp-config")
	}
	for _, tool := range job.Allowed {
		args = append(args, "--allowedTools="+tool)
	}
	// In a message that the client composed, /commands and @paths are text.
	// Older versions ignore that mark, but take nothing for a command that starts with a space, and attach no file with this variable.
	var env []string
	if job.NamesFile() {
		env = []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}
	}
	text := job.Prompt
	if strings.HasPrefix(text, "/") {
		text = " " + text
	}
	prompt, err := json.Marshal(text)
	input := `{"type":"user","client_composed":true,"message":{"role":"user","content":` + string(prompt) + "}}\n"
	return provider.Invocation{Args: args, Env: env, Stdin: input, Refused: job.Unallowed(permissionFor)}, err
}

// permissionFor returns what must be allowed for a tool to run in SAFE. Without that, Bash runs only commands that read.
func permissionFor(tool string) string {
	switch tool {
	case "Bash", "PowerShell", "Edit", "Write", "NotebookEdit", "WebFetch", "WebSearch":
		return tool
	}
	return ""
}

// trusts reports whether the user has accepted the trust screen for the job's folder, or one above it.
func trusts(job provider.Job) bool {
	path := filepath.Join(cmp.Or(job.Env["CLAUDE_CONFIG_DIR"], job.Env["HOME"]), ".claude.json")
	data, _ := os.ReadFile(path) // with none, nothing is trusted
	dir, err := filepath.EvalSymlinks(job.Dir)
	if err != nil {
		return false
	}
	for folder, project := range gjson.GetBytes(data, "projects").ForEach {
		if subpath.Within(dir, folder.Str) && project.Get("hasTrustDialogAccepted").Bool() {
			return true
		}
	}
	return false
}

// Decoder implements [provider.Headless].
func (cli) Decoder() provider.Decoder { return new(stream) }

type stream struct {
	totals
	// reply is the id of the main agent's newest message.
	reply   string
	failure session.Reason
}

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	switch r.Get("type").Str {
	case "system":
		switch r.Get("subtype").Str {
		case "init":
			w.Conversation = r.Get("session_id").Str
			w.Model = r.Get("model").Str
			w.Ended = false // background work that ends starts another turn
		case "permission_denied":
			w.Refuse(r.Get("tool_use_id").Str)
		case "api_retry":
			w.Warn("retrying after " + r.Get("error").Str)
		}
	case "stream_event":
		if r.Get("event.type").Str == "message_delta" {
			w.Tokens.Output += r.Get("event.usage.output_tokens").Int()
		}
	case "assistant":
		s.assistant(r, w)
	case "user":
		for _, block := range r.Get("message.content").ForEach {
			w.Return(block.Get("tool_use_id").Str)
		}
		s.countEdit(w.Dir, tail.Value(r.Get("tool_use_result").Raw))
		w.Edits = s.edits
	case "result":
		if r.Get("terminal_reason").Str == "prompt_too_long" {
			s.failure = session.ReasonContext
		}
		conclude(r, w)
	}
}

// assistant takes one block of a message. Its count of output is a placeholder.
func (s *stream) assistant(r gjson.Result, w *provider.Work) {
	m := parseMessage(tail.Value(r.Get("message").Raw))
	main := r.Get("parent_tool_use_id").Str == ""
	s.failure = ""
	if m.model == syntheticModel {
		s.failure = failureOf(r.Get("error").Str, r.Get("api_error").Str, r.Get("api_error_status").Int())
		return
	}
	s.countUsage(m.id, m.usage)
	w.Tokens.Input = max(w.Tokens.Input, s.tokens.Input)
	w.Tokens.Cached = max(w.Tokens.Cached, s.tokens.Cached)
	if main && m.id != s.reply {
		s.reply = m.id
		w.Model = m.model
		w.Turns++
	}
	for _, block := range m.content.Decode().ForEach {
		if block.Get("type").Str == "tool_use" {
			w.Call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		} else if main {
			w.Say(block.Get("text").Str)
		}
	}
}

// conclude takes the end of a turn. Its totals by model cover the whole run, subagents included.
func conclude(r gjson.Result, w *provider.Work) {
	var total session.Tokens
	priced := true
	for _, u := range r.Get("modelUsage").ForEach {
		cached := u.Get("cacheReadInputTokens").Int()
		input := u.Get("inputTokens").Int() + u.Get("cacheCreationInputTokens").Int() + cached
		total = total.Add(session.Tokens{Input: input, Cached: cached, Output: u.Get("outputTokens").Int()})
		priced = priced && u.Get("costBasis").Str != "unknown"
	}
	w.Tokens = cmp.Or(total, w.Tokens)
	w.Cost = 0
	if priced {
		w.Cost = r.Get("total_cost_usd").Num
	}
	w.Refusals = max(w.Refusals, int(r.Get("permission_denials.#").Int()))
	if r.Get("is_error").Bool() {
		w.Fail(cmp.Or(r.Get("errors.0").Str, r.Get("result").Str))
		return
	}
	w.Answer = cmp.Or(r.Get("result").Str, w.Answer)
	w.Succeed()
}

// Failure implements [provider.FailureReader].
func (s *stream) Failure() session.Reason { return s.failure }
