package gemini

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// denyRule matches a policy that denies, or a setting that takes tools away.
var denyRule = lazy.Regexp(`decision\s*=\s*["']deny|"(exclude|excludeTools)"\s*:\s*\[\s*"`)

// Invoke implements [provider.Headless]. Only the system's settings and policies could bound
// one run's turns or tools, and those are not ours to replace.
func (*gemini) Invoke(job provider.Job) (provider.Invocation, error) {
	switch {
	case job.MaxTurns > 0:
		return provider.Invocation{}, job.Cannot("--max-turns")
	case len(job.Tools) > 0:
		return provider.Invocation{}, job.Cannot("--tools")
	}
	if err := job.CheckNoDenyRules(denyRule(), ".gemini/settings.json", ".gemini/policies/*.toml"); err != nil {
		return provider.Invocation{}, err
	}
	mode := "default"
	if job.Mode == session.Auto {
		mode = "yolo"
	}
	args := []string{"--output-format=stream-json", "--approval-mode=" + mode, "--session-id=" + provider.NewTaskID()}
	for _, tool := range job.Allowed {
		args = append(args, "--allowed-tools="+tool)
	}
	if job.Untrusted { // it will not run in a folder without trusting it
		args = append(args, "--skip-trust", "--include-directories="+job.Dir)
		return provider.Invocation{Args: args, Stdin: job.TextFromOutside(), Dir: job.Files}, nil
	}
	// A backslash keeps @ from attaching a file, but the model sees it, so only the first word gets one.
	text := job.Text()
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "@") {
		text = `\` + trimmed
	}
	return provider.Invocation{Args: args, Stdin: text}, nil
}

// Decoder implements [provider.Headless].
func (*gemini) Decoder() provider.Decoder { return &stream{writes: map[string]string{}} }

// stream has no lines, and no model or tokens until the end. The chat does.
type stream struct {
	id string
	// words are the pieces of the reply that is under way.
	words strings.Builder
	// writes has the file of each open call that changes one.
	writes map[string]string
	// lastError is the last error, which a failed result may not repeat.
	lastError string
	stored    *conversation
}

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	const maxReply = 16 << 20
	id := r.Get("tool_id").Str
	switch r.Get("type").Str {
	case "init":
		s.id = r.Get("session_id").Str
	case "message":
		if r.Get("role").Str == "assistant" && s.words.Len() < maxReply {
			s.words.WriteString(r.Get("content").Str)
			w.Answer = strings.TrimSpace(s.words.String())
		}
	case "tool_use":
		s.flush(w)
		tool := r.Get("tool_name").Str
		w.Call(id, tool, r.Get("parameters"))
		if tool == "write_file" || tool == "replace" {
			s.writes[id] = r.Get("parameters.file_path").Str
		}
	case "tool_result":
		path := s.writes[id]
		if refused(id, r.Get("error")) {
			w.Refuse(id)
		} else if path != "" && r.Get("status").Str == "success" {
			w.Edits.Add(w.Dir, path, provider.Unknown, provider.Unknown)
		}
		w.Return(id)
		delete(s.writes, id)
	case "error":
		s.flush(w)
		s.lastError = r.Get("message").Str
		w.Warn(s.lastError)
	case "result":
		s.conclude(r, w)
	}
}

func (s *stream) flush(w *provider.Work) {
	w.Say(strings.TrimSpace(s.words.String()))
	s.words.Reset()
}

// askingTools start the ids of the calls that need approval.
var askingTools = []string{"run_shell_command", "write_file", "replace", "web_fetch", "activate_skill", "mcp_", "discovered_tool_"}

// refused reports whether a call failed for want of approval. A tool that always needs it is taken away instead.
func refused(id string, failure gjson.Result) bool {
	switch failure.Get("type").Str {
	case "policy_violation":
		return true
	case "tool_not_registered":
		return slices.ContainsFunc(askingTools, func(tool string) bool { return strings.HasPrefix(id, tool) })
	}
	return strings.Contains(failure.Get("message").Str, "requires user confirmation")
}

func (s *stream) conclude(r gjson.Result, w *provider.Work) {
	s.flush(w)
	// Its count of output leaves out thoughts, and its total does not.
	stats := r.Get("stats")
	input := stats.Get("input_tokens").Int()
	w.Tokens = session.Tokens{Input: input, Cached: stats.Get("cached").Int(), Output: stats.Get("total_tokens").Int() - input}
	if r.Get("status").Str == "success" {
		w.Succeed()
	} else {
		w.Fail(cmp.Or(r.Get("error.message").Str, s.lastError))
	}
}

// Account implements [provider.Accountant].
func (s *stream) Account(ctx context.Context, site provider.Site, dir string) session.Facts {
	if s.stored == nil && s.id != "" {
		chats := findProject(site.Home, dir).list(time.Time{})
		i := slices.IndexFunc(chats, func(c chat) bool { return strings.HasPrefix(s.id, c.short) })
		if i >= 0 {
			s.stored = newConversation(chats[i], dir)
		}
	}
	if s.stored == nil {
		return session.Facts{}
	}
	_ = s.stored.read(ctx) // what was read so far stands
	return s.stored.facts()
}
