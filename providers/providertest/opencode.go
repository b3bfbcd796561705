package providertest

import (
	"path/filepath"
	"strings"
	"time"

	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/provider"
	"agentdeck/providers/providertest/mockmodel"
)

// OpenCode drives OpenCode with no set-up.
func OpenCode() *CLI {
	bash := func(command string) mockmodel.Call {
		return call("bash", `{"command":%s,"description":"Mock command"}`, command)
	}
	return &CLI{
		Name:      "opencode",
		Provider:  "opencode",
		Package:   "opencode-ai@1.19.5",
		Configure: configureOpenCode,
		Ready:     `mock-model mock[\s\S]*ctrl\+p`,
		Dialog:    `Allow once`,
		Activity:  "bash",

		ForgetsCutTool: true,
		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"filePath":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"filePath":%s,"oldString":%s,"newString":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("question", `{"questions":[{"header":"Colour","question":%s,
					"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("task", `{"description":"Mock job","subagent_type":"general","prompt":%s}`, prompt)}
			},
		},
		Approve:   press(`Allow once`, "Enter"),
		Deny:      press(`Allow once`, "Escape"),
		Answer:    press(`esc dismiss`, "Enter"),
		Interrupt: interruptOpenCode,
		Clear:     press(`ctrl\+p`, "C-x", "n"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},

		NamesConversations: true,

		Evidence: Evidence{Unread: []string{"event", "permission"}, Files: []string{
			".local/share/opencode/log/opencode.log",
			".local/share/opencode/opencode.db",
			".local/share/opencode/agentdeck/*.json",
		}},
	}
}

// openCodeForgets is how long after each Escape OpenCode sets its count of them to zero, and a second more.
const openCodeForgets = 6 * time.Second

// interruptOpenCode presses Escape twice, once no timer from an earlier interrupt can go off between the two.
// Version 2 now and then loses them during a command. It then presses again, as a person would.
func interruptOpenCode(a *Agent) {
	a.WaitFor(`esc interrupt`)
	marks := func() int { return strings.Count(a.Screen(), "interrupted") }
	before := marks()
	var pressed bool
	a.Await("OpenCode to take an interrupt", func() bool {
		if pressed && (marks() > before || !a.shows(`interrupt\b`)) {
			return true
		}
		if time.Since(a.interrupted) > openCodeForgets {
			press(`esc interrupt`, "Escape")(a)
			press(`again to interrupt`, "Escape")(a)
			a.NoteInterrupt()
			pressed = true
		}
		return false
	})
}

// NoteInterrupt records that the keys that interrupt were just pressed, by the person or by AgentDeck.
func (a *Agent) NoteInterrupt() { a.interrupted = time.Now() }

// openCodePlugin drives OpenCode with AgentDeck's plugin.
func openCodePlugin() *CLI {
	return integrated(OpenCode(), "opencode-plugin", opencode.New())
}

// integrated returns a variant of a CLI that has the script which its provider would install.
func integrated(cli *CLI, name string, p provider.Provider) *CLI {
	configure := cli.Configure
	cli.Name = name
	cli.Integrated = true
	cli.Configure = func(r *Rig, o Options) (env, args []string) {
		site := provider.Site{Home: p.Rules().Home.Resolve(nil, "", r.Home), UserHome: r.Home, Getenv: r.getenv}
		script := p.(provider.Integrator).Integration(site)
		name, err := filepath.Rel(r.Home, script.Path)
		r.Must(err)
		if !r.exists(name) { // one that AgentDeck has installed knows its program
			r.Write(name, script.Content)
		}
		return configure(r, o)
	}
	return cli
}

func configureOpenCode(r *Rig, o Options) (env, args []string) {
	r.Write(".config/opencode/opencode.json", openCodeSettings(r, "ask"))
	if o.Resume {
		args = []string{"--continue"}
	}
	return []string{
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"npm_config_offline=true", // it installs its plugin SDK as it starts
	}, args
}

// openCodeSettings returns the settings of OpenCode 1, with the permission that commands have.
func openCodeSettings(r *Rig, commands string) []byte {
	return mockmodel.JSON(`{"model":"mock/mock-model","enabled_providers":["mock"],
		"autoupdate":false,"share":"disabled","permission":{"bash":{"*":%s,"cat *":"allow"},"external_directory":"allow"},
		"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":%s,"apiKey":"dummy"},
		"models":{"mock-model":{"limit":{"context":1000000,"output":4000},"cost":{"input":1,"output":10,"cache_read":0.05}}}}}}`, commands, r.Model.URL+"/v1")
}

func (r *Rig) getenv(name string) string {
	for _, entry := range r.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
