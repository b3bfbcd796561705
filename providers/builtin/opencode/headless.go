package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

const (
	// taskTitle keeps a task's conversation from being named as one in a pane is, since titles tell those apart.
	taskTitle = "AgentDeck task"
	// taskAgent exists only in a task's own server. When the shared service of OpenCode 2 starts, it takes
	// up every unfinished turn, even a stopped task's, unless it lacks that turn's agent.
	taskAgent      = "agentdeck-task"
	configVariable = "OPENCODE_CONFIG_CONTENT"
)

// denyRule matches a permission that is denied, in a config of either version.
var denyRule = lazy.Regexp(`"deny"`)

// Invoke implements [provider.Headless]. An agent's limit of steps is only a request to the
// model, and a list of tools would erase the user's own deny rules.
func (*cli) Invoke(job provider.Job) (provider.Invocation, error) {
	switch {
	case job.MaxTurns > 0:
		return provider.Invocation{}, job.Cannot("--max-turns")
	case len(job.Tools) > 0:
		return provider.Invocation{}, job.Cannot("--tools")
	}
	if err := job.CheckNoDenyRules(denyRule(), "opencode.json*", ".opencode/opencode.json*"); err != nil {
		return provider.Invocation{}, err
	}
	how := provider.Invocation{Args: []string{"run", "--format=json", "--title=" + taskTitle}, Stdin: job.Prompt}
	if job.Mode == session.Auto {
		how.Args = append(how.Args, "--auto")
	}
	if job.Major == "1" || job.Major == "" {
		return invoke1(job, how)
	}
	return invoke2(job, how)
}

func invoke1(job provider.Job, how provider.Invocation) (provider.Invocation, error) {
	if job.Mode == session.Auto {
		return how, nil
	}
	if job.Untrusted { // it loads a folder's plugins even when told to leave its config alone
		how.Dir = job.Files
		how.Stdin = job.TextFromOutside()
		// This pattern matches external_directory too, and comes after any such key of the user's.
		job.Allowed = append([]string{"*_*(" + filepath.Join(job.Dir, "*") + ")"}, job.Allowed...)
	}
	effects := map[string]map[string]string{} // by action and resource; * is written before any name
	for _, r := range taskRules("bash", job.Allowed) {
		if effects[r.Action] == nil {
			effects[r.Action] = map[string]string{}
		}
		effects[r.Action][r.Resource] = r.Effect
	}
	permission, err := json.Marshal(effects)
	how.Env = []string{"OPENCODE_PERMISSION=" + string(permission)}
	// Without this, the first refusal ends the task with no answer.
	how.JSON = map[string]string{configVariable: `{"experimental":{"continue_loop_on_deny":true}}`}
	return how, err
}

// invoke2 keeps the task from the shared service, which has neither its environment nor its rules, and would outlive it.
func invoke2(job provider.Job, how provider.Invocation) (provider.Invocation, error) {
	type agent struct {
		Mode string `json:"mode"`
	}
	config := struct {
		Agents      map[string]agent `json:"agents"`
		Permissions []rule           `json:"permissions,omitempty"`
		Plugins     []string         `json:"plugins,omitempty"`
	}{Agents: map[string]agent{taskAgent: {Mode: "primary"}}}
	if job.Mode != session.Auto {
		bracket := []rule{{Action: "agentdeck", Resource: "safe", Effect: "deny"}} // as safe.ts expects
		config.Permissions = slices.Concat(bracket, taskRules("shell", job.Allowed), bracket)
		config.Plugins = []string{filepath.Join(job.Files, safeFolder)}
		how.Files = safeFiles()
	}
	if job.Untrusted {
		how.Env = []string{"OPENCODE_CONFIG_PROJECT_DISABLE=1"}
	}
	content, err := json.Marshal(config)
	how.Args = append(how.Args, "--standalone", "--agent="+taskAgent)
	how.JSON = map[string]string{configVariable: string(content)}
	return how, err
}

// rule says whether an action on a resource is allowed. Whatever asks is rejected in a task, and the last rule that matches wins.
type rule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

// taskRules returns those of SAFE, with allowed tools such as edit or bash(git *). shell is this version's name for bash.
func taskRules(shell string, allowed []string) []rule {
	var rules []rule
	for _, action := range []string{shell, "edit", "webfetch", "websearch", "*_*"} { // an MCP server's tool is named server_tool
		rules = append(rules, rule{Action: action, Resource: "*", Effect: "ask"})
	}
	for _, tool := range allowed {
		action, resource, _ := strings.Cut(strings.TrimSuffix(tool, ")"), "(")
		if action == "bash" || action == "shell" {
			action = shell
		}
		rules = append(rules, rule{Action: action, Resource: cmp.Or(resource, "*"), Effect: "allow"})
	}
	return rules
}

// Decoder implements [provider.Headless].
func (*cli) Decoder() provider.Decoder {
	return &stream{stored: conversation{counted: map[string]millis{}}}
}

// stream tells of a tool only once it has ended, and has no model and nothing of subagents. The database does.
type stream struct {
	stored conversation
	// failed is the time of the last error of OpenCode 2, which may tell of a step's start after its failure.
	failed  int64
	failure session.Reason
}

// rejected reports whether a call's error says that it was not approved, in the words of either version.
func rejected(failure string) bool {
	return strings.HasPrefix(failure, "The user rejected permission") ||
		strings.HasPrefix(failure, "This non-interactive run cannot ask the user for permission")
}

// Decode implements [provider.Decoder].
func (s *stream) Decode(r gjson.Result, w *provider.Work) {
	s.stored.id = cmp.Or(s.stored.id, r.Get("sessionID").Str)
	part := r.Get("part")
	switch r.Get("type").Str {
	case "step_start":
		if s.failed == 0 || r.Get("timestamp").Int() > s.failed {
			w.Ended = false
			w.Failure = ""
			s.failure = ""
		}
	case "text":
		w.Say(part.Get("text").Str)
	case "tool_use":
		id := part.Get("id").Str
		w.Call(id, part.Get("tool").Str, part.Get("state.input"))
		if rejected(part.Get("state.error").Str) {
			w.Refuse(id)
		}
		w.Return(id)
	case "step_finish":
		w.Tokens = w.Tokens.Add(tokensOf(part.Get("tokens")))
		w.Cost += part.Get("cost").Num
		w.Turns++
		w.Ended = part.Get("reason").Str != "tool-calls"
	case "error":
		failure := r.Get("error")
		s.failure = failureOf(failure.Get("name").Str, failure.Get("data.statusCode").Int(), failure.Get("data.isRetryable").Bool())
		if failure.Get("type").Exists() {
			s.failure = failureOf2(failure)
			s.failed = r.Get("timestamp").Int()
		}
		w.Fail(cmp.Or(r.Get("error.data.message").Str, r.Get("error.message").Str, r.Get("error.name").Str))
	}
}

// Account implements [provider.Accountant].
func (s *stream) Account(ctx context.Context, site provider.Site, _ string) session.Facts {
	if s.stored.id == "" {
		return session.Facts{}
	}
	err := read(ctx, taskDatabase(site), s.stored.read)
	if err != nil || len(s.stored.threads) == 0 {
		return session.Facts{}
	}
	return s.stored.facts()
}

func taskDatabase(site provider.Site) string {
	return ownBrand.databasePath(provider.Agent{Home: site.Home, Env: map[string]string{"OPENCODE_DB": site.Getenv("OPENCODE_DB")}})
}

// Failure implements [provider.FailureReader].
func (s *stream) Failure() session.Reason { return s.failure }
