//go:build unix

package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/app/doctor"
	"agentdeck/core/deck"
	"agentdeck/providers/providertest"
)

// told checks what a command prints when an agent runs it.
func (u *user) told(agent *providertest.Puppet, command, want string) {
	u.T.Helper()
	agent.Run(command+" >~/told 2>&1; true", "")
	if got := u.read("told"); !strings.Contains(got, want) {
		u.T.Errorf("%s printed %q, want %q", command, got, want)
	}
}

// regrant saves a [grants] table, and returns once the coordinator has read it.
func (u *user) regrant(table string) {
	u.Configure("[grants]\n" + table)
	u.Run("config", "check")
}

func TestAnAgentHoldsWhatThePersonHasGranted(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	agent := u.Puppet(providertest.Options{}, "claude")
	u.Sees("claude-1:unknown")
	const rename, explain = "agentdeck rename claude-1 mine", "agentdeck explain claude-1"
	u.told(agent, "agentdeck status", "claude-1")
	u.told(agent, rename, `claude-1 may not rename a session without the grant "write"; the person can add it to claude under [grants]`)
	u.told(agent, "agentdeck quit", `without the grant "admin"`)

	u.regrant("claude = ['write']\ncodex = ['admin']")
	u.told(agent, rename, `without the grant "write"`)
	u.told(agent, "agentdeck config apply --yes", "only the person may apply the config")
	u.prints("+ grants.claude.write = true", "config", "apply", "--yes")
	u.told(agent, rename, "claude-1: Renamed")
	u.told(agent, explain, `without the grant "read"`)
	// Under a CLI's shared daemon nobody can tell whose command it is.
	u.Write("codex", []byte(rename))
	u.told(agent, "sh ~/codex app-server", `an unidentified agent may not rename a session without the grant "write"`)

	u.regrant("claude = ['read']")
	u.told(agent, rename, `without the grant "write"`)
	u.told(agent, explain, `without the grant "read"`)

	u.regrant("default = ['admin', 'respond']")
	u.Run("config", "apply", "--yes")
	u.told(agent, "sh ~/codex app-server", "claude-1: Renamed")
	u.told(agent, "agentdeck press 4", "only the person may press")
	u.told(agent, "agentdeck config apply --yes", "only the person may apply the config")
}

func TestAnAgentCannotPassOnMoreThanItHas(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	// This one runs each line that it is typed, behind a wrapper that cleans its environment.
	u.install("claude", strings.Replace(fakeCLI, "read -r _", `while read -r line; do eval "$line" >~/said 2>&1; mv ~/said ~/answer; done`, 1))
	u.Configure(`[profiles.trusted]
provider = "claude"
command = ["env", "-u", "AGENTDECK_GRANTS", "claude"]
[grants]
codex = ["fan", "read"]
trusted = ["admin"]`)
	daemon := u.Daemon()
	starter := u.Puppet(providertest.Options{}, "codex")
	u.Sees("codex-1:unknown")
	u.told(starter, "AGENTDECK_GRANTS=none agentdeck mute codex-1", "whoever started it lacked that") // so the config cannot help
	u.told(starter, "agentdeck new trusted --dir ~", "Started")
	u.Sees("codex-1:unknown claude-1:idle")
	u.Run("new", "trusted", "--dir", ".")
	u.Sees("codex-1:unknown claude-1:idle claude-2:idle")

	daemon.Kill()
	u.Daemon()
	status := u.Await("all three", func(s deck.Status) bool { return len(s.Sessions) == 3 })
	for _, c := range []struct{ id, command, want string }{
		{"claude-1", "agentdeck explain codex-1", "unknown"},
		{"claude-1", "AGENTDECK_GRANTS=write agentdeck mute codex-1", `without the grant "write"; whoever started it lacked that`},
		{"claude-2", "agentdeck mute codex-1", "Muted"},
	} {
		u.Tmux("send-keys", "-t", status.Find(c.id).Pane, c.command, "Enter")
		u.Wait("an answer", func() bool { return u.read("answer") != "" })
		if got := u.read("answer"); !strings.Contains(got, c.want) {
			t.Errorf("%s ran %s and got %q, want %q", c.id, c.command, got, c.want)
		}
		u.Must(os.Remove(filepath.Join(u.Home, "answer")))
	}
}

func TestGrantsHoldAcrossAHostLink(t *testing.T) {
	u, far := newUser(t), anotherUser(t)
	u.reach(far)
	u.Configure(hostTable("build") + "[grants]\nclaude = ['fan']")
	far.install("claude", strings.Replace(fakeCLI, "$PROXY", "$AGENTDECK_GRANTS", 1))
	far.Login("PATH=" + far.Home + "/bin:/usr/bin:/bin")
	far.Daemon()
	u.Daemon()
	agent := u.Puppet(providertest.Options{}, "claude")
	u.Sees("claude-1:unknown")
	u.seesHost("build", "online")

	u.told(agent, "agentdeck new claude --host build --dir "+far.Dir, "Started")
	u.Wait("the limit to arrive", func() bool { return strings.Contains(far.read("started"), "\x00fan\x00") })
	u.Sees("claude-1:unknown claude-1@build:idle")
	u.told(agent, "agentdeck mute claude-1@build", `without the grant "write"`)
	// A link of its own makes it no other machine's person. Its input stays open until it has the answer.
	const request = `{"op":"act","params":{"intent":{"op":"mute","target":"claude-1"},"until":"2999-01-01T00:00:00Z"}}`
	u.told(agent, `: >~/told; (echo '`+request+`'; for _ in $(seq 1200); do grep -q '"ok"' ~/told && break; sleep 0.05; done) | agentdeck link`, "claude-1 may not mute")
}

func TestAShellThatReportsIsStillThePersons(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	pane := u.pane("exec sh -i")
	u.Tmux("send-keys", "-t", pane, "agentdeck report done", "Enter")
	u.Sees("agent-1:done")
	u.Tmux("send-keys", "-t", pane, "agentdeck config apply --yes >~/said 2>&1 && agentdeck mute agent-1 >~/said 2>&1; mv ~/said ~/answer", "Enter")
	u.Wait("an answer", func() bool { return u.read("answer") != "" })
	if got := u.read("answer"); !strings.Contains(got, "Muted") {
		t.Errorf("the shell was told %q", got)
	}
}

func TestDoctorKnowsOfGrantsAndGit(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	u.Must(u.diagnosis("git", doctor.Note, "not installed"))
	u.regrant("claude = ['write']")
	u.Must(u.diagnosis("grants", doctor.Warning, "write"))
	u.Run("config", "apply", "--yes")
	u.Must(u.diagnosis("grants", doctor.OK, "write"))
}
