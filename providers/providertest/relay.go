package providertest

import (
	"os"
	"path/filepath"
)

// Relayed lists the CLIs under agentdeck run, in a terminal that is no tmux pane to AgentDeck.
// Each is named for its twin in [CLIs], with [RelayedSuffix].
func Relayed() []*CLI {
	clis := []*CLI{Claude(), Codex(), codexEmbedded(), Copilot(), OpenCode(), OpenCode2(), Pi(), Gemini(), Qwen(), OhMyPi()}
	clis = append(clis, Grok(), Kimi(), Cline(), Crush())
	for _, cli := range clis {
		cli.Name += RelayedSuffix
		cli.Relayed = true
	}
	return clis
}

// RelayedSuffix ends the name of a CLI under agentdeck run.
const RelayedSuffix = "-run"

// HideTmux moves the rig's tmux to where AgentDeck does not look, so that it serves as a plain terminal.
// It must be called before the first pane opens.
func (r *Rig) HideTmux() {
	hidden := r.path("terminals", "default")
	if r.Socket == hidden {
		return
	}
	r.Socket = hidden
	r.Must(os.MkdirAll(filepath.Dir(hidden), 0o700))
	r.T.Cleanup(r.guardServers())
}

// UnderRelay returns the [Options.Inside] that runs a program under agentdeck run, with no trace of tmux.
func (r *Rig) UnderRelay() string {
	hook := filepath.Join(filepath.Dir(r.Program), "agentdeck-hook")
	if _, err := os.Stat(hook); err != nil { // the program is a test's own binary
		hook = r.Program
	}
	return WithoutTmux + quote(hook) + " run sh %s"
}

// WithoutTmux starts an [Options.Inside] whose program must find no trace of tmux.
const WithoutTmux = "env -u TMUX -u TMUX_PANE -u TERM_PROGRAM -u TERM_PROGRAM_VERSION TERM=xterm-256color "

// AwaitRelayEnd waits until the shell has its terminal back from a relay, which takes all keys for as long as it runs.
func (a *Agent) AwaitRelayEnd() {
	a.rig.T.Helper()
	a.rig.Wait("the relay to end", func() bool {
		return !a.CLI.Relayed || a.rig.Tmux("display", "-p", "-t", a.pane(), "#{pane_current_command}") == "sh"
	})
}
