package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// fanCLI waits at a trust screen if ~/trust exists. It then takes one prompt, which it leaves in its folder.
const fanCLI = `#!/bin/sh
n=${PWD##*/} rule=────────────────────────────────────────
echo "$GIT_DIR$GIT_INDEX_FILE$AGENTDECK_GRANTS" >~/env$n
trap 'echo last words >late; exit' TERM
if [ -e ~/trust$n ]; then printf '❯ 1. Yes, I trust this folder\nenter to confirm · esc to cancel'; read -r _; fi
box() { printf '\033[H\033[J%s\n❯ \n%s\n  ? for shortcuts\033[2;3H' $rule $rule; }
box
agentdeck report idle
read -r prompt
printf '%s\n' "$prompt" "by $n" >answer
until agentdeck report done; agentdeck status | grep -q "DONE.*/$n\$"; do sleep 0.1; done
box
read -r _
`

const fanPrompt = "fix the 登录 $(touch no) test"

// newFanner is a user in a subfolder of a repository with uncommitted work.
func newFanner(t *testing.T) *user {
	u := newLauncher(t)
	u.install("claude", fanCLI)
	u.Dir = filepath.Join(u.Home, "商店 shop", "web")
	u.Must(os.MkdirAll(u.Dir, 0o700))
	u.Env = append(u.Env, "GIT_CONFIG_NOSYSTEM=1")
	u.shell(`cd ..; git init -q -b main; echo one >web/a; echo '*.log' >.gitignore; git add .; git commit -qm first
		echo staged >web/a; git add .; echo more >>web/a; touch -t 200001010000 .gitignore`)
	return u
}

// shell runs a script in the user's folder, with a git that has an identity.
func (u *user) shell(script string) string {
	u.T.Helper()
	out, err := u.Command("sh", "-ec", `unset GIT_DIR GIT_INDEX_FILE; git() { command git -c user.name=A -c user.email=a@b -c maintenance.auto=false "$@"; }`+"\n"+script).CombinedOutput()
	if err != nil {
		u.T.Fatalf("%s: %v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (u *user) fanOut(args ...string) (f protocol.Fan) {
	u.T.Helper()
	u.Must(json.Unmarshal([]byte(u.Run(append([]string{"fan", "--json"}, args...)...)), &f))
	return f
}

func (u *user) wants(out string, parts ...string) {
	u.T.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), part) {
			u.T.Errorf("want %q in:\n%s", part, out)
		}
	}
}

// noFan checks that nothing of a fan is left.
func (u *user) noFan() {
	u.T.Helper()
	u.Sees("")
	u.Wait("the windows to close", func() bool { return u.Tmux("list-sessions") == "" })
	if left := u.shell(`git branch --list 'fan*'; git worktree list | sed 1d; ls -A ~/.local/state/agentdeck/fans`); left != "" {
		u.T.Errorf("left behind:\n%s", left)
	}
}

func TestAFanRunsToKeepAndLeavesTheCheckoutAlone(t *testing.T) {
	u := newFanner(t)
	checkout := u.Dir
	u.Env = append(u.Env, "GIT_DIR="+checkout+"/../.git", "GIT_INDEX_FILE="+checkout+"/../.git/index")
	u.Write("trust2", nil)
	mine := "cd '" + checkout + "/..'; ls -A . web; cksum web/a .git/index .git/HEAD .git/config .git/refs/heads/main"
	before := u.shell(mine)
	daemon := u.Daemon()
	u.wants(u.Run("fan", "2", "--agent", "claude", fanPrompt), "fan-1/2", "uncommitted work, which is not in the attempts")
	trusting := u.Sees("claude-1:done claude-2:needs_approval").Sessions[1]
	u.wants(u.Run("fan", "compare"), "1 claude-1 DONE F1 +2 -0 - - - - -", "2: the prompt waits until you answer")
	u.Wait("the first prompt to be confirmed", func() bool { return u.fanOut("compare").Attempts[0].Prompt == protocol.PromptGiven })
	u.Run("quit")
	u.Must(daemon.Wait())
	u.Daemon()
	u.Tmux("send-keys", "-t", trusting.Pane, "Enter")
	u.Await("the second to finish", func(s deck.Status) bool { return len(s.Sessions) == 2 && s.Sessions[1].State == session.Done })
	u.Wait("the prompt to be forgotten", func() bool {
		return u.shell("cat ~/.local/state/agentdeck/fans/*/*/fan.json | grep 登录 || true") == ""
	})

	f := u.fanOut("compare")
	u.Dir = f.Attempts[0].Dir + "/web"
	u.shell(`echo secret >key.log; printf '\033]0;x\a\n' >escape; git init -q ../nested; echo work >../nested/a`)
	indexes := "cksum '" + f.Repo + "'/worktrees/*/index"
	staged := u.shell(indexes)
	u.Refused("failed in 1 of 2: attempt 1", "fan", "verify", "--", "sh", "-c", `test -z "$GIT_DIR" && grep 'by 2' answer`)
	u.wants(u.Run("fan", "diff", "1", "2"), "-by 1 +by 2", "-�]0;x�")
	u.shell("echo two >a")
	u.wants(u.Run("fan", "compare"), "F3 +4 -1 - - - FAILED (exit status 1), changed since", "F1 +2 -0 - - - passed -")
	u.Refused("work in the nested repository "+f.Attempts[0].Dir+"/nested", "fan", "keep", "2", "--yes")
	u.shell("rm -r ../nested; git worktree lock ..")
	u.Refused("attempt 1 is locked", "fan", "keep", "2", "--yes")
	u.shell("git worktree unlock ..")
	plan, asked, err := u.Try("fan", "keep", "2")
	if err == nil || u.shell(indexes) != staged {
		t.Fatalf("with no yes: %v, and the indexes are %s", err, u.shell(indexes))
	}
	u.wants(plan+asked, "close claude-1", "ignored files that go with it: web/key.log", "[y/N]")
	kept := u.Run("fan", "keep", "2", "--yes")
	u.wants(kept, "git merge fan-1/2", "git worktree add", "The folder that you are in is gone")
	u.Dir = checkout
	u.Sees("claude-2:done")
	u.wants(u.Run("fan", "compare"), "1 claude DROPPED F4 +5 -1")
	u.Refused("no worktree any more", "fan", "keep", "1", "--yes")
	u.wants(staged, u.shell(indexes))
	if got := u.shell("git show fan-1/1:answer fan-1/1:late; cat ~/env1"); got != fanPrompt+"\nby 1\nlast words" || u.shell(mine) != before {
		t.Errorf("the dropped branch has %q, and the checkout went from\n%s\nto\n%s", got, before, u.shell(mine))
	}
	u.shell("! grep -r 登录 ~/.local/state/agentdeck/agentdeck.* ~/.local/state/agentdeck/queue")

	advice := slices.DeleteFunc(strings.Split(kept, "\n"), func(line string) bool { return !strings.HasPrefix(line, "  git ") })
	u.wants(u.shell(strings.Join(advice, "\n")+"\ncat ../answer '"+f.Attempts[0].Dir+"/late'"), "by 2 last words")
}

func TestAFanThatCannotBeMadeSaysWhyAndLeavesNothing(t *testing.T) {
	u := newFanner(t)
	u.install("quitter", "#!/bin/sh\nexit 3\n")
	u.Configure("[profiles]\nquits = {provider = 'claude', command = ['quitter']}\ngone = {provider = 'claude', command = ['no-such-cli']}")
	u.Refused("not running", "fan", "1", "--agent", "claude", "go")
	u.Tmux("list-sessions")
	u.Daemon()
	for want, line := range map[string]string{
		"usage: agentdeck fan N":          "2 --agent claude two words",
		"from 1 to 16":                    "0 --agent claude go",
		"with --agent":                    "2 go",
		"did you mean compare":            "compar",
		"has no fan":                      "compare",
		`unknown provider "cluade"`:       "2 --agent claude,cluade go",
		"no-such-cli is not installed":    "2 --agent claude,gone go",
		"a command of its own":            "1 --agent claude /exit",
		"allow_auto":                      "1 --agent claude --mode auto --yes go",
		"the branch name main is taken":   "1 --agent claude --name main go",
		"cannot name a fan":               "1 --agent claude --name ../x go",
		"attempt 2: quits exited at once": "3 --agent claude,quits go",
	} {
		u.Refused(want, append([]string{"fan"}, strings.Fields(line)...)...)
	}
	u.noFan()
	u.Dir = u.Home + "/shop"
	u.Env = append(u.Env, "GIT_CEILING_DIRECTORIES="+u.Root)
	u.Refused("not in a git repository", "fan", "1", "--agent", "claude", "go")
	u.shell("git init -q")
	u.Refused("no commit yet", "fan", "1", "--agent", "claude", "go")
	u.Dir = u.Home
	u.shell("git init -q; git commit -qm dotfiles --allow-empty")
	u.Refused("would be inside the checkout", "fan", "1", "--agent", "claude", "go")
}

func TestAnAgentThatFailsAfterItsLaunchUndoesTheFanToo(t *testing.T) {
	u := newFanner(t)
	u.install("claude", "#!/bin/sh\nuntil grep -q waiting ../fan.json; do sleep 0.1; done; echo no licence; exit 3\n")
	u.Tmux("list-sessions")
	u.Daemon()
	_, said, _ := u.Try("fan", "1", "--agent", "claude", "go")
	u.wants(said, "The last lines of claude: no licence", "claude ended as it started")
	u.seesProblem("with status 3")
	u.noFan()
}

func TestAFanCutShortIsUndone(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newFanner(t)
			// The second agent stops the command, so the signal always comes midway.
			u.install("claude", strings.Replace(fanCLI, "trap ", "[ $n = 1 ] || kill -$(cat ~/pid) # ", 1))
			u.Tmux("list-sessions")
			u.Daemon()
			u.Write("make", []byte(`echo "$1 $$" >~/pid; exec agentdeck fan 4 --agent claude go`))
			out, err := u.Command("sh", u.Home+"/make", map[os.Signal]string{os.Interrupt: "INT", os.Kill: "KILL"}[signal]).CombinedOutput()
			if signal == os.Kill {
				u.Refused("has no fan", "fan", "compare")
			} else if string(out) != "agentdeck: interrupted; no fan was made\n" {
				t.Errorf("it ended with %v: %s", err, out)
			}
			u.noFan()
		})
	}
}

func TestUndoingAKilledFanDeletesNoIgnoredFile(t *testing.T) {
	u := newFanner(t)
	u.install("claude", strings.Replace(fanCLI, "trap ", "echo work >own.log; [ $n = 1 ] || kill -KILL $(cat ~/pid) # ", 1))
	u.Tmux("list-sessions")
	u.Daemon()
	u.Write("make", []byte(`echo $$ >~/pid; exec agentdeck fan 3 --agent claude go`))
	_ = u.Command("sh", u.Home+"/make").Run() // it is killed
	u.wants(u.shell("agentdeck fan list 2>&1; cat ~/.local/state/agentdeck/fans/*/fan-1/1/own.log"), "attempt 1 stays", "work")
}

func TestAnAgentNeedsOnlyTheFanGrantAndPassesOnNoMore(t *testing.T) {
	u := newFanner(t)
	u.Configure("allow_auto = true\n[grants]\ncodex = ['fan']")
	u.Daemon()
	u.Puppet(providertest.Options{}, "pi").Run("agentdeck fan 1 --agent claude go 2>~/said; true", "")
	starter := u.Puppet(providertest.Options{}, "codex")
	u.Await("the starter", func(s deck.Status) bool { return s.Find("codex-1") != nil })
	starter.Run(`exec >>~/said 2>&1; agentdeck fan 1 --agent claude --mode auto --yes go
		agentdeck fan 2 --agent claude go && agentdeck fan verify true && agentdeck fan keep 1 --yes && agentdeck close claude-1 --yes; true`, "")
	u.wants(u.shell("cat ~/said"), `without the grant "fan"`, "only the person may start AUTO", "Kept attempt 1", `without the grant "write"`)
	if limit := u.shell("cat ~/env1"); limit != "fan" {
		t.Errorf("the attempt's agent is limited to %q", limit)
	}
}
