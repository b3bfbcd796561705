package sessionlock

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
)

func anySession(id string) (*session.Session, error) { return &session.Session{ID: id}, nil }

func TestEachSessionServesItsCallersOneAtATimeAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locks := New(anySession)
		start := time.Now()
		begun := make([]time.Duration, 4)
		for i, id := range []string{"a-1", "a-1", "a-2", "a-1"} {
			go func() {
				_ = locks.With(t.Context(), id, func(*session.Session) error { // it returns only this nil
					begun[i] = time.Since(start)
					time.Sleep(time.Second)
					return nil
				})
			}()
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		if want := []time.Duration{0, time.Second, 0, 2 * time.Second}; !slices.Equal(begun, want) {
			t.Errorf("they began after %v, want %v", begun, want)
		}
		if len(locks.newest) > 0 {
			t.Errorf("%d locks are left", len(locks.newest))
		}
	})
}

func TestACallerThatGivesUpNeverBeginsAndLetsNobodyAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locks := New(anySession)
		unlock, err := locks.Lock(t.Context(), "a-1")
		if err != nil {
			t.Fatal(err)
		}
		begun := make(chan string, 2)
		begin := func(ctx context.Context, name string) error {
			return locks.With(ctx, "a-1", func(*session.Session) error {
				begun <- name
				return nil
			})
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := begin(ctx, "cancelled"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the cancelled call gave %v", err)
		}
		go func() { _ = begin(t.Context(), "next") }() // begun tells how it went
		synctest.Wait()
		if len(begun) > 0 {
			t.Fatalf("%s began while the lock was held", <-begun)
		}
		unlock()
		if got := <-begun; got != "next" {
			t.Errorf("%s began", got)
		}
	})
}
