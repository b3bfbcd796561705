//go:build unix

package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentdeck/app/client"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// tools is a model's side of agentdeck mcp.
type tools struct {
	*user
	*mcp.ClientSession
}

func (u *user) tools(transport mcp.Transport) tools {
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(u.T.Context(), transport, nil)
	u.Must(err)
	u.T.Cleanup(func() { client.Close() })
	return tools{u, client}
}

func (m tools) call(ctx context.Context, tool, args string) string {
	result, err := m.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	switch {
	case err != nil:
		return "broken: " + err.Error()
	case result.IsError:
		return "failed: " + result.Content[0].(*mcp.TextContent).Text
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func (m tools) says(tool, args string, words ...string) {
	m.T.Helper()
	got := m.call(m.T.Context(), tool, args)
	for _, want := range words {
		if !strings.Contains(got, want) {
			m.T.Errorf("%s %s: got %q, want %q", tool, args, got, want)
		}
	}
}

// toolsOf has an agent run the server, which keeps it from running anything else until the client is closed.
func (u *user) toolsOf(agent *providertest.Puppet) tools {
	in, out := filepath.Join(u.Home, "in"), filepath.Join(u.Home, "out")
	u.Must(syscall.Mkfifo(in, 0o600))
	u.Must(syscall.Mkfifo(out, 0o600))
	done := make(chan struct{})
	go func() {
		defer close(done)
		agent.Run("agentdeck mcp <~/in >~/out", "")
	}()
	u.T.Cleanup(func() { <-done })
	writer, err := os.OpenFile(in, os.O_WRONLY, 0)
	u.Must(err)
	reader, err := os.Open(out)
	u.Must(err)
	u.T.Cleanup(func() { reader.Close() })
	return u.tools(&mcp.IOTransport{Reader: io.NopCloser(reader), Writer: writer})
}

func TestTheToolsActAsTheAgentAboveThem(t *testing.T) {
	u := newUser(t)
	u.HeadlessStandIn()
	u.Login()
	u.Configure(mayDelegate)
	u.Daemon()
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.Running)
	u.Sees("claude-1:running")
	m := u.toolsOf(agent.Puppet)
	m.says("list_agents", `{}`, "claude-1: running", "(you)")
	m.says("ask_agent", `{"to":"claude-2","question":"why"}`, `failed: claude-1 may not ask an agent without the grant "write"`)
	m.says("mail_send", `{"to":"human","text":"hello"}`, "Delivered")
	u.prints("mail from the agent claude-1", "mail", "read")
	for _, letter := range "abc" {
		u.Run("mail", "send", "claude-1", strings.Repeat(string(letter), 8192))
	}
	m.says("mail_read", `{}`, "verified human", "aaa", "2 more; read again.")
	m.says("mail_read", `{}`, "bbb", "1 more; read again.")
	m.says("mail_read", `{}`, "ccc")

	picked := make(chan string)
	go func() { picked <- m.call(t.Context(), "ask_human", `{"question":"Which?","options":["Red","Blue"]}`) }()
	u.Sees("claude-1:needs_input")
	u.pick("claude-1", 2)
	if got := <-picked; got != "The person picked option 2: Blue" {
		t.Errorf("ask_human: %q", got)
	}

	m.says("delegate_start", `{"provider":"claude","name":"sum","task":"say 42"}`, "A notice comes")
	u.Run("delegate", "wait", "sum")
	m.says("delegate_status", `{"name":"sum"}`, `"state":"done"`, `"started_by":"claude-1"`, "\n42\n>>>END")
	m.says("delegate_start", `{"provider":"claude","name":"hung","task":"hang"}`, "has started")
	m.says("delegate_start", `{"provider":"claude","name":"hung","task":"hang"}`, "failed: ")
	m.says("delegate_status", `{}`, `"name":"sum"`, `"name":"hung"`)
	m.says("delegate_stop", `{"name":"hung"}`, `"state":"stopped"`)
}

// pick answers a session's question as the inbox does.
func (u *user) pick(id string, option int) {
	conn, err := net.Dial("unix", u.StatePath("control.sock"))
	u.Must(err)
	c := client.NewConn(conn)
	defer c.Close()
	shown, err := protocol.Peek.Call(u.T.Context(), c, id)
	u.Must(err)
	_, err = protocol.Answer.Call(u.T.Context(), c, session.Answer{Session: id, Fingerprint: shown.Fingerprint, Option: option})
	u.Must(err)
}

func TestAModelIsNeverThePerson(t *testing.T) {
	u := newUser(t)
	m := u.tools(&mcp.CommandTransport{Command: u.Command(u.Program, "mcp")})
	for tool, err := range m.Tools(t.Context(), nil) {
		u.Must(err)
		if schema, _ := json.Marshal(tool.InputSchema); !strings.Contains(string(schema), `"properties"`) || strings.Contains(string(schema), `"null"`) {
			t.Errorf("%s has the schema %s", tool.Name, schema)
		}
	}
	m.says("list_agents", `{}`, "failed: AgentDeck is not running")
	u.Daemon()
	m.says("mail_send", `{"to":"human","text":"hello"}`, "Delivered")
	m.says("mail_read", `{}`, "failed: this runs under an unidentified agent")
	u.prints(`"verified_human":false`, "mail", "read", "--json")
}

func TestAnAskEndsWithItsCaller(t *testing.T) {
	u := newUser(t)
	u.Configure("grants.claude = ['write']")
	u.Daemon()
	one := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	two := u.StandIn(providertest.Options{})
	one.Set(session.Running)
	two.Set(session.Running)
	u.Sees("claude-1:running claude-2:running")
	u.seesPanes()
	m := u.toolsOf(one.Puppet)

	// Whether the ask is open shows in how one in the other direction fails.
	askBack := func(outcome string) {
		u.Wait(outcome, func() bool {
			two.Run("agentdeck ask-agent claude-1 back --timeout 1ns >~/told 2>&1; true", "")
			return strings.Contains(u.read("told"), outcome)
		})
	}
	const ask = `{"to":"claude-2","question":"why"}`
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for strings.Contains(m.call(ctx, "ask_agent", ask), "ask_cycle") { // it met the other
			continue
		}
	}()
	askBack("ask_cycle: claude-1 waits for claude-2")
	cancel()
	askBack("timeout: claude-1 could not be asked, because it is RUNNING; nothing was typed")

	two.Set(session.NeedsApproval)
	u.Sees("claude-1:running claude-2:needs_approval")
	m.says("ask_agent", ask, "failed: agent_blocked: claude-2 needs approval")
	if typed := two.Typed(); typed != "" {
		t.Errorf("typed %q", typed)
	}
}

func TestAnUnidentifiedAgentsNoticeGoesToTheSessionThatItNames(t *testing.T) {
	u := newUser(t)
	u.HeadlessStandIn()
	u.Login()
	u.Configure(mayDelegate)
	u.Write(".config/agentdeck/rules/claude.toml", []byte("name = 'claude'\n[process]\nnames = ['claude']\nconversation = 'THREAD'"))
	u.Daemon()
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.Done)
	u.Await("its conversation", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Tokens != nil })
	u.seesPanes()
	var own struct{ SessionID string }
	u.Must(json.Unmarshal([]byte(u.read(fmt.Sprintf(".claude/sessions/%d.json", agent.PID))), &own))
	server := u.Command(u.Program, "mcp")
	server.Env = append(server.Environ(), "THREAD="+own.SessionID)
	m := u.tools(&mcp.CommandTransport{Command: server})
	m.says("delegate_start", `{"provider":"claude","name":"sum","task":"say 42"}`, "A notice comes")
	u.Wait("the notice", func() bool { return strings.Contains(agent.Typed(), "agentdeck delegate result sum") })
	u.told(agent.Puppet, "agentdeck delegate result sum", `without the grant "read"`)
	m.says("delegate_status", `{"name":"sum"}`, `"started_by":"an unidentified agent"`, "\n42\n>>>END")
}
