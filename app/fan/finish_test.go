package fan

import (
	"testing"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func TestWhenAnAttemptHasFinished(t *testing.T) {
	now := time.Now()
	given := protocol.Attempt{Prompt: protocol.PromptGiven}
	waiting := protocol.Attempt{Prompt: protocol.PromptWaiting}
	long := now.Add(-unclearAfter)
	for name, c := range map[string]struct {
		attempt protocol.Attempt
		agent   *session.Session
		want    progress
	}{
		"ended":               {protocol.Attempt{Prompt: protocol.PromptGiven, Ended: true}, nil, finished},
		"not listed yet":      {waiting, nil, working},
		"before its prompt":   {waiting, &session.Session{State: session.Done, Since: now}, working},
		"slow to start":       {waiting, &session.Session{Since: now.Add(-stuckAfter)}, working},
		"takes no prompt":     {waiting, &session.Session{State: session.Idle, Since: long}, unclear},
		"blocked":             {given, &session.Session{State: session.NeedsApproval, Since: long}, working},
		"failed":              {given, &session.Session{State: session.Error, Since: now}, finished},
		"just idle":           {given, &session.Session{State: session.Idle, Since: now}, working},
		"interrupted":         {given, &session.Session{State: session.Idle, Since: long}, finished},
		"waits for its task":  {given, &session.Session{State: session.Done, Tasks: 1}, working},
		"has a further turn":  {given, &session.Session{State: session.Done, Outbox: session.Outbox{Queued: 1}}, working},
		"unknown for a while": {given, &session.Session{Since: long}, unclear},
	} {
		if got, _ := progressOf(c.attempt, c.agent, now); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAFanIsAnnouncedOnceEvenAcrossRestarts(t *testing.T) {
	withFixture(t, func(b *fixture) {
		announced := func() string { return b.deck.Status().Sessions[0].FinishedFan }
		b.rest()
		b.given()
		b.restart()
		time.Sleep(2 * unclearAfter) // with no known state
		b.post(screen(session.Running))
		b.post(screen(session.Done))
		if announced() != "fan-1" {
			b.Errorf("at its end, the sessions are %+v", b.deck.Status().Sessions)
		}
		b.restart()
		b.post(screen(session.Running))
		b.post(screen(session.Done))
		b.shows(1, 0)
		if announced() != "" {
			b.Error("a later turn is announced as the fan's end")
		}
	})
}
