package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// denyRule matches a command that is forbidden, or a path that a profile of permissions keeps from being read.
var denyRule = lazy.Regexp(`decision\s*=\s*["']forbidden|=\s*["']deny["']|[/*][^=\n]*=\s*["']none["']`)

// Invoke implements [provider.Headless]. With a person as the reviewer, exec rejects whatever asks.
func (*codex) Invoke(job provider.Job) (provider.Invocation, error) {
	switch {
	case job.MaxTurns > 0:
		return provider.Invocation{}, job.Cannot("--max-turns")
	case len(job.Tools) > 0:
		return provider.Invocation{}, job.Cannot("--tools")
	case len(job.Allowed) > 0:
		return provider.Invocation{}, message.New("cannot_allow_tool",
			"codex cannot allow a tool for one task; take it out of delegate.allow, and use its own rules files")
	}
	if err := job.CheckNoDenyRules(denyRule(), ".codex/config.toml", ".codex/rules/*.rules"); err != nil {
		return provider.Invocation{}, err
	}
	mode := []string{"--sandbox=read-only", `--config=approval_policy="on-request"`, `--config=approvals_reviewer="user"`}
	if job.Mode == session.Auto {
		mode = []string{"--sandbox=workspace-write", `--config=approval_policy="never"`}
	}
	if job.Untrusted {
		mode = append(mode, "--config=projects="+distrust(job.Dir))
	}
	return provider.Invocation{Args: slices.Concat([]string{"exec", "--json", "--skip-git-repo-check"}, mode, []string{"-"}), Stdin: job.Prompt}, nil
}

// distrust returns a TOML table that marks a folder and all above it as untrusted, since each may have settings.
func distrust(dir string) string {
	target, _ := filepath.EvalSymlinks(dir) // Codex may look a folder up by either path
	var entries []string
	for _, folder := range []string{dir, cmp.Or(target, dir)} {
		for {
			key, _ := json.Marshal(folder) // a JSON string is a TOML string too
			entries = append(entries, string(key)+`={trust_level="untrusted"}`)
			parent := filepath.Dir(folder)
			if parent == folder {
				break
			}
			folder = parent
		}
	}
	slices.Sort(entries)
	return "{" + strings.Join(slices.Compact(entries), ",") + "}"
}

// Decoder implements [provider.Headless].
func (*codex) Decoder() provider.Decoder { return new(stream) }

// stream has no model, lines or subagents' tokens, and no tokens at all until the end. The rollouts do.
type stream struct{ threads conversation }

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	item := r.Get("item")
	switch r.Get("type").Str {
	case "thread.started":
		s.follow(r.Get("thread_id").Str)
	case "item.started":
		tool := toolOf(item)
		if tool != "" {
			w.Call(item.Get("id").Str, tool, item.Get(`{command,query,"path":changes.0.path}`))
		}
	case "item.completed":
		s.completed(item, w)
	case "error", "turn.failed": // a turn may yet complete after the first
		w.Fail(cmp.Or(r.Get("message").Str, r.Get("error.message").Str))
	case "turn.completed":
		u := r.Get("usage")
		w.Tokens = session.Tokens{Input: u.Get("input_tokens").Int(), Cached: u.Get("cached_input_tokens").Int(), Output: u.Get("output_tokens").Int()}
		w.Succeed()
	}
}

// toolOf names an item's tool as a rollout does, or returns "" if it is no call.
func toolOf(item gjson.Result) string {
	kind := item.Get("type").Str
	switch kind {
	case "command_execution":
		return "exec_command"
	case "file_change":
		return "apply_patch"
	case "web_search":
		return kind
	}
	return item.Get("tool").Str
}

func (s *stream) completed(item gjson.Result, w *provider.Work) {
	id := item.Get("id").Str
	kind := item.Get("type").Str
	status := item.Get("status").Str
	// A rejection has no mark of its own: the call fails without having run.
	unrun := kind == "file_change" || kind == "command_execution" && item.Get("exit_code").Type == gjson.Null
	switch {
	case status == "declined", status == "failed" && unrun:
		w.Refuse(id)
	case kind == "agent_message":
		w.Say(item.Get("text").Str)
	case kind == "error":
		w.Warn(item.Get("message").Str)
	case kind == "file_change":
		for _, change := range item.Get("changes").ForEach {
			w.Edits.Add(w.Dir, change.Get("path").Str, provider.Unknown, provider.Unknown)
		}
	}
	w.Return(id)
	for _, thread := range item.Get("receiver_thread_ids").ForEach {
		s.follow(thread.Str)
	}
}

func (s *stream) follow(id string) {
	if !slices.ContainsFunc(s.threads, func(l *log) bool { return l.id == id }) {
		s.threads = append(s.threads, &log{thread: thread{id: id}})
	}
}

// Account implements [provider.Accountant].
func (s *stream) Account(ctx context.Context, site provider.Site, _ string) session.Facts {
	if len(s.threads) == 0 {
		return session.Facts{}
	}
	for _, l := range s.threads {
		if l.file.Path == "" {
			l.file.Path = home(site.Home).rollout(l.id)
		}
		_ = l.file.Read(ctx, &l.rollout) // what was read so far stands
	}
	return s.threads.facts(turn.Verdict{})
}

// ReadCalls implements [provider.CallReader]. The versions that write the older rollouts print nothing of a call that they reject.
func (s *stream) ReadCalls(context.Context, provider.Site) provider.Calls {
	return provider.Calls{RefusalsUnknown: len(s.threads) > 0 && s.threads[0].rollout.legacy}
}

// Failure implements [provider.FailureReader]. The output has only a message, so it is the rollout's.
func (s *stream) Failure() session.Reason {
	if len(s.threads) == 0 {
		return ""
	}
	return s.threads[0].rollout.turn.Latest().Failure
}
