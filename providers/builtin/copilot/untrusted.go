package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"agentdeck/core/message"
	"agentdeck/core/subpath"
	"agentdeck/providers/provider"
)

// plainTools load nothing from a folder that was added. A subagent that is defined there can bring a server to run.
var plainTools = []string{
	"bash", "read_bash", "write_bash", "stop_bash", "list_bash",
	"powershell", "read_powershell", "write_powershell", "stop_powershell", "list_powershell",
	"view", "create", "edit", "apply_patch", "grep", "rg", "glob", "web_fetch",
}

// systemFolders hold nothing private, and only the system writes to them. Most systems have one.
var systemFolders = []string{"/var/empty", "/usr/share/empty", "/usr/share/misc"}

// confine has an agent's task reach its folder and no other, and load nothing from it. Copilot runs the hooks
// of an added folder if it trusts the one that it starts in, and no flag takes back that trust.
func confine(job provider.Job, how *provider.Invocation) error {
	for _, tool := range job.Tools { // a tool that is made available is not excluded
		if !slices.Contains(plainTools, tool) {
			return job.Cannot("--tools " + tool)
		}
	}
	how.Dir = untrustedFolder(job)
	if how.Dir == "" {
		return message.New("task_folder_trusted", "Copilot trusts {folder}, so it would run the hooks of an agent's task; use another provider", job.Files)
	}
	how.Args = append(how.Args, "--add-dir="+job.Dir, "--disallow-temp-dir", "--excluded-tools=task", "--excluded-tools=skill")
	how.Env = append(how.Env,
		"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=false", "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=false", "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS=false")
	how.Stdin = job.TextFromOutside()
	return nil
}

// untrustedFolder returns a folder to start in that Copilot does not trust, or "".
func untrustedFolder(job provider.Job) string {
	trusted := trustedFolders(job.Env)
	for _, dir := range systemFolders {
		resolved, err := filepath.EvalSymlinks(dir)
		if err == nil && canList(dir) && !isBelow(dir, trusted) && !isBelow(resolved, trusted) {
			return dir
		}
	}
	if isBelow(job.Files, trusted) {
		return ""
	}
	return job.Files
}

func canList(dir string) bool {
	_, err := os.ReadDir(dir)
	return err == nil
}

func trustedFolders(env map[string]string) (folders []string) {
	home := cmp.Or(env["COPILOT_HOME"], filepath.Join(cmp.Or(env["HOME"], env["USERPROFILE"]), ".copilot"))
	for _, file := range []string{"config.json", "settings.json"} {
		settings := provider.ReadJSON(filepath.Join(home, file))
		for _, folder := range slices.Concat(settings.Get("trustedFolders").Array(), settings.Get("trusted_folders").Array()) {
			resolved, _ := filepath.EvalSymlinks(folder.Str) // one that is gone holds nothing
			folders = append(folders, folder.Str, resolved)
		}
	}
	return folders
}

func isBelow(dir string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return subpath.Within(dir, folder) })
}
