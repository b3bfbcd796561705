package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentdeck/app/client"
	"agentdeck/app/mail"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func (s *Server) addMessages(server *mcp.Server) {
	add(server, mcp.Tool{
		Name:        "list_agents",
		Description: "List the agents' sessions, with the ids that mail_send and ask_agent take.",
		Annotations: readOnly(),
	}, s.list)
	add(server, mcp.Tool{
		Name:        "mail_send",
		Description: "Leave a message in the box of another agent, or of the person. Nobody is interrupted: it waits until they read their mail.",
	}, s.send)
	add(server, mcp.Tool{Name: "mail_read", Description: "Take the messages out of your own box, oldest first."}, s.read)
	add(server, mcp.Tool{
		Name: "ask_agent",
		Description: "Wait until another agent is at rest, ask it a question, and return its answer. " +
			"It fails with agent_blocked if that agent waits for the person, and needs the grant write.",
	}, s.askAgent)
	add(server, mcp.Tool{
		Name:        "ask_human",
		Description: "Put a multiple-choice question in the person's inbox, and wait for their pick.",
	}, s.askHuman)
}

// list leaves out titles, which other models have written.
func (s *Server) list(ctx context.Context, _ struct{}) (string, error) {
	status, err := client.Status(ctx, s.Coordinator)
	if err != nil {
		return "", err
	}
	own, err := protocol.MailAddress.Call(ctx, s.Coordinator, protocol.None{})
	if err != nil {
		return "", err
	}
	var lines []string
	for _, x := range status.Live() {
		line := fmt.Sprintf("%s: %s, in %q", x.ID, x.State, x.Dir)
		if x.ID == own {
			line += " (you)"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No sessions."), nil
}

type sendInput struct {
	To   string `json:"to" jsonschema:"a session's id, or human for the person"`
	Text string `json:"text" jsonschema:"at most 8 KiB"`
}

func (s *Server) send(ctx context.Context, in sendInput) (string, error) {
	receipt, err := protocol.SendMail.Call(ctx, s.Coordinator, protocol.Letter(in))
	return receipt.String(), err
}

// read takes only as much as the client will show its model, and deletes that once it is sent, so that none is lost.
func (s *Server) read(ctx context.Context, _ struct{}) (string, error) {
	s.out.awaitActions()
	all, err := protocol.ReadMail.Call(ctx, s.Coordinator, "")
	if err != nil {
		return "", err
	}
	if ctx.Err() != nil { // a client drops the result of a call that it has cancelled
		return "", ctx.Err()
	}
	batch := mail.Batch(all)
	if len(batch) > 0 {
		last := batch[len(batch)-1].Text
		code := last[strings.LastIndexByte(last, ' ')+1:] // its fence's, which no other result has
		s.out.afterSending(code, func() {
			_ = client.DiscardMail(context.WithoutCancel(ctx), s.Coordinator, batch) // or else they are read again
		})
	}
	return mail.Format(batch, len(all)-len(batch)), nil
}

type askAgentInput struct {
	To       string `json:"to" jsonschema:"a session's id"`
	Question string `json:"question" jsonschema:"at most 8 KiB; the other agent sees nothing of this conversation"`
	Timeout  string `json:"timeout,omitempty" jsonschema:"give up after this long, such as 90s; 10m by default"`
}

func (s *Server) askAgent(ctx context.Context, in askAgentInput) (string, error) {
	timeout, err := parseTimeout(in.Timeout)
	if err != nil {
		return "", err
	}
	answer, err := protocol.AskAgent.Call(ctx, s.Coordinator, protocol.AgentQuestion{To: in.To, Text: in.Question, Timeout: timeout})
	return answer.Text, err
}

type askHumanInput struct {
	Question string   `json:"question"`
	Options  []string `json:"options" jsonschema:"from 2 to 9 short choices"`
	Timeout  string   `json:"timeout,omitempty" jsonschema:"give up after this long, such as 90s; 30m by default"`
}

func (s *Server) askHuman(ctx context.Context, in askHumanInput) (string, error) {
	timeout, err := parseTimeout(in.Timeout)
	if err != nil {
		return "", err
	}
	reply, err := client.AskHuman(ctx, s.Coordinator, session.Question{Text: in.Question, Options: in.Options, Timeout: timeout})
	if err != nil {
		return "", err
	}
	who := reply.By + " (not the person)"
	if reply.Human {
		who = "The person"
	}
	return fmt.Sprintf("%s picked option %d: %s", who, reply.Option, reply.Label), nil
}

// parseTimeout returns zero for none.
func parseTimeout(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time; write it as in 90s or 10m", text)
	}
	return d, nil
}
