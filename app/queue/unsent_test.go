package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
)

func TestAQueueFollowsItsConversationOutOfATerminalAndIntoOne(t *testing.T) {
	for name, keys := range map[string][2]session.Key{"out": {inTerminal, inDaemon}, "in": {inDaemon, inTerminal}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q := newRig(t)
				q.list(keys[0], "work")
				q.add("cli-1", "first")
				q.add("cli-1", "second")
				q.post(session.Update{Key: keys[0], Gone: true})
				q.list(keys[1], "work")
				time.Sleep(2 * foundWithin)
				if status := q.deck.Status(); len(status.Sessions) != 1 || status.Sessions[0].Queued != 2 || len(status.Alerts) > 0 {
					t.Fatalf("the sessions are %+v, and the alerts %v", status.Sessions, status.Alerts)
				}
				q.wantSent()
				q.post(session.Update{Key: keys[1], Claims: claimOf(session.Done)})
				q.wantSent("cli-2 first")
			})
		})
	}
}

func TestAQueueWhoseConversationDoesNotGoOnIsKeptForThePerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newRig(t)
		q.list(inTerminal, "other work")
		q.list(inDaemon, "work")
		q.add("cli-1", "first")
		q.post(session.Update{Key: inTerminal, Gone: true})
		q.post(session.Update{Key: inDaemon, Claims: claimOf(session.Done)})
		time.Sleep(2 * foundWithin)
		status := q.deck.Status()
		if s := status.Find("cli-1"); s == nil || !s.Ended || s.State != session.Error || s.Queued != 1 {
			t.Errorf("the sessions are %+v", status.Sessions)
		}
		q.wantSent()
	})
}
