package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// withFan returns a user with a fan of n, whose agents have all finished.
func withFan(t *testing.T, n string) (*user, protocol.Fan) {
	u := newFanner(t)
	u.Daemon()
	f := u.fanOut(n, "--agent", "claude", "go")
	u.Wait("the answers", func() bool {
		return u.shell("ls ~/.local/state/agentdeck/fans/*/*/*/answer 2>/dev/null | grep -c . || true") == n
	})
	return u, f
}

func TestKeepSaysWhatItCouldNotSaveAndBreaksNoMovedWorktree(t *testing.T) {
	u, f := withFan(t, "5")
	u.Env = append(u.Env, "FAN="+filepath.Dir(f.Attempts[0].Dir))
	u.shell(`git worktree move "$FAN/2" ~/by-git; mv "$FAN/3" ~/by-hand
		cd "$FAN/4"; git checkout -q --detach; git add .; git commit -qm detached; rm -r "$PWD"
		cd "$FAN/5"; git bisect start`)
	u.wants(u.Run("fan", "compare"), "2: its worktree was moved to "+u.Home+"/by-git", "3: its folder is gone")
	u.Refused("attempt 5 has a half-done git bisect", "fan", "keep", "1", "--yes")
	u.shell(`git -C "$FAN/5" bisect reset`)

	for range 2 { // a second run says the same
		u.wants(u.Run("fan", "keep", "1", "--yes"), "Attempt 2 was moved to "+u.Home+"/by-git",
			"The folder of attempt 3 is missing, so its files were not saved", "The work of attempt 5 is on fan-1/5")
	}
	u.wants(u.shell("git show fan-1/4:answer fan-1/5:answer"), "by 4 go by 5")
	for _, moved := range []string{"by-git", "by-hand"} {
		u.wants(u.shell("git -C ~/"+moved+" status --porcelain"), "?? answer")
	}
}

func TestARenamedRepositoryKeepsItsFan(t *testing.T) {
	u, _ := withFan(t, "2")
	old := u.Dir
	u.shell("cp -R .. ~/copy")
	u.Dir = u.Home + "/copy"
	u.Refused("has no fan", "fan", "compare")

	u.shell("mv ~/商店* ~/renamed")
	u.Dir = u.Home + "/renamed"
	u.wants(u.Run("fan", "keep", "1", "--yes"), "Kept attempt 1 of fan-1")
	u.wants(u.shell("git show fan-1/2:answer; git -C ~/.local/state/agentdeck/fans/*/fan-1/1 status --porcelain"), "by 2 ?? answer")

	u.shell("mkdir -p '" + old + "'; cd '" + old + "/..'; git init -q; git commit -qm new --allow-empty")
	u.Dir = old
	u.Refused("has no fan", "fan", "compare")
	if f := u.fanOut("1", "--agent", "claude", "go"); f.Name != "fan-2" {
		t.Errorf("a new repository at the old path got %s, whose folder is taken", f.Name)
	}
}

func TestNoIgnoredFileGoesUnlisted(t *testing.T) {
	// answerLate writes an ignored file in attempt 2 while the command asks, and then says yes.
	const answerLate = `rm -f ~/asked; { until grep -qs y/N ~/asked; do sleep 0.05; done; echo work >"$LATE"; echo y; } | agentdeck fan %s >~/asked 2>&1 || true; cat ~/asked "$LATE"`
	for _, command := range []string{"keep 1", "clean"} {
		t.Run(command, func(t *testing.T) {
			u, f := withFan(t, "2")
			second := f.Attempts[1]
			u.Env = append(u.Env, "LATE="+filepath.Join(second.Dir, "late.log"))
			u.Run("close", u.fanAgent(second), "--yes")
			u.shell(`cd "${LATE%/*}"; touch $(seq -f %g.log 40); git add .; git commit -qm all`)
			u.wants(u.shell(fmt.Sprintf(answerLate, command)), " 9.log", "it now has late.log", "work")
			u.wants(u.shell("agentdeck fan "+command+` --yes 2>&1; test ! -e "$LATE"`), "9.log late.log")
		})
	}
}

// fanAgent returns the id of the session that works on an attempt.
func (u *user) fanAgent(a protocol.Attempt) string {
	sessions := u.Status().Sessions
	return sessions[slices.IndexFunc(sessions, func(s session.Session) bool { return s.Dir == a.Dir })].ID
}
