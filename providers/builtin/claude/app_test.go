package claude

import (
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

func TestALinkOpensTheConversationAndCarriesNothingElse(t *testing.T) {
	remote := func(id string) provider.Agent {
		return provider.Agent{App: session.RemoteControl, Args: []string{"claude", "--print", "--session-id", id}}
	}
	for _, c := range []struct {
		agent              provider.Agent
		conversation, want string
	}{
		{agent: provider.Agent{App: session.VSCode}, conversation: "a1", want: "vscode://anthropic.claude-code/open?session=a1"},
		{agent: provider.Agent{App: session.VSCode}, conversation: "a&prompt=b", want: "vscode://anthropic.claude-code/open?session=a%26prompt%3Db"},
		{agent: provider.Agent{App: session.VSCode}},
		{agent: provider.Agent{App: session.DesktopApp}, conversation: "a1"},
		{agent: provider.Agent{}, conversation: "a1"},
		{agent: remote("cse_01X"), conversation: "a1", want: "https://claude.ai/code/session_01X"},
		{agent: remote("session_01X"), want: "https://claude.ai/code/session_01X"},
		{agent: remote("session_/../x?y"), want: "https://claude.ai/code/session_%2F..%2Fx%3Fy"},
		{agent: remote("0b1c")},
	} {
		if got := appLink(c.agent, c.conversation); got != c.want {
			t.Errorf("in %q with %q and %q: got %q, want %q", c.agent.App, c.agent.Args, c.conversation, got, c.want)
		}
	}
}

func TestTheRemoteControlServerIsNoSessionButATerminalWithItOnIs(t *testing.T) {
	process := New().Rules().Process
	for first, want := range map[string]rules.Match{"remote-control": rules.NoMatch, "rc": rules.NoMatch, "--remote-control": rules.Program} {
		if got := process.Match([]string{"claude", first}); got != want {
			t.Errorf("claude %s: got %v, want %v", first, got, want)
		}
	}
}
