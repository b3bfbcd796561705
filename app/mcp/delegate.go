package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentdeck/app/config"
	"agentdeck/app/fence"
	"agentdeck/core/protocol"
)

// maxErrorShown is in bytes. With a part of the result beside it, no client cuts the whole.
const maxErrorShown = 1000

func (s *Server) addDelegation(server *mcp.Server) {
	add(server, mcp.Tool{
		Name: "delegate_start",
		Description: "Hand a side task to another coding CLI, which runs it headless, and return at once. " +
			"It sees nothing of this conversation, and is refused whatever would need approval. It takes the grant delegate. " +
			"The providers are " + strings.Join(s.Providers, ", ") + ", where installed.",
	}, s.start)
	add(server, mcp.Tool{
		Name:        "delegate_status",
		Description: "Say how a task stands: its latest events while it runs, and its result once it has ended. With no name, list the tasks.",
		Annotations: readOnly(),
	}, s.status)
	add(server, mcp.Tool{Name: "delegate_stop", Description: "End a task, and every process that it started."}, s.stop)
}

type startInput struct {
	Provider string   `json:"provider,omitempty" jsonschema:"the CLI that does the task; by default, the one that the user has chosen"`
	Name     string   `json:"name,omitempty" jsonschema:"a short name by which to ask about it, such as fix-tests; by default, a number"`
	Task     string   `json:"task" jsonschema:"the whole task, with all the context that it needs"`
	Dir      string   `json:"dir,omitempty" jsonschema:"the folder to work in; by default, yours"`
	MaxTurns int      `json:"max_turns,omitempty" jsonschema:"end it after so many replies of its model"`
	Tools    []string `json:"tools,omitempty" jsonschema:"give it only these tools, by that CLI's own names"`
	Timeout  string   `json:"timeout,omitempty" jsonschema:"end it after this long, such as 90s or 10m"`
}

func (s *Server) start(ctx context.Context, in startInput) (string, error) {
	s.out.awaitActions() // a result that was just read frees its name
	dir, err := config.AbsPath(cmp.Or(in.Dir, "."))
	if err != nil {
		return "", err
	}
	info, err := protocol.TaskStart.Call(ctx, s.Coordinator, protocol.TaskSpec{
		Name: in.Name, Provider: in.Provider, Prompt: in.Task, Dir: dir, Env: os.Environ(),
		MaxTurns: in.MaxTurns, Tools: in.Tools, Timeout: in.Timeout,
	})
	if err != nil {
		return "", err
	}
	next := "No notice can reach you, so call delegate_status later."
	if info.Notice {
		next = "Do not poll: carry on, or end your turn. A notice comes once it has ended and your turn is over."
	}
	return strings.TrimSpace(fmt.Sprintf("The task %s has started. %s\n%s", info.Name, next, info.Warning())), nil
}

type statusInput struct {
	Name string `json:"name,omitempty" jsonschema:"the task's name"`
	Part int    `json:"part,omitempty" jsonschema:"which part of a long result; by default, the first"`
}

func (s *Server) status(ctx context.Context, in statusInput) (string, error) {
	if in.Name == "" {
		tasks, err := protocol.TaskList.Call(ctx, s.Coordinator, protocol.None{})
		return encode(tasks), err
	}
	info, err := protocol.TaskStatus.Call(ctx, s.Coordinator, in.Name)
	if err != nil {
		return "", err
	}
	if info.Alive {
		return describe(info), nil
	}
	return s.result(ctx, protocol.TaskSelection{Name: in.Name, Part: cmp.Or(in.Part, 1)})
}

// result gives a part of a task's result, which counts as delivered once it is sent.
func (s *Server) result(ctx context.Context, wanted protocol.TaskSelection) (string, error) {
	info, err := protocol.TaskResult.Call(ctx, s.Coordinator, wanted)
	if err != nil {
		return "", err
	}
	if ctx.Err() != nil { // a client drops the result of a call that it has cancelled
		return "", ctx.Err()
	}
	mark := rand.Text()
	s.out.afterSending(mark, func() {
		_, _ = protocol.TaskRead.Call(context.WithoutCancel(ctx), s.Coordinator, info.Receipt()) // or else it stays unread
	})
	next := "That is the end of the result."
	if info.Part < info.Parts {
		next = fmt.Sprintf("There is more. Call delegate_status again with part %d.", info.Part+1)
	}
	return fmt.Sprintf("%s\n%s (%s)", describe(info), next, mark), nil
}

type stopInput struct {
	Name string `json:"name" jsonschema:"the task's name"`
}

func (s *Server) stop(ctx context.Context, in stopInput) (string, error) {
	info, err := protocol.TaskStop.Call(ctx, s.Coordinator, in.Name)
	if err != nil {
		return "", err
	}
	return describe(info), nil
}

// describe gives AgentDeck's own facts as JSON, and after them, fenced, all that may quote the task's agent.
func describe(info protocol.TaskInfo) string {
	var events strings.Builder
	for _, e := range info.Events {
		fmt.Fprintln(&events, e.Kind+":", strings.TrimSpace(e.Tool+" "+e.Text))
	}
	failure := strings.ToValidUTF8(info.Error[:min(len(info.Error), maxErrorShown)], "")
	quoted := []struct{ what, text string }{
		{what: "error", text: failure},
		{what: "latest events", text: events.String()},
		{what: "result", text: info.Result},
	}
	info.Error = ""
	info.Events = nil
	info.Result = ""
	parts := []string{encode(info)}
	for _, q := range quoted {
		if q.text != "" {
			parts = append(parts, fence.Around("the "+q.what+" of the task "+info.Name, strings.TrimRight(q.text, "\n")))
		}
	}
	return strings.Join(parts, "\n")
}

func encode(v any) string {
	data, _ := json.Marshal(v) // it has just been decoded
	return string(data)
}
