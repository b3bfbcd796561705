//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"

	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// grantsFor has the grants of which any one lets an agent run a command line.
var grantsFor = map[string][]string{
	"none read write fan respond admin delegate": {
		"status", "frame", "config check", "mail send a-2 hello", "mail read", "ask-human Which? this that",
		"delegate list", "delegate status n", "delegate logs n",
		"delegate result n", "delegate wait n", "delegate stop n",
	},
	"read admin": {"explain a-2", "queue a-2", "today", "history"},
	"write admin": {
		"focus", "continue a-2", "queue a-2 hello", "queue a-2 --clear", "interrupt a-2", "close a-2 --yes",
		"rename a-2 b", "mute a-2", "unmute a-2", "ask-agent a-2 hello",
	},
	"fan admin": {
		"new p --dir .", "resume p", "fan 2 --agent p hello", "fan compare", "fan verify -- true", "fan diff 1 2", "fan keep 1 --yes",
		"fan list", "fan clean",
	},
	"admin":    {"quit", "history clear"},
	"delegate": {"delegate start --provider p --name n"},
	"": {
		"press 1", "config apply --yes", "new p --dir . --mode auto --yes", "resume p --mode auto --yes",
		"delegate start --provider p --name n --mode auto --yes",
	},
}

// notRun has the commands that have no need of their own, under the reason.
var notRun = map[string][]string{
	"it asks for nothing, or only what anyone may": {
		"run", "report", "hold", "doctor", "providers", "config init", "integration install", "integration uninstall", "integration status", "device list", "device install",
		"setup", "uninstall", "shell-init", "delegate default",
	},
	"it passes on requests, which are checked one by one": {"inbox", "link", "mcp"},
	"it starts AgentDeck, or a part of it":                {"daemon", "demo", "launch", "connect", "window", "supervise", "supervise-task"},
}

func TestEveryCommandIsAccountedFor(t *testing.T) {
	root, covered := rootCommand(), map[*cobra.Command]bool{}
	for _, line := range slices.Concat(append(slices.Collect(maps.Values(grantsFor)), slices.Collect(maps.Values(notRun))...)...) {
		cmd, _, _ := root.Find(strings.Fields(line))
		covered[cmd] = true
	}
	for left := slices.Clone(root.Commands()); len(left) > 0; left = left[1:] {
		cmd := left[0]
		if left = append(left, cmd.Commands()...); !cmd.HasSubCommands() && !covered[cmd] {
			t.Errorf("%s needs a line in grantsFor, or in notRun", cmd.CommandPath())
		}
	}
}

// serveGrantChecks is a control socket that checks the rules for an agent with the grants held, and carries nothing out.
func serveGrantChecks(t *testing.T, held *atomic.Uint32) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	p, err := paths.Find()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := p.Control().Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(listener.Release)
	policy := dispatch.Policy(func(int) session.Caller { return session.Caller{Session: "a-1", Grants: session.Grants(held.Load())} })
	allowsAuto := server.Handle(protocol.AllowsAuto, func(context.Context, protocol.None) (bool, error) { return true, nil })
	go server.New(policy, coordinator.New(coordinator.Memory{}, nil), allowsAuto).Serve(t.Context(), listener)
}

func TestEveryCommandUnderEveryGrant(t *testing.T) {
	var held atomic.Uint32
	serveGrantChecks(t, &held)
	t.Chdir(t.TempDir())
	git := exec.Command("sh", "-c", "git init && git -c user.name=a -c user.email=a@b commit --allow-empty -m first")
	git.Env = append(slices.DeleteFunc(git.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }), "GIT_CONFIG_NOSYSTEM=1")
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, grant := range append(session.AllGrants.Names(), "none") {
		grants, _ := session.ParseGrants([]string{grant})
		held.Store(uint32(grants))
		for enough, lines := range grantsFor {
			for _, line := range lines {
				root := rootCommand()
				root.SetArgs(strings.Fields(line))
				root.SetIn(strings.NewReader("a task"))
				root.SetOut(io.Discard)
				root.SetErr(io.Discard)
				err := root.ExecuteContext(t.Context())
				_, denied := errors.AsType[protocol.DeniedError](err)
				passed := err == nil || strings.Contains(err.Error(), "unknown operation")
				if may := slices.Contains(strings.Fields(enough), grant); may && !passed || !may && !denied {
					t.Errorf("%s, given %s: %v; it takes one of %q", line, grant, err, enough)
				}
			}
		}
	}
}
