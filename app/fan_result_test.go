//go:build unix

package app

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// checkoutState is a script that prints all that a refused merge must leave alone.
const checkoutState = `git for-each-ref; git worktree list; git count-objects; cat ../.git/index ../.git/worktrees/*/index | cksum
	for dir in .. ~/.local/state/agentdeck/fans/*/*/*/; do GIT_OPTIONAL_LOCKS=0 git -C "$dir" status --porcelain; done`

// seesFanAlert waits for the one alert of the first fan, and for its agents to be at rest.
func (u *user) seesFanAlert() {
	u.T.Helper()
	u.Await("the alert of fan-1", func(s deck.Status) bool {
		return len(s.Alerts) == 1 && !s.Alerts[0].Ring.IsZero() && s.Find(s.Alerts[0].Session).FinishedFan == "fan-1"
	})
}

func TestAMergeIsMadeWholeOrNotAtAll(t *testing.T) {
	u, f := withFan(t, "2")
	u.seesFanAlert()
	u.wants(u.Run("fan", "list"), "fan-1 商店 shop", "main 2 of 2 finished claude,claude")
	refused := func(why string) {
		t.Helper()
		before := u.shell(checkoutState)
		u.Refused(why, "fan", "keep", "2", "--merge", "--yes")
		if after := u.shell(checkoutState); after != before {
			t.Errorf("refused for %q, it went from\n%s\nto\n%s", why, before, after)
		}
		u.Sees("claude-1:done claude-2:done")
	}
	refused("has uncommitted work in web/a")
	u.shell("echo mine >../answer; git add -A; git commit -qm mine")
	refused("it conflicts with main in answer")
	u.Setenv("KEPT", f.Attempts[1].Dir)
	u.shell(`git rm -q ../answer; git commit -qm yield; echo secret >../x.log; cd "$KEPT"; echo other >x.log; git add -f x.log`)
	refused("it would overwrite x.log")
	u.shell(`git -C "$KEPT" rm -qf x.log; git config branch.main.mergeOptions '--squash --no-ff'`)

	u.wants(u.Run("fan", "keep", "2", "--merge", "--yes", "-m", "Answer it"), "Merged attempt 2 of fan-1 into main", "fan clean")
	u.wants(u.shell(`cat ../answer ../x.log a; git log --topo-order --format=%s -2; git status --porcelain; git -C "$KEPT" status --porcelain; echo end`),
		"by 2 secret staged more Merge branch 'fan-1/2' into main Answer it end")
	u.wants(u.Run("fan", "list"), "attempt 2 merged")

	u.wants(u.Run("fan", "clean", "--yes"), "close claude-2", "attempt 1 of fan-1 stays on the branch fan-1/1")
	u.Sees("")
	// The agent wrote a file as it was closed, so its branch has work that main lacks.
	u.wants(u.shell("git show fan-1/1:answer fan-1/2:late; git worktree list | wc -l"), "by 1 last words 1")
	u.wants(u.Run("fan", "list"), "No fans")
}

func TestAMergeGoesToTheBranchThatTheFanStartedFrom(t *testing.T) {
	u, _ := withFan(t, "1")
	u.shell("git checkout -qb elsewhere")
	u.Run("fan", "keep", "1", "--merge", "--yes")
	u.wants(u.shell("git show main:answer; git branch --show-current; ls ..; cat a"), "by 1 elsewhere web staged more")
	u.Dir = u.Home
	u.Setenv("GIT_CEILING_DIRECTORIES", u.Root)
	var all []protocol.Fan
	u.Must(json.Unmarshal([]byte(u.Run("fan", "list", "--json")), &all))
	if len(all) != 1 || all[0].From != "main" || all[0].Attempts[0].MergedInto != "main" {
		t.Errorf("outside the repository, the fans are %+v", all)
	}
}

// A record from before fans could be merged names no branch either.
func TestAFanThatStartedFromNoBranchMergesIntoTheOneThatYouAreOn(t *testing.T) {
	u := newFanner(t)
	u.shell("git commit -qam mine; git checkout -q --detach")
	u.Daemon()
	u.fanOut("1", "--agent", "claude", "go")
	u.seesFanAlert()
	u.Refused("not known which branch fan-1 started from", "fan", "keep", "1", "--merge", "--yes")
	u.shell("git checkout -q main")
	u.wants(u.Run("fan", "keep", "1", "--merge", "--yes"), "Merged attempt 1 of fan-1 into main")
	u.wants(u.shell("cat ../answer"), "go by 1")
}

func TestCleanRemovesOnlyWhatIsMergedOrSaved(t *testing.T) {
	u, f := withFan(t, "5")
	u.seesFanAlert()
	u.Setenv("FAN", filepath.Dir(f.Attempts[0].Dir))
	for _, a := range f.Attempts[:3] {
		u.Run("close", a.Session, "--yes")
	}
	u.shell(`for n in 2 3 4; do git -C "$FAN/$n" add -A; git -C "$FAN/$n" commit -qm "work $n"; done
		rm "$FAN/5/answer"; git commit -qam mine; git merge -q --no-edit fan-1/3`)
	if _, _, err := u.Try("fan", "clean"); err == nil || u.shell("git worktree list | grep -c fan-1") != "5" {
		t.Errorf("with no yes: %v", err)
	}
	u.wants(u.Run("fan", "clean", "--yes"),
		"Attempt 1 of fan-1 stays: it has work that is not committed",
		"attempt 2 of fan-1 stays on the branch fan-1/2",
		"Attempt 4 of fan-1 stays: it is not merged, and claude-4 is open in it",
		"Attempt 5 of fan-1 stays: it is not merged, and claude-5 is open in it",
		"Worktrees removed: 2. Merged branches deleted: 1.")
	u.wants(u.shell(`ls "$FAN"; git branch --list --format='%(refname:short)' 'fan*'`), "1 4 5 fan.json fan-1/1 fan-1/2 fan-1/4 fan-1/5")
	u.Sees("claude-4:done claude-5:done")
}

// killingGit kills its caller just before each command that changes the repository, and on the next run just after it.
const killingGit = `#!/bin/sh
step=$(echo "$*" | sed 's/[0-9a-f]\{40\}//g')
case $step in
*" update-ref "* | *" read-tree "* | *" merge "* | *" worktree remove "*) ;;
*) exec "$REAL_GIT" "$@" ;;
esac
case $(grep -cxF -e "$step" ~/steps) in
0) ;;
1) "$REAL_GIT" "$@" ;;
*) exec "$REAL_GIT" "$@" ;;
esac
echo "$step" >>~/steps
kill -KILL $PPID
`

func TestAKillAtAnyStepOfAMergeLosesNoWork(t *testing.T) {
	u := newFanner(t)
	u.install("claude", strings.Replace(fanCLI, "trap ", "# ", 1))
	daemon := u.Daemon()
	f := u.fanOut("2", "--agent", "claude", "go")
	u.seesFanAlert()
	u.Setenv("FAN", filepath.Dir(f.Attempts[0].Dir))
	u.shell("git commit -qam mine; touch ~/steps")
	git, err := exec.LookPath("git")
	u.Must(err)
	u.Write("killing/git", []byte(killingGit))
	u.Must(os.Chmod(u.Home+"/killing/git", 0o700))

	kills := 0
	for _, command := range []string{"keep 2 --merge", "clean"} {
		for {
			ended := u.shell(`REAL_GIT='` + git + `' PATH=~/killing:$PATH agentdeck fan ` + command + ` --yes >~/said 2>&1 && echo 0 || echo $?`)
			if strings.HasSuffix(ended, "\n0") || ended == "0" {
				break
			}
			if !strings.HasSuffix(ended, "137") {
				t.Fatalf("after %d kills, fan %s ends with %s: %s", kills, command, ended, u.shell("cat ~/said"))
			}
			u.shell(`grep -q more a
				grep -qs 'by 1' "$FAN/1/answer" || git show fan-1/1:answer | grep -q 'by 1'
				grep -qs 'by 2' "$FAN/2/answer" || git show main:answer | grep -q 'by 2'`)
			if kills++; kills%4 == 0 {
				daemon.Kill()
				daemon = u.Daemon()
				u.Wait("the agents to be found again", func() bool {
					kept := u.fanOut("compare").Attempts[1]
					return kept.Ended || session.AtRest.Has(kept.State)
				})
			}
		}
	}
	if kills < 12 {
		t.Errorf("it was killed only %d times:\n%s", kills, u.shell("cat ~/steps"))
	}
	u.wants(u.shell("git status --porcelain; cat ../answer; git show fan-1/1:answer; git rev-list --count main; git fsck --no-dangling; git worktree list | wc -l; git branch --list 'fan*'; echo end"),
		"go by 2 go by 1 4 1 fan-1/1 end")
}

func TestEachAttemptGetsTheIgnoredFilesAndTheApprovedSetUp(t *testing.T) {
	u := newFanner(t)
	u.shell(`echo key >../key.log; chmod 600 ../key.log; echo deep >b.log; echo other >../other.log; echo plain >../plain
		echo late >../late.env; echo '*.env' >>../.gitignore`)
	const files = "[fan]\ncopy = ['key.log', 'web/*.log', 'plain', 'late.env']\n"
	u.Configure(files)
	u.Daemon()
	u.Configure(files + `setup = ['sh', '-c', 'test ! -e ~/fail && cat key.log >made.log && echo prepared $AGENTDECK_ATTEMPT']`)
	u.seesProblem("fan.setup")
	made := func(name string) string {
		out, warned, err := u.Try("fan", "1", "--agent", "claude", "--name", name, "go")
		u.Must(err)
		return warned + out + u.shell("cd ~/.local/state/agentdeck/fans/*/"+name+"/1; ls -l key.log | cut -c1-10; ls *.log web/*.log; ls plain late.env 2>/dev/null || echo end")
	}
	u.wants(made("waiting"), "agentdeck config apply", "commit your .gitignore: late.env", "-rw------- key.log web/b.log end")
	u.Run("config", "apply", "--yes")
	u.wants(made("approved"), "prepared 1", "key.log made.log web/b.log end")
	u.Write("fail", nil)
	_, said, _ := u.Try("fan", "1", "--agent", "claude", "go")
	u.wants(said+u.shell("git branch --list 'fan*'; echo end"), "fan.setup failed in attempt 1: exit status 1; no fan was made end")
}

func TestAFanNeedsNoTmux(t *testing.T) {
	u := newFanner(t)
	u.shell(`git commit -qam mine; mkdir ~/only; ln -s "$(command -v agentdeck)" ~/bin/claude ~/only
		for tool in git sh stty grep sleep cat; do ln -s "$(unset -f git; command -v $tool)" ~/only; done`)
	u.install("quitter", "#!/bin/sh\necho unknown flag >&2; exit 2\n")
	u.Configure("profiles.quits = {provider = 'claude', command = ['" + u.Home + "/bin/quitter']}")
	u.useDesktopTerminal()
	u.Setenv("PATH", u.Home+"/only")
	u.Login("PATH=" + u.Home + "/only")
	u.Daemon()
	u.Await("word that tmux is missing", func(s deck.Status) bool { return s.NoTmux })
	_, said, _ := u.Try("fan", "2", "--agent", "claude,quits", "go")
	u.wants(said, "The last lines of quits: unknown flag", "no fan was made")
	u.Sees("")

	u.Run("fan", "2", "--agent", "claude", "go")
	u.seesFanAlert()
	u.Run("fan", "keep", "2", "--merge", "--yes")
	u.wants(u.shell("cat ../answer"), "go by 2")
}

func TestTheLastLinesOfAnAgentThatExitsGoOnlyToWhoeverAsked(t *testing.T) {
	u := newLauncher(t)
	u.install("claude", "#!/bin/sh\nseq 30; printf '\\033[31mno such conversation\\033[m\\n' >&2; exit 1\n")
	u.Daemon()
	_, said, _ := u.Try("new", "claude", "--dir", ".")
	u.wants(said, "The last lines of claude: 17 18", "30 no such conversation agentdeck: claude exited at once, with status 1")
	if shown := u.Run("status", "--json") + u.shell("cat ~/.local/state/agentdeck/*.log"); strings.Contains(shown, "no such conversation") {
		t.Errorf("its lines are in %s", shown)
	}
}
