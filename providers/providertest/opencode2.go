package providertest

import (
	"net"

	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/providertest/mockmodel"
)

// OpenCode2 drives OpenCode 2 with no set-up, so that its shared service runs the turns.
func OpenCode2() *CLI {
	shell := func(command string) mockmodel.Call {
		return call("shell", `{"command":%s,"description":"Mock command"}`, command)
	}
	return &CLI{
		Name:      "opencode-2",
		Provider:  "opencode",
		Package:   "@opencode/cli@2.2.5",
		Prefix:    "opencode-2",
		Configure: configureOpenCode2,
		Ready:     `mock-model mock[\s\S]*ctrl\+p`,
		Dialog:    `Allow once`,
		Activity:  "shell",

		Tools: mockmodel.Tools{
			Run:     shell,
			Guarded: shell,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"path":%s,"oldString":%s,"newString":%s}`, path, old, with)
			},
			Ask: OpenCode().Tools.Ask,
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("subagent", `{"description":"Mock job","agent":"general","prompt":%s}`, prompt)}
			},
		},
		Approve:   press(`Allow once`, "Enter"),
		Deny:      press(`Allow once`, "Escape"),
		Answer:    press(`esc dismiss`, "Enter"),
		Interrupt: OpenCode().Interrupt,
		Clear:     press(`╹▀`, "C-x", "n"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},

		NamesConversations: true,

		Evidence: Evidence{Unread: []string{"event", "permission", "project"}, Files: []string{
			".local/share/opencode/opencode.db",
			".local/share/opencode/agentdeck/*.json",
		}},
	}
}

// configureOpenCode2 gives the rig's service a port of its own, since the default is the same for every home.
func configureOpenCode2(r *Rig, o Options) (env, args []string) {
	const file = ".config/opencode/service.json"
	if !r.exists(file) {
		free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		r.Must(err)
		r.Write(file, mockmodel.JSON(`{"port":%s}`, free.Addr().(*net.TCPAddr).Port))
		r.Must(free.Close())
	}
	return configureOpenCode(r, o)
}

// openCode2Plugin drives OpenCode 2 with AgentDeck's plugin.
func openCode2Plugin() *CLI {
	return integrated(OpenCode2(), "opencode-2-plugin", opencode.New())
}
