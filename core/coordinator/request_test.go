package coordinator

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

// hold starts a request of a-1, and returns what says how it has ended, or "waits".
func (r *rig) hold(ctx context.Context, request session.Request) (outcome func() string) {
	ended := make(chan string, 1)
	go func() {
		decision, err := r.Hold(ctx, "a-1", request)
		ended <- fmt.Sprintf("[%s] %v", decision, err)
	}()
	r.pass(time.Millisecond)
	return func() string {
		if r.pass(time.Millisecond); len(ended) == 0 {
			return "waits"
		}
		return <-ended
	}
}

// offers expects the text of the request that the inbox would show, or "" for none.
func (r *rig) offers(want string) {
	r.t.Helper()
	peek, _ := r.Question("a-1")
	s, _ := r.Session("a-1")
	if peek.Text != want || s.Held != (want != "") {
		r.t.Errorf("it offers %q, with Held %v; want %q", peek.Text, s.Held, want)
	}
}

func holding(t *testing.T, test func(r *rig)) {
	inRig(t, func(r *rig) {
		r.HoldFor([]string{"a"})
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		test(r)
	})
}

func TestAnAnswerReachesOnlyTheRequestThatWasShown(t *testing.T) {
	holding(t, func(r *rig) {
		withdrawn, withdraw := context.WithCancel(r.t.Context())
		first := r.hold(withdrawn, session.Request{Text: "secret", Rule: "secret rule"})
		x, _ := r.Explain("a-1")
		if shown := fmt.Sprintf("%+v %+v %+v", r.Status(), r.Memory(), x); strings.Contains(shown, "secret") {
			r.t.Errorf("its text is in %s", shown)
		}
		late := r.pick("a-1", 1)
		twin := r.hold(r.t.Context(), session.Request{Text: "secret", Rule: "secret rule"})
		withdraw()
		r.ends(first, "[] context canceled")
		r.reply(late, session.ErrSwapped)
		r.ends(twin, "waits")

		always := r.pick("a-1", 2)
		r.reply(always, session.ErrUnconfirmed)
		always.Rule = "secret rule"
		r.reply(always, nil)
		r.ends(twin, "[always] <nil>")
		r.offers("")

		for option, want := range map[int]string{1: "[once]", 3: "[deny]"} {
			next := r.hold(r.t.Context(), session.Request{Text: "ls"})
			if _, err := r.Reply(session.ThePerson(), r.pick("a-1", 2)); err == nil {
				r.t.Error("a request with no rule was allowed always")
			}
			r.reply(r.pick("a-1", option), nil)
			r.ends(next, want)
		}
	})
}

func TestARequestIsOfferedOnlyWhileItsSessionNeedsApproval(t *testing.T) {
	holding(t, func(r *rig) {
		r.report(1, session.Running)
		early := r.hold(r.t.Context(), session.Request{Text: "ls", Lingers: true})
		r.offers("")
		r.report(1, session.NeedsApproval)
		r.offers("ls")
		r.pass(time.Hour)
		late := r.pick("a-1", 1)
		r.report(1, session.Running)
		r.ends(early, "[] the request no longer waits")
		r.reply(late, session.ErrSwapped)

		noDialog := r.hold(r.t.Context(), session.Request{Text: "ls", Lingers: true})
		r.pass(dialogWithin)
		r.ends(noDialog, "[] the request no longer waits")
	})
}

func TestALingeringRequestGivesWayToTheNextDialog(t *testing.T) {
	holding(t, func(r *rig) {
		older := r.hold(r.t.Context(), session.Request{Text: "older", Lingers: true})
		newer := r.hold(r.t.Context(), session.Request{Text: "newer", Lingers: true})
		r.offers("newer")
		r.reply(r.pick("a-1", 1), nil)
		r.ends(newer, "[once]")
		r.offers("older")
		r.pass(time.Minute)
		r.report(1, session.NeedsApproval) // the moment of work between two dialogs went unseen
		r.ends(older, "[] the request no longer waits")
	})
}

func TestWhatCannotBeHeldIsNotDecided(t *testing.T) {
	holding(t, func(r *rig) {
		r.ends(r.hold(r.t.Context(), session.Request{Text: strings.Repeat("x", 1<<20)}), "[] the inbox cannot show all")
		forgotten := r.hold(r.t.Context(), session.Request{Text: "ls"})
		r.pass(maxHold)
		r.ends(forgotten, "[] nobody answered")

		turnedOff := r.hold(r.t.Context(), session.Request{Text: "ls"})
		r.HoldFor([]string{"b"})
		r.ends(turnedOff, "[] inbox.hold does not name")
		r.offers("")
		r.ends(r.hold(r.t.Context(), session.Request{Text: "ls"}), "[] inbox.hold does not name")
	})
}
