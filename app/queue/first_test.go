package queue

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

func (q *rig) addFirst(script int) {
	q.t.Helper()
	if err := q.queue.AddFirst(q.t.Context(), "cli-1", "hello", script); err != nil {
		q.t.Fatal(err)
	}
}

func TestAFirstPromptWaitsThroughATrustScreen(t *testing.T) {
	withSession(t, func(q *rig) {
		q.enter(session.NeedsInput)
		q.addFirst(os.Getpid())
		time.Sleep(time.Minute)
		q.wantSent()
		q.enter(session.Idle)
		q.wantSent("cli-1 hello")
	})
}

func TestAFirstPromptWaitsUntilAScreenHasSettled(t *testing.T) {
	withSession(t, func(q *rig) {
		onScreen := session.Claim{Source: session.Screen, States: session.SetOf(session.Idle), At: time.Now()}
		q.post(session.Update{Key: inTerminal, Claims: []session.Claim{{Source: session.Report}, onScreen}})
		q.addFirst(os.Getpid())
		time.Sleep(session.SettleFor / 2)
		q.wantSent()
		q.wantHeld("cli-1", session.Outbox{Queued: 1, Waits: "it is still starting"})
		time.Sleep(session.SettleFor)
		q.wantSent("cli-1 hello")
	})
}

func TestAFirstPromptFollowsACLIThatStartsAgainAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		self, err := proc.Stat(os.Getpid())
		if err != nil {
			t.Fatal(err)
		}
		q := newRig(t)
		q.list(inTerminal, "")
		q.addFirst(os.Getpid())
		stranger := session.Key{Host: session.Local, PID: 1<<30 + 2, Start: 1}
		q.list(stranger, "")
		q.post(session.Update{Key: inTerminal, Gone: true})
		q.list(self.Key(), "")
		q.post(session.Update{Key: stranger, Claims: claimOf(session.Idle)})
		q.post(session.Update{Key: self.Key(), Claims: claimOf(session.Idle)})
		q.wantSent("cli-3 hello")
	})
}
