package wake

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestNotificationsThatNobodyTookCountAsOne(t *testing.T) {
	s := NewSignal()
	s.Notify()
	s.Notify()
	if len(s) != 1 {
		t.Fatalf("%d notifications are pending, want 1", len(s))
	}
}

func TestWaitsDoubleUpToTheLimitAndStartAgain(t *testing.T) {
	b := NewBackoff(time.Second, 5*time.Second)
	for _, want := range []time.Duration{1, 2, 4, 5, 5} {
		if got := b.Next(); got != want*time.Second {
			t.Fatalf("the wait is %v, want %v", got, want*time.Second)
		}
	}
	b.Reset()
	if got := b.Next(); got != time.Second {
		t.Fatalf("after a reset the wait is %v, want 1s", got)
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		b := NewBackoff(time.Minute, time.Hour)
		if err := b.Wait(ctx); err != nil {
			t.Fatalf("the first wait failed: %v", err)
		}
		if err := b.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("the second wait gave %v, want the context's error", err)
		}
	})
}
