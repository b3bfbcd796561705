package copilot

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// taskVariable holds the id of a task's conversation, which the output gives only at its end.
const taskVariable = "AGENTDECK_CONVERSATION"

// Invoke implements [provider.Headless]. Unlike the terminal's, this mode ignores a default of allow-all in the settings.
func (cli) Invoke(job provider.Job) (provider.Invocation, error) {
	if job.MaxTurns > 0 {
		return provider.Invocation{}, job.Cannot("--max-turns")
	}
	id := provider.NewTaskID()
	how := provider.Invocation{
		Args:  []string{"--output-format=json", "--no-ask-user", "--session-id=" + id},
		Env:   []string{taskVariable + "=" + id},
		Stdin: job.Text(),
	}
	if job.Mode == session.Auto {
		how.Args = append(how.Args, "--allow-all")
	} else {
		how.Env = append(how.Env, "COPILOT_ALLOW_ALL=false")
	}
	if job.Untrusted {
		if err := confine(job, &how); err != nil {
			return provider.Invocation{}, err
		}
	}
	for _, tool := range job.Tools {
		how.Args = append(how.Args, "--available-tools="+tool)
	}
	how.Refused = job.Unallowed(func(tool string) string { return permissions[tool] })
	for _, tool := range job.Allowed {
		how.Args = append(how.Args, "--allow-tool="+tool)
	}
	return how, nil
}

// permissions has what must be allowed for each tool that asks.
var permissions = map[string]string{
	"bash": "shell", "powershell": "shell", "create": "write", "edit": "write", "apply_patch": "write", "web_fetch": "url",
}

// Decoder implements [provider.Headless].
func (cli) Decoder() provider.Decoder { return new(stream) }

// stream has the events of the conversation's log, but for those that count tokens.
type stream struct {
	printed events
	failure session.Reason
	stored  *conversation
}

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	e := parse([]byte(r.Raw))
	id := e.text("toolCallId")
	switch e.kind {
	case "assistant.message":
		model := e.text("model")
		if !e.subagent && model != "" { // the CLI writes some messages itself
			w.Model = model
			s.failure = ""
			w.Turns++
			w.Say(e.text("content"))
		}
	case "tool.execution_start":
		w.Call(id, e.text("toolName"), e.data.Get("arguments"))
	case "tool.execution_complete":
		if e.text("error.code") == "denied" {
			w.Refuse(id)
		}
		w.Return(id)
		s.printed.cwd = w.Dir
		s.printed.countEdits(e.data)
		w.Edits = s.printed.edits
	case "session.error":
		if e.subagent {
			w.Warn(e.text("message"))
		} else {
			s.failure = failureOf(&e)
			w.Fail(e.text("message"))
		}
	case "user.message": // background work that ends starts another turn
		if !e.subagent {
			w.Ended = false
			w.Failure = ""
		}
	case "result":
		w.Ended = r.Get("exitCode").Int() == 0
	}
}

// Account implements [provider.Accountant].
func (s *stream) Account(ctx context.Context, site provider.Site, _ string) session.Facts {
	if s.stored == nil {
		s.stored = newConversation(site.Home, site.Getenv(taskVariable), time.Time{})
	}
	s.stored.read(ctx)
	return s.stored.facts()
}

// Failure implements [provider.FailureReader].
func (s *stream) Failure() session.Reason { return s.failure }
