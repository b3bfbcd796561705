package providertest

import (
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
		Configure: configureOpenCode,
		Ready:     `mock-model mock[\s\S]*ctrl\+p`,
		Dialog:    `Allow once`,
		Activity:  "shell",
		Tools: mockmodel.Tools{
			Run:     shell,
			Guarded: shell,
		},
		Approve: press(`Allow once`, "Enter"),
	}
}
