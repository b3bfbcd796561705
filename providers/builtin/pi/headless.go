package pi

import (
	_ "embed" // for the extension
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

//go:embed task.ts
var taskExtension []byte

// taskLimits is what that extension is told.
type taskLimits struct {
	Permitted []string `json:"permitted,omitempty"`
	Turns     int      `json:"turns,omitempty"`
	Refusal   string   `json:"refusal"`
	Limit     string   `json:"limit"`
}

const (
	// refusal is the result of a call that the extension blocks.
	refusal = "This needs approval, and nobody can give it during a delegated task. It was not done."
	// limitEntry is the kind of entry that it adds as the turns run out.
	limitEntry = "agentdeck-max-turns"
)

// Invoke implements [provider.Headless]. A task keeps no session file, which could pass for that of a pi in the same folder.
func (*cli) Invoke(job provider.Job) (provider.Invocation, error) {
	const file = "task.ts"
	args := []string{"--mode", "json", "--print", "--no-session", "--extension", filepath.Join(job.Files, file)}
	if job.Untrusted {
		args = append(args, "--no-approve")
	}
	if len(job.Tools) > 0 {
		args = append(args, "--tools", strings.Join(job.Tools, ","))
		if !slices.ContainsFunc(job.Tools, func(tool string) bool { return strings.HasPrefix(tool, "mcp__") }) {
			args = append(args, "--no-mcp") // or their tools would all stay
		}
	}
	limits := taskLimits{Turns: job.MaxTurns, Refusal: refusal, Limit: limitEntry}
	if job.Mode != session.Auto {
		limits.Permitted = slices.Concat(readingTools, job.Allowed)
	}
	encoded, err := json.Marshal(limits)
	if err != nil {
		return provider.Invocation{}, err
	}
	return provider.Invocation{
		Args:    args,
		Env:     []string{"AGENTDECK_BOUNDS=" + string(encoded)},
		Stdin:   job.Text(),
		Files:   map[string][]byte{file: taskExtension},
		Refused: job.Unallowed(permissionFor),
	}, nil
}

// readingTools run in SAFE without being allowed.
var readingTools = []string{"read", "grep", "find", "ls"}

// permissionFor returns what must be allowed for a tool to run in SAFE.
func permissionFor(tool string) string {
	if slices.Contains(readingTools, tool) {
		return ""
	}
	return tool
}

// Decoder implements [provider.Headless].
func (*cli) Decoder() provider.Decoder { return new(stream) }

// stream has the same messages as a transcript.
type stream struct {
	transcript
	limited bool
}

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	s.dir = w.Dir
	id := r.Get("toolCallId").Str
	m := r.Get("message")
	switch r.Get("type").Str {
	case "message_end":
		s.message(r, time.Time{})
		if m.Get("role").Str == "assistant" {
			s.replied(m, w)
		}
	case "compaction_end":
		s.count(r.Get("result.usage"))
	case "entry_appended":
		s.limited = s.limited || r.Get("entry.customType").Str == limitEntry
	case "tool_execution_start":
		w.Call(id, r.Get("toolName").Str, r.Get("args"))
	case "tool_execution_end":
		if r.Get("isError").Bool() && r.Get("result.content.0.text").Str == refusal {
			w.Refuse(id)
		}
		w.Return(id)
	case "agent_settled":
		if s.limited {
			w.Fail(reachedLimit)
		} else if r.Get("aborted").Bool() {
			w.Fail("an extension ended it")
		}
	}
	if s.tokens != nil {
		w.Tokens = *s.tokens
	}
	w.Model = s.model
	w.Cost = s.cost
	w.Edits = s.edits
}

const reachedLimit = "it reached the maximum number of turns"

// replied takes a reply of the model. pi exits with 0 however the last one ended.
func (s *stream) replied(m gjson.Result, w *provider.Work) {
	reason := m.Get("stopReason").Str
	switch {
	case s.limited:
	case reason == "error", reason == "aborted":
		w.Fail(m.Get("errorMessage").Str)
	default:
		var words []string
		for _, text := range m.Get(`content.#(type=="text")#.text`).ForEach {
			words = append(words, text.Str)
		}
		w.Turns++
		w.Say(strings.Join(words, "\n"))
		w.Ended = s.turn.Latest().Outcome == turn.Finished
		w.Failure = ""
	}
}

// Failure implements [provider.FailureReader].
func (s *stream) Failure() session.Reason { return s.turn.Latest().Failure }
