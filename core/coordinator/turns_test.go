package coordinator

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
)

// slowSend has a Queue under way for a-1 until the returned function is called, and lists what is begun.
func (r *rig) slowSend() (begun *[]session.Op, finish func()) {
	begun, finished := new([]session.Op), make(chan struct{})
	r.act = func(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
		*begun = append(*begun, in.Op)
		if in.Op == session.OpQueue {
			<-finished
		}
		return session.Result{}, nil
	}
	r.arrive(1)
	go r.do(session.OpQueue, "a-1")
	r.pass(time.Second)
	return begun, func() {
		close(finished)
		r.pass(time.Second)
	}
}

func TestAnIntentThatIsCancelledWhileItWaitsIsNeverBegun(t *testing.T) {
	inRig(t, func(r *rig) {
		begun, finish := r.slowSend()
		ctx, cancel := context.WithTimeout(r.t.Context(), time.Second)
		defer cancel()
		if _, err := r.Do(ctx, session.Intent{Op: session.OpClose, Target: "a-1"}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the cancelled intent gave %v", err)
		}
		go r.do(session.OpInterrupt, "a-1")
		r.pass(time.Second)
		if len(*begun) != 1 {
			t.Errorf("during the send, %v were begun", *begun)
		}
		finish()
		if want := []session.Op{session.OpQueue, session.OpInterrupt}; !slices.Equal(*begun, want) {
			t.Errorf("%v were begun, want %v", *begun, want)
		}
	})
}

func TestFocusDoesNotWaitForASend(t *testing.T) {
	inRig(t, func(r *rig) {
		begun, finish := r.slowSend()
		defer finish()
		go r.do(session.OpFocus, "a-1")
		r.pass(time.Second)
		if !slices.Contains(*begun, session.OpFocus) {
			t.Errorf("only %v were begun", *begun)
		}
	})
}
