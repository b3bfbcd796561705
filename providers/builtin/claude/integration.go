package claude

import (
	"os"
	"path/filepath"
	"slices"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/claude/claudehook"
	"agentdeck/providers/provider"
)

// Integration implements [provider.Integrator]. Hooks would add nothing to the status file, so the only one is for inbox.hold.
func (cli) Integration(s provider.Site) provider.Integration {
	in := provider.Integration{
		Adds:       message.Phrase("live cost, context size and rate limits"),
		Then:       message.Phrase("With any status line, Claude Code drops the key hints below its prompt."),
		Path:       filepath.Join(s.Home, "settings.json"),
		StatusLine: true,
		PowerShell: !hasGitBash(s.Getenv),
	}
	if s.HoldProgram != "" {
		in.Adds = message.Phrase("approvals in the inbox, live cost, context size and rate limits")
		in.HoldEvent = claudehook.ApprovalEvent
		in.Holds = true
	}
	return in
}

// hasGitBash looks where Claude Code does on Windows, which runs its status line in PowerShell if it finds none.
func hasGitBash(getenv func(string) string) bool {
	places := []string{getenv("CLAUDE_CODE_GIT_BASH_PATH")}
	for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		places = append(places, filepath.Join(getenv(variable), "Git", "bin", "bash.exe"))
	}
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if isFile(filepath.Join(dir, "git.exe")) {
			places = append(places, filepath.Join(dir, "..", "bin", "bash.exe"))
		}
	}
	return slices.ContainsFunc(places, isFile)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && filepath.IsAbs(path) && !info.IsDir()
}
