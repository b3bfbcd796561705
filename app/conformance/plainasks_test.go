//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// asker has a CLI whose files do not tell of its dialogs ask about an edit, and about a tool that may take any time.
type asker struct {
	// configure adds to the CLI's usual settings.
	configure func(*providertest.Rig) (env []string)
	// dialog matches both dialogs, which Enter approves.
	dialog string
	other  mockmodel.Call
}

var askers = map[string]asker{
	"gemini": {
		configure: func(r *providertest.Rig) []string {
			r.Write(".gemini/policies/ask.toml", []byte(`rule = [{toolName = ["write_file", "glob"], decision = "ask_user", priority = 200}]`))
			return nil
		},
		dialog: `Allow once`,
		other:  mockmodel.Call{Name: "glob", Args: []byte(`{"pattern":"*"}`)},
	},
	"opencode": {
		configure: func(*providertest.Rig) []string {
			return []string{`OPENCODE_PERMISSION={"edit":"ask","todowrite":"ask"}`}
		},
		dialog: `Allow once`,
		other:  mockmodel.Call{Name: "todowrite", Args: []byte(`{"todos":[]}`)},
	},
	"pi": {
		configure: func(r *providertest.Rig) []string {
			r.Write(".pi/agent/extensions/ask.ts", []byte(`export default (pi) => pi.on("tool_call", async (call, { ui }) => {
				if (call.toolName !== "bash" && !(await ui.confirm("Go on?", call.toolName))) return { block: true };
			});`))
			return nil
		},
		dialog: `→ Yes`,
		other:  mockmodel.Call{Name: "read", Args: []byte(`{"path":"missing"}`)},
	},
}

// start returns the agent, in a terminal that AgentDeck cannot read, once it shows its dialog about the call.
func (k asker) start(s *stage, call mockmodel.Call) *providertest.Agent {
	s.rig.HideTmux()
	cli := *s.cli
	cli.Configure = func(r *providertest.Rig, o providertest.Options) (env, args []string) {
		env, args = s.cli.Configure(r, o)
		return append(env, k.configure(r)...), args
	}
	agent := s.rig.Start(&cli, providertest.Options{Inside: providertest.WithoutTmux + "sh %s"})
	turn := s.rig.Model.Script(call)
	turn.Release()
	agent.Submit(turn.Prompt)
	agent.WaitFor(k.dialog)
	return agent
}

func (k asker) approve(s *stage, agent *providertest.Agent) {
	agent.Keys("Enter")
	s.rig.Await("the end of the turn, with no mark left", func(st deck.Status) bool {
		return st.Sessions[0].State == session.Done && !st.Sessions[0].MayBeWaiting
	})
}

func (k asker) aboutAnEdit(s *stage) {
	file := filepath.Join(s.rig.Dir, "new.txt")
	agent := k.start(s, s.cli.Tools.Create(file, "one\n"))
	s.rig.Sees(s.cli.Provider + "-1:needs_approval")
	k.approve(s, agent)
	_, err := os.Stat(file)
	s.rig.Must(err)
}

func (k asker) aboutAnotherTool(s *stage) {
	agent := k.start(s, k.other)
	s.rig.Await("the mark", func(st deck.Status) bool { return len(st.Sessions) == 1 && st.Sessions[0].MayBeWaiting })
	if out := s.rig.Run("status"); !strings.Contains(out, "MAY BE WAITING") || !strings.Contains(out, "agentdeck run "+s.cli.Provider) {
		s.fail("status printed %s", out)
	}
	k.approve(s, agent)
}
