package discover

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// problemSink keeps the latest problem and facts.
type problemSink struct {
	Sink
	mu      sync.Mutex
	problem error
	facts   *session.Facts
}

func (s *problemSink) SetProblem(_ string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problem = err
}

func (s *problemSink) Post(u session.Update) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.facts = u.Facts
}

func (s *problemSink) latest() (*session.Facts, error) {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.facts, s.problem
}

// panicsOnce is a CLI whose parser fails on its first reading.
type panicsOnce struct {
	provider.Provider
	calls int
}

func (p *panicsOnce) Watch(ctx context.Context, _ provider.Agent, post func(session.Update)) error {
	post(session.Update{Facts: &session.Facts{Model: "m"}})
	if p.calls++; p.calls == 1 {
		panic("a private prompt")
	}
	<-ctx.Done()
	return nil
}

func TestAPanicInAParserCostsOnlyItsSessionsDetailAndShowsAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		sink := new(problemSink)
		a := &agent{name: "robo", d: New(nil, sink, slog.New(slog.NewTextHandler(&log, nil)))}
		go a.watch(t.Context(), new(panicsOnce))

		facts, problem := sink.latest()
		if facts.Model != "" || problem == nil || !strings.Contains(problem.Error(), "watching robo") {
			t.Fatalf("after the panic, the facts are %+v and the problem is %v", facts, problem)
		}
		if all := log.String() + problem.Error(); strings.Contains(all, "private") || !strings.Contains(all, "retry_test.go") {
			t.Errorf("want the stack, and not the panic's text: %s", all)
		}
		time.Sleep(time.Minute)
		if facts, problem := sink.latest(); facts.Model != "m" || problem != nil {
			t.Errorf("once it reads again, the facts are %+v and the problem is %v", facts, problem)
		}
	})
}

func TestTheWaitAfterAFailureStartsAfreshOnceTheWorkHasRunWell(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := New(nil, new(problemSink), slog.New(slog.DiscardHandler))
		ctx, cancel := context.WithCancel(t.Context())
		var waits []time.Duration
		var failed time.Time
		work := func() error {
			if !failed.IsZero() {
				waits = append(waits, time.Since(failed))
			}
			if len(waits) == 3 {
				time.Sleep(time.Hour)
			}
			if len(waits) == 4 {
				cancel()
			}
			return errors.New("the file is locked")
		}
		d.keepRunning(ctx, "watching", work, func(error) { failed = time.Now() })
		if want := []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, time.Second}; !slices.Equal(waits, want) {
			t.Errorf("it waited %v, want %v", waits, want)
		}
	})
}
