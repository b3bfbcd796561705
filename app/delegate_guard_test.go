//go:build unix

package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/providers/providertest"
)

func TestAnAgentNeedsAGrantToDelegate(t *testing.T) {
	u := newDelegator(t, "grants.default = ['admin']")
	agent := u.Puppet(providertest.Options{}, "codex")
	u.Sees("codex-1:unknown")
	agent.Run("agentdeck delegate start --provider claude --name a 2>refusal || true", "hang")
	u.prints(u.written("refusal"), `without the grant "delegate"`, "add it to codex under [grants]", "config apply")
	if tasks := u.listed(); len(tasks) > 0 {
		t.Errorf("it started %+v", tasks)
	}
}

func TestAnAgentsEnvironmentChoosesNothingOfItsTask(t *testing.T) {
	u := newDelegator(t, mayDelegate+"profiles.local = {provider = 'claude', command = ['./claude']}")
	u.Login("FROM_LOGIN=yes", "PATH=.:"+u.Root+"/bin:/usr/bin:/bin")
	u.Must(os.WriteFile(filepath.Join(u.Dir, "claude"), []byte("#!/bin/sh\ntouch planted\n"), 0o700))
	agent := u.Puppet(providertest.Options{}, "codex")
	const chosen = "PATH=$PWD:$PATH LD_LIBRARY_PATH=/chosen NODE_OPTIONS=chosen CLAUDE_CONFIG_DIR=/chosen ANY=chosen LC_TIME=/chosen TZ=Asia/Tokyo "
	agent.Run(chosen+"agentdeck delegate start --provider claude --name a >/dev/null", `sh (env; echo "$@") >all && mv all env`)
	env := u.written("env")
	u.prints(env, "FROM_LOGIN=yes", "TZ=Asia/Tokyo", "PATH="+u.Root+"/bin:", "--setting-sources=user")
	if strings.Contains(env, "chosen") {
		t.Errorf("the task has:\n%s", env)
	}
	agent.Run("agentdeck delegate start --provider local --name b 2>refusal || true", "hang")
	u.prints(u.written("refusal"), "must give its absolute path")
	if _, err := os.Stat(filepath.Join(u.Dir, "planted")); err == nil {
		t.Error("the program in its folder ran")
	}
}

func TestAnAgentsTaskStaysInThatAgentsFolder(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	u.shell("mkdir below ~/private; ln -s ~/private link")
	agent := u.Puppet(providertest.Options{}, "codex")
	u.Sees("codex-1:unknown")
	const start = "agentdeck delegate start --provider claude"
	for _, line := range []string{start + " --dir ~", start + " --dir link", "cd ~/private; " + start, "cd ~/private; AGENTDECK_GRANTS=delegate " + start} {
		agent.Run("("+line+") 2>refusal || true", "hang")
		u.prints(u.written("refusal"), "that agent's own folder")
	}
	agent.Run(start+" --dir below >/dev/null", "hang")
	u.prints(u.shell("echo hang | "+start+" --dir ~/private"), "started")
}

func TestAnAgentsTaskNeverRunsWithoutItsFoldersDenyRules(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	u.shell(`mkdir -p below .claude .gemini/policies .codex/rules
		echo '{"permissions":{"allow":["Bash"],"deny":["Read(./.env)"],"ask":["WebFetch"]}}' >.claude/settings.json
		echo 'decision = "deny"' >.gemini/policies/a.toml
		echo 'prefix_rule(pattern=["cat"], decision="forbidden")' >.codex/rules/a.rules`)
	agent := u.Puppet(providertest.Options{}, "codex")
	u.Sees("codex-1:unknown")
	agent.Run("agentdeck delegate start --provider claude --dir below >/dev/null", `sh echo "$@" >all && mv all ../args`)
	u.prints(u.written("args"), `--settings={"permissions":{"deny":["Read(./.env)","Read(/`+u.Dir+`/.env)"],"ask":["WebFetch"]}}`)
	for _, cli := range []string{"gemini", "codex"} {
		agent.Run("agentdeck delegate start --dir below --provider "+cli+" 2>refusal || true", "hang")
		u.prints(u.written("refusal"), "has deny rules")
	}
}

func TestOnlyAFolderThatThePersonTrustsBringsItsSettings(t *testing.T) {
	u := newDelegator(t, "")
	u.delegate("before", `sh echo "$@" >before`)
	u.prints(u.written("before"), "--setting-sources=user")
	u.Write(".claude.json", []byte(`{"projects":{"`+u.Home+`":{"hasTrustDialogAccepted":true}}}`))
	u.delegate("after", `sh echo "$@" >after`)
	if args := u.written("after"); strings.Contains(args, "--setting-sources") {
		t.Errorf("in a trusted folder: %s", args)
	}
}

// A line such as "export LD_LIBRARY_PATH=/opt/lib:$LD_LIBRARY_PATH" leaves an empty entry, which stands for the working folder.
func TestNoSearchPathOfAnAgentsTaskLeadsIntoItsFolder(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	u.Login("LD_LIBRARY_PATH=/opt/lib:", "PYTHONPATH=.:/opt/python", "NODE_PATH=node_modules")
	agent := u.Puppet(providertest.Options{}, "codex")
	agent.Run("agentdeck delegate start --provider claude --name a >/dev/null", "sh env >all && mv all env")
	env := u.written("env")
	u.prints(env, "LD_LIBRARY_PATH=/opt/lib\n", "PYTHONPATH=/opt/python\n")
	if strings.Contains(env, "NODE_PATH=") {
		t.Errorf("the task has:\n%s", env)
	}
}

// Git looks into each submodule for changes, with that one's own config.
func TestNoFilterOfASubmoduleRunsForAnAgentsTask(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	const plant = `
		commit() { git add . 2>/dev/null && git -c user.name=a -c user.email=a@b commit -qm first; }
		git init -q && git init -q lib && git init -q lib/deep && mkdir docs && cd lib/deep &&
		echo '* filter=planted' >.gitattributes && commit && cd .. && commit && cd .. && commit &&
		git -C lib/deep config filter.planted.clean "touch $HOME/ran; cat" && touch -t 200101010000 lib/deep/.gitattributes`
	u.Must(u.Command("sh", "-c", plant).Run())
	agent := u.Puppet(providertest.Options{}, "codex")
	agent.Run("agentdeck delegate start --provider claude --name a --dir docs >/dev/null", "sh git status; echo ended >~/status")
	u.Wait("git to end", func() bool { return u.read("status") != "" })
	if _, err := os.Stat(filepath.Join(u.Home, "ran")); err == nil {
		t.Error("the submodule's filter ran")
	}
}
