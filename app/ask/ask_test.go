package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// fixture is a real coordinator with the sessions a-1 to a-3, whose keyboards and transcripts the test plays.
type fixture struct {
	*testing.T
	deck   *coordinator.Coordinator
	broker *Broker

	mu       sync.Mutex // guards the rest
	typed    []string
	obstacle error
	slow     bool // a turn does not show at once
	reply    provider.Reply
}

func play(t *testing.T, name string, test func(*fixture)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			w := &fixture{T: t, deck: coordinator.New(coordinator.Memory{}, nil)}
			w.broker = &Broker{Deck: w.deck, Transcripts: w, Tell: w.tell}
			go w.deck.Run(t.Context())
			for pid := 1; pid <= 3; pid++ {
				w.deck.Post(session.Update{Key: key(pid), Place: &session.Place{Provider: "a", Can: []session.Op{session.OpQueue}}})
				w.set(pid, session.Running)
			}
			test(w)
		})
	})
}

func key(pid int) session.Key { return session.Key{Host: session.Local, PID: pid} }

func agent(pid int) session.Caller { return session.Caller{Session: fmt.Sprint("a-", pid)} }

func (w *fixture) post(pid int, state session.State) {
	w.deck.Post(session.Update{Key: key(pid), Claims: []session.Claim{{Source: session.Report, States: session.SetOf(state), At: time.Now()}}})
	w.deck.Flush()
}

func (w *fixture) set(pid int, state session.State) {
	w.post(pid, state)
	time.Sleep(time.Second)
	synctest.Wait()
}

func (w *fixture) change(edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
}

func (w *fixture) tell(_ context.Context, s *session.Session, text string) (err error) {
	w.change(func() {
		if err = w.obstacle; err == nil {
			w.typed = append(w.typed, text)
		}
		if err == nil && !w.slow {
			w.post(s.PID, session.Running)
		}
	})
	return err
}

func (w *fixture) Replies(*session.Session) bool { return true }

func (w *fixture) Reply(context.Context, *session.Session, provider.Question) (reply provider.Reply, _ error) {
	w.change(func() { reply = w.reply })
	return reply, nil
}

func (w *fixture) says(r provider.Reply) { w.change(func() { w.reply = r }) }

func (w *fixture) wantTyped(n int) {
	w.Helper()
	synctest.Wait()
	w.change(func() {
		if len(w.typed) != n {
			w.Errorf("typed %q, want %d prompts", w.typed, n)
		}
	})
}

// ask starts an ask. The function that it returns wants the answer, or else the error, to hold some words.
func (w *fixture) ask(ctx context.Context, by session.Caller, pid int) (ends func(words ...string) string) {
	outcome := make(chan string, 1)
	go func() {
		answer, err := w.broker.Ask(ctx, by, protocol.AgentQuestion{To: agent(pid).Session, Text: "/why?"})
		if err != nil {
			answer.Text = err.Error()
		}
		outcome <- answer.Text
	}()
	synctest.Wait()
	return func(words ...string) string {
		w.Helper()
		got := <-outcome
		for _, want := range words {
			if !strings.Contains(got, want) {
				w.Errorf("got %q, want %q", got, want)
			}
		}
		return got
	}
}

func TestAnAnswerIsTheReplyThatClosesTheQuestionsTurn(t *testing.T) {
	play(t, "past a dialog and a transcript that lags", func(w *fixture) {
		ends := w.ask(w.Context(), agent(2), 1)
		w.wantTyped(0)
		w.says(provider.Reply{Found: true, Text: "let me look"})
		w.set(1, session.Done)
		w.wantTyped(1)
		w.set(1, session.NeedsApproval)
		w.says(provider.Reply{Found: true})
		w.set(1, session.Done)
		w.says(provider.Reply{Found: true, Text: "because"})
		ends("<<<UNTRUSTED", "the agent a-1", "\nbecause\n>>>END")
		if !strings.HasSuffix(w.typed[0], "\n/why?") || !strings.Contains(w.typed[0], "from a-2 (an agent, not the user)") {
			w.Errorf("typed %q", w.typed)
		}
	})
	play(t, "when the next turn has begun already", func(w *fixture) {
		w.set(1, session.Idle)
		ends := w.ask(w.Context(), session.ThePerson(), 1)
		w.says(provider.Reply{Found: true, Text: "be\x1bcause", Over: true})
		w.set(1, session.NeedsInput)
		if got := ends(); got != "be\ufffdcause" {
			w.Errorf("the person got %q", got)
		}
	})
	play(t, "when the turn is slow to begin", func(w *fixture) {
		w.change(func() { w.slow = true })
		w.set(1, session.Idle)
		ends := w.ask(w.Context(), session.ThePerson(), 1)
		time.Sleep(time.Minute)
		w.set(1, session.Running)
		w.says(provider.Reply{Found: true, Text: "at last"})
		w.set(1, session.Done)
		ends("at last")
	})
	for _, c := range []struct {
		state session.State
		reply provider.Reply
		want  string
	}{
		{session.Done, provider.Reply{}, "no_answer: the transcript does not show the question"},
		{session.Error, provider.Reply{Found: true}, "no_answer: the turn failed"},
		{session.Idle, provider.Reply{Found: true}, "no_answer: the turn was cut short"},
		{session.NeedsApproval, provider.Reply{Found: true}, "timeout: a-1 was sent the question, and is NEEDS APPROVAL"},
	} {
		play(t, c.want, func(w *fixture) {
			w.set(1, session.Idle)
			ends := w.ask(w.Context(), agent(2), 1)
			w.says(c.reply)
			w.set(1, c.state)
			ends(c.want)
			w.wantTyped(1)
		})
	}
}

func TestAQuestionThatFailsEarlyIsNeverTyped(t *testing.T) {
	for want, fail := range map[string]func(*fixture, context.CancelFunc){
		"agent_blocked: a-1 needs approval": func(w *fixture, _ context.CancelFunc) { w.set(1, session.NeedsApproval) },
		"canceled":                          func(_ *fixture, cancel context.CancelFunc) { cancel() },
		"timeout: a-1 could not be asked":   func(*fixture, context.CancelFunc) {},
		"a-2 was interrupted":               func(w *fixture, _ context.CancelFunc) { w.set(2, session.Idle) },
		"a-1 has ended":                     func(w *fixture, _ context.CancelFunc) { w.deck.Post(session.Update{Key: key(1), Gone: true}) },
	} {
		play(t, want, func(w *fixture) {
			ctx, cancel := context.WithCancel(w.Context())
			defer cancel()
			ends := w.ask(ctx, agent(2), 1)
			fail(w, cancel)
			ends(want, "nothing was typed")
			w.set(1, session.Done)
			w.wantTyped(0)
		})
	}
}

func TestAQuestionWaitsForTheQueueAndForADraft(t *testing.T) {
	play(t, "in turn", func(w *fixture) {
		w.deck.Post(session.Update{Key: key(1), Outbox: &session.Outbox{Queued: 1}})
		w.set(1, session.Done)
		w.ask(w.Context(), agent(2), 1)
		w.wantTyped(0)
		w.change(func() { w.obstacle = errors.Join(errors.New("a draft"), provider.ErrUntouched) })
		w.deck.Post(session.Update{Key: key(1), Outbox: &session.Outbox{}})
		time.Sleep(time.Minute)
		w.wantTyped(0)
		w.change(func() { w.obstacle = nil })
		time.Sleep(time.Minute)
		w.wantTyped(1)
	})
}

func TestCyclesAreRefused(t *testing.T) {
	play(t, "of any length, and only while they last", func(w *fixture) {
		w.ask(w.Context(), agent(1), 1)("ask_cycle: a-1 is yourself")
		ctx, cancel := context.WithCancel(w.Context())
		first := w.ask(ctx, agent(1), 2)
		w.ask(w.Context(), agent(2), 1)("ask_cycle: a-1 waits for a-2;")
		w.ask(w.Context(), agent(2), 3)
		w.ask(w.Context(), agent(3), 1)("ask_cycle: a-1 waits for a-2 waits for a-3;")
		w.ask(w.Context(), session.Caller{}, 1)("ask_cycle: a-1 may wait for a-2;")
		person := w.ask(w.Context(), session.ThePerson(), 1)
		cancel()
		first("canceled")
		w.ask(w.Context(), agent(3), 1)("timeout")
		person("timeout")
	})
	play(t, "through an unidentified agent", func(w *fixture) {
		w.ask(w.Context(), session.Caller{}, 1)
		w.ask(w.Context(), agent(1), 2)("ask_cycle: a-2 may wait for a-1;")
	})
}

func TestOnlySoManyAsksWait(t *testing.T) {
	play(t, "at once", func(w *fixture) {
		for range maxWaits {
			w.ask(w.Context(), agent(2), 1)
		}
		w.ask(w.Context(), agent(3), 1)("waiting questions has been reached")
	})
}

func TestAFailureThatTheTranscriptShowsFirstIsStillCalledOne(t *testing.T) {
	play(t, "late state", func(w *fixture) {
		w.set(1, session.Idle)
		w.says(provider.Reply{Found: true, Over: true})
		ends := w.ask(w.Context(), agent(2), 1)
		time.Sleep(time.Second)
		w.set(1, session.Error)
		ends("no_answer: the turn failed")
	})
}
