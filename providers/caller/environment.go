package caller

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"agentdeck/core/subpath"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
)

// terminalDigest stands for the variables by which terminals tell their tabs and panes apart. It is empty if a process has none.
func terminalDigest(pid int) string {
	return digest(pid,
		"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "SSH_TTY", "TERM_SESSION_ID", "KITTY_PID",
		"KITTY_WINDOW_ID", "WEZTERM_PANE", "ALACRITTY_WINDOW_ID", "GNOME_TERMINAL_SCREEN", "KONSOLE_DBUS_SERVICE", "KONSOLE_DBUS_SESSION",
		"WINDOWID", "TILIX_ID", "TERMINATOR_UUID", "WT_SESSION",
	)
}

// digest stands for the named variables of a process, all together. It is empty if that has none of them.
func digest(pid int, names ...string) string {
	env := proc.Env(pid, names...)
	if len(env) == 0 {
		return ""
	}
	sum := sha256.Sum256(fmt.Append(nil, env)) // a map is printed in the order of its keys
	return fmt.Sprintf("%x", sum[:8])
}

// hasTerminalType reports whether a process has the variable that every terminal sets, and a desktop does not.
func hasTerminalType(pid int) bool { return proc.Env(pid, "TERM")["TERM"] != "" }

// changeable are the variables that a shell, or a CLI, commonly changes for the commands that it runs.
var changeable = []string{
	"_", "SHLVL", "PWD", "OLDPWD", "PS1", "PS2", "PATH", "COLUMNS", "LINES",
	"PAGER", "GIT_PAGER", "EDITOR", "GIT_EDITOR", "VISUAL", "NO_COLOR", "FORCE_COLOR",
}

// environment is what an agent passes on in a terminal that has no variable of its own. The zero value matches nothing.
type environment struct {
	// Names are those of the agent's variables, and Digest stands for all their values.
	Names  []string `json:"names"`
	Digest string   `json:"digest"`
	// Dir decides for what the person commonly leaves running from another tab, which has the same variables.
	Dir string `json:"dir"`
}

func environmentOf(pid int) environment {
	if !hasTerminalType(pid) {
		return environment{}
	}
	names := slices.DeleteFunc(proc.EnvNames(pid), func(name string) bool { return slices.Contains(changeable, name) })
	return environment{Names: names, Digest: digest(pid, names...), Dir: proc.Dir(pid)}
}

// passedTo reports whether a detached process got its variables from the agent. What the person has
// detached from a tab with the same variables looks no different, and is taken for the agent's too.
func (e environment) passedTo(a lineage.Ancestor) bool {
	if e.Digest == "" || digest(a.PID, e.Names...) != e.Digest {
		return false
	}
	if !outlivesTab(a) {
		return true
	}
	env := proc.Env(a.PID, "PWD", "OLDPWD")
	return slices.ContainsFunc([]string{proc.Dir(a.PID), env["PWD"], env["OLDPWD"]}, e.holds)
}

// outlivesTab reports whether a detached process is a tmux server, or a job of a tab that has closed.
// Such a job has a process group to itself, which no script gives its commands, unless through timeout.
func outlivesTab(a lineage.Ancestor) bool {
	program := cmdline.Program(a.Args)
	return program == "tmux" || a.Group != a.Session && program != "timeout"
}

func (e environment) holds(dir string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	return err == nil && subpath.Within(resolved, e.Dir)
}
