package client

import (
	"context"
	"errors"
	"iter"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/protocol"
)

// attempts returns an attempt that ends with each of the outcomes in turn, and then always with the last.
// Nil stands for one response, after which the connection is lost.
func attempts(outcomes ...error) iter.Seq2[protocol.Response, error] {
	return func(yield func(protocol.Response, error) bool) {
		outcome := outcomes[0]
		if len(outcomes) > 1 {
			outcomes = outcomes[1:]
		}
		if yield(protocol.Response{}, outcome) && outcome == nil {
			yield(protocol.Response{}, ErrClosed)
		}
	}
}

func TestEachKindOfRetryEndsWhereItShould(t *testing.T) {
	refused := errors.New("refused")
	for name, test := range map[string]struct {
		retry          protocol.Retry
		outcomes, want []error
	}{
		"none":                   {retry: protocol.NoRetry, outcomes: []error{nil}, want: []error{nil, ErrClosed}},
		"no upgrade under way":   {retry: protocol.RetryAfterUpgrade, outcomes: []error{protocol.ErrQuit, nil}, want: []error{protocol.ErrQuit}},
		"a restart":              {retry: protocol.RetryAfterRestart, outcomes: []error{ErrClosed, ErrNotRunning, nil, refused}, want: []error{nil, refused}},
		"no restart in time":     {retry: protocol.RetryAfterRestart, outcomes: []error{ErrNotRunning}, want: []error{ErrNotRunning}},
		"until the person quits": {retry: protocol.RetryUntilQuit, outcomes: []error{nil, ErrFrozen, nil, protocol.ErrQuit}, want: []error{nil, nil, protocol.ErrQuit}},
		"until the context ends": {retry: protocol.RetryUntilQuit, outcomes: []error{ErrNotRunning}},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(paths.Of(t.TempDir()))
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
				defer cancel()
				var got []error
				for _, err := range c.retrying(ctx, test.retry, attempts(test.outcomes...)) {
					got = append(got, err)
				}
				if !slices.EqualFunc(got, test.want, errors.Is) {
					t.Errorf("got %v, not %v", got, test.want)
				}
			})
		})
	}
}
