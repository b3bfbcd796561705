//go:build unix

package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// waitedOnce has a stand-in agent wait for the person and come to rest, as u sees it under the given id.
func (u *user) waitedOnce(agent *providertest.StandIn, id string) {
	u.T.Helper()
	u.AwaitState(id, session.Idle)
	agent.Set(session.NeedsApproval)
	u.AwaitState(id, session.NeedsApproval)
	u.Wait("the wait to count", func() bool {
		return slices.ContainsFunc(u.History(), func(s history.SessionReport) bool { return s.ID == id && s.Waited > 0 })
	})
	agent.Set(session.Idle)
	u.AwaitState(id, session.Idle)
}

func TestHistoryOutlastsTheSessionAndAgentDeckUntilItIsCleared(t *testing.T) {
	u := newUser(t)
	u.AtNoon()
	if today, list := u.Run("today"), u.Run("history", "--json"); !strings.Contains(today, "No agent has worked") || strings.TrimSpace(list) != "[]" {
		t.Errorf("before the first start: %q, %q", today, list)
	}
	daemon := u.Daemon()
	u.waitedOnce(u.StandIn(providertest.Options{}), "claude-1")
	u.Run("rename", "claude-1", "=SUM(A1)")
	for _, button := range []string{"3", "1", "1", "3"} {
		u.Run("press", button)
	}
	if page := u.Status().Page; page != deck.PageToday {
		t.Errorf("the deck shows %s", page)
	}
	u.Run("close", "claude-1", "--yes")
	waited := u.Today().Waited
	daemon.Stop()

	sessions := u.History("--since", "1h")
	if len(sessions) != 1 || sessions[0].Ended.IsZero() || sessions[0].Waited != waited || sessions[0].Dir != u.Dir || sessions[0].CostUSD != nil {
		t.Errorf("want one ended session that waited %v, got %+v", waited, sessions)
	}
	if csv := u.Run("history", "--csv"); !strings.Contains(csv, ",'=SUM(A1),") {
		t.Errorf("the CSV is %q", csv)
	}
	if later := u.History("--since", "0"); len(later) > 0 {
		t.Errorf("since now it lists %+v", later)
	}
	u.Refused(`"soon" is not a time`, "history", "--since", "soon")
	u.Run("history", "clear")
	if left := u.History(); len(left) > 0 {
		t.Errorf("after clear it lists %+v", left)
	}
}

func TestKeepingNoHistoryDeletesItAndDamageCostsNothingElse(t *testing.T) {
	u := newUser(t)
	u.Write(".local/state/agentdeck/history.db", []byte(strings.Repeat("no database ", 100)))
	u.Daemon()
	u.seesProblem("the history was damaged")
	u.waitedOnce(u.StandIn(providertest.Options{}), "claude-1")
	u.Configure("[history]\nkeep = \"0\"\n")
	u.Wait("the files to go", func() bool {
		files, err := filepath.Glob(u.StatePath("history.db*"))
		return err == nil && len(files) == 0
	})
	u.seesProblem("")
	u.Refused("history is off", "today")
	if _, err := os.Stat(u.StatePath("agentdeck.db")); err != nil {
		t.Error(err)
	}
}

func TestEachHostKeepsItsOwnHistoryAndOneThatIsAwayIsNamed(t *testing.T) {
	u, far := linked(t, hostTable("away"))
	u.AtNoon()
	u.Write("login-away", []byte("exit 255"))
	u.Daemon()
	u.waitedOnce(u.StandIn(providertest.Options{}), "claude-1")
	u.waitedOnce(far.StandIn(providertest.Options{}), "claude-1@build")

	today, sessions := u.Today(), u.History()
	if len(today.Projects) != 2 || len(today.Providers) != 1 || len(today.Missing) != 1 || today.Missing[0].Host != "away" {
		t.Errorf("today is %+v", today)
	}
	if len(sessions) != 2 || sessions[1].Host != "build" || today.Waited != sessions[0].Waited+sessions[1].Waited {
		t.Errorf("today waited %v, and the sessions are %+v", today.Waited, sessions)
	}
	if _, warning, err := u.Try("history", "--csv"); err != nil || !strings.Contains(warning, "the history of away is left out: away is offline") {
		t.Errorf("it warned %q, %v", warning, err)
	}

	u.Run("history", "clear")
	if got := u.Today().Waited; got != sessions[1].Waited {
		t.Errorf("with only ours cleared, %v is left; want %v", got, sessions[1].Waited)
	}
	u.Run("history", "clear", "--host", "build")
	if got := u.Today().Waited; got != 0 {
		t.Errorf("with both cleared, %v is left", got)
	}
	u.Refused("away is offline", "history", "clear", "--host", "away")
}
