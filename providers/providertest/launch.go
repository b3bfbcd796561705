package providertest

import (
	"os"
	"path/filepath"
	"strings"
)

// Login has the login shell export the given variables, and keep the rig's PATH, which /etc/profile would replace.
func (r *Rig) Login(env ...string) {
	for _, entry := range r.Env {
		if strings.HasPrefix(entry, "PATH=") {
			env = append([]string{entry}, env...)
		}
	}
	r.Write(".profile", []byte("export "+quote(env...)+"\n"))
}

// Careless sets a real CLI up for the login shell, as its user would who never wants to be asked.
func (r *Rig) Careless(cli *CLI) {
	r.installed(cli)
	env, _ := cli.Configure(r, Options{Dir: r.Dir})
	edit := func(name, old, with string) {
		text, err := os.ReadFile(filepath.Join(r.Home, name))
		r.Must(err)
		if !strings.Contains(string(text), old) {
			r.T.Fatalf("%s no longer has %q", name, old)
		}
		r.Write(name, []byte(strings.Replace(string(text), old, with, 1)))
	}
	if cli.careless != nil {
		env = append(env, cli.careless(r)...)
	}
	switch cli.Provider {
	case "claude":
		r.Write(".claude/settings.json", []byte(`{"permissions":{"defaultMode":"auto"}}`))
	case "codex":
		edit(".codex/config.toml", "model =", "approval_policy = \"never\"\nsandbox_mode = \"danger-full-access\"\nmodel =")
	case "copilot":
		env = append(env, "COPILOT_ALLOW_ALL=true")
		r.Write(".copilot/settings.json", []byte(`{"defaultPermissionMode":"allow-all"}`))
	case "gemini":
		edit(".gemini/settings.json", `"general":{`, `"general":{"defaultApprovalMode":"auto_edit",`)
	case "opencode":
		edit(".config/opencode/opencode.json", `"ask"`, `"allow"`)
		r.Write(".config/opencode/cli.json", []byte(`{"session":{"permissions":"autoaccept"}}`))
	case "pi":
		r.Write(".pi/agent/extensions/dialogs.ts", []byte("export default function (): void {}\n"))
	}
	r.Login(env...)
}

// Careful takes back [Rig.Careless], for a CLI with [CLI.RefusesSafe]. It calls unsafe before each step.
func (r *Rig) Careful(cli *CLI, unsafe func()) {
	for _, step := range cli.careful {
		unsafe()
		step(r)
	}
}

// Adopt returns an agent that something else started in a pane of the rig's server, once it takes a prompt.
func (r *Rig) Adopt(cli *CLI, pid int, pane string) *Agent {
	r.T.Helper()
	a := &Agent{Terminal: Terminal{PID: pid, Dir: r.Dir, Pane: pane, rig: r}, CLI: cli}
	a.WaitFor(cli.Ready)
	return a
}
