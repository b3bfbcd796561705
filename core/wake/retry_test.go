package wake

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFailedSaveIsRepeatedUntilItWorksAndThenRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		failed := NewSignal()
		failed.Notify()
		tries := 0
		RetryOnSignal(ctx, failed, func() error {
			tries++
			if tries < 5 {
				return errors.New("the disk is full")
			}
			return nil
		})
		if tries != 5 {
			t.Errorf("it tried %d times, want 5", tries)
		}
	})
}

func TestASaveIsTriedOnceEvenAfterItsContextHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		tries := 0
		Retry(ctx, func() error {
			tries++
			return errors.New("the disk is full")
		})
		if tries != 1 {
			t.Errorf("it tried %d times, want 1", tries)
		}
	})
}
