package coordinator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

// ask starts a question, and returns what says how it has ended, or "waits".
func (r *rig) ask(ctx context.Context, id, text string) (outcome func() string) {
	ended := make(chan string, 1)
	go func() {
		reply, err := r.Ask(ctx, id, session.Question{Text: text, Options: []string{"Red", "Blue"}})
		ended <- fmt.Sprint(reply, err)
	}()
	r.pass(time.Millisecond)
	return func() string {
		if r.pass(time.Millisecond); len(ended) == 0 {
			return "waits"
		}
		return <-ended
	}
}

func (r *rig) ends(outcome func() string, want string) {
	r.t.Helper()
	if got := outcome(); !strings.Contains(got, want) {
		r.t.Errorf("the question's outcome is %q, want %q", got, want)
	}
}

func (r *rig) pick(id string, option int) session.Answer {
	peek, _ := r.Question(id)
	return session.Answer{Session: id, Fingerprint: peek.Fingerprint, Option: option}
}

func (r *rig) reply(a session.Answer, want error) {
	r.t.Helper()
	if _, err := r.Reply(session.ThePerson(), a); !errors.Is(err, want) {
		r.t.Errorf("the reply gave %v, want %v", err, want)
	}
}

func TestQuestionsShowAsInputAloneAndAreAnsweredInTurn(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		first, second := r.ask(r.t.Context(), "a-1", "secret one"), r.ask(r.t.Context(), "a-1", "secret two")
		r.alerts("a-1:needs_input!")
		x, _ := r.Explain("a-1")
		if shown := fmt.Sprintf("%+v %+v %+v", r.Status(), r.Memory(), x); strings.Contains(shown, "secret") || strings.Contains(shown, "Blue") {
			r.t.Errorf("its text is in %s", shown)
		}
		a := r.pick("a-1", 2)
		r.reply(a, nil)
		r.ends(first, "{2 Blue true the person} <nil>")
		r.reply(a, session.ErrSwapped)
		r.ends(second, "waits")
		r.alerts("a-1:needs_input")
		if _, err := r.Reply(session.Caller{Session: "a-2"}, r.pick("a-1", 1)); err != nil {
			r.t.Error(err)
		}
		r.ends(second, "{1 Red false a-2} <nil>")
		r.alerts("")
	})
}

func TestAQuestionEndsWithItsAsker(t *testing.T) {
	for want, end := range map[string]func(*rig, context.CancelFunc){
		"canceled":            func(_ *rig, hangUp context.CancelFunc) { hangUp() },
		"session has ended":   func(r *rig, _ context.CancelFunc) { r.Post(session.Update{Key: key(1), Gone: true}) },
		"was interrupted":     func(r *rig, _ context.CancelFunc) { r.report(1, session.Idle) },
		"answered within 30m": func(r *rig, _ context.CancelFunc) { r.pass(session.QuestionWait) },
	} {
		inRig(t, func(r *rig) {
			ctx, hangUp := context.WithCancel(r.t.Context())
			defer hangUp()
			r.arrive(1)
			r.report(1, session.Running)
			outcome := r.ask(ctx, "a-1", "Which?")
			r.ends(outcome, "waits")
			end(r, hangUp)
			r.ends(outcome, want)
			r.alerts("")
		})
	}
}

func TestAQuestionOutlastsItsTurnAndGivesWayToADialog(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		outcome := r.ask(r.t.Context(), "a-1", "Which?")
		a := r.pick("a-1", 1)
		r.pass(time.Minute)
		r.report(1, session.NeedsApproval)
		r.alerts("a-1:needs_approval!")
		r.reply(a, session.ErrSwapped)
		r.pass(time.Minute)
		r.report(1, session.Done)
		r.alerts("a-1:needs_input!")
		r.reply(a, nil)
		r.ends(outcome, "Red")
		r.alerts("a-1:done!")
	})
}

func TestQuestionsAreLimitedAndNeedNoSession(t *testing.T) {
	inRig(t, func(r *rig) {
		outcome := r.ask(r.t.Context(), "", "Which?")
		r.alerts("question-1:needs_input!")
		if got := r.Status().Sessions[0].Provider; got != questionProvider {
			t.Errorf("its provider is %q", got)
		}
		r.reply(r.pick("question-1", 1), nil)
		r.ends(outcome, "Red")
		r.ids("")

		r.arrive(1)
		for range maxQuestionsEach {
			r.ends(r.ask(r.t.Context(), "a-1", "Which?"), "waits")
		}
		r.ends(r.ask(r.t.Context(), "a-1", "Which?"), "a-1 has 4 questions")
		for range maxQuestions - maxQuestionsEach {
			r.ends(r.ask(r.t.Context(), "", "Which?"), "waits")
		}
		r.ends(r.ask(r.t.Context(), "", "Which?"), "32 questions wait")
	})
}

func (r *rig) snooze(length time.Duration) error {
	_, err := r.Snooze("a-1", length)
	return err
}

func TestASnoozedAlertComesBackAfterARestartAndHidesNoOther(t *testing.T) {
	for _, state := range []session.State{session.NeedsApproval, session.Done} {
		inRig(t, func(r *rig) {
			rings := fmt.Sprint("a-1:", state, "!")
			r.arrive(1)
			r.report(1, session.Running)
			if r.snooze(15*time.Minute) == nil {
				r.t.Error("it snoozed no alert")
			}
			since := r.report(1, state)
			r.alerts(rings)
			if r.snooze(25*time.Hour) == nil || r.snooze(0) == nil || r.snooze(15*time.Minute) != nil {
				r.t.Error("it took the wrong times")
			}
			r.alerts("")
			r.restart()
			r.arrive(1)
			r.claim(1, session.Report, session.SetOf(state), since)
			r.pass(13 * time.Minute)
			r.alerts("")
			r.pass(time.Minute)
			r.alerts(rings)

			_ = r.snooze(15 * time.Minute) // the alert is there
			r.report(1, session.Running)
			r.pass(time.Second)
			r.report(1, state)
			r.alerts(rings)
		})
	}
}

func TestASnoozeHidesNoDialogThatOnlyTheScreenTellsOf(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.claim(1, session.Screen, approval, time.Now())
		r.alerts("a-1:needs_approval!")
		_ = r.snooze(15 * time.Minute) // the alert is there
		r.alerts("")
		r.claim(1, session.Screen, approval, time.Now())
		r.alerts("a-1:needs_approval!")
	})
}
