package providers

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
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
		a := &agent{name: "robo", d: NewDiscovery(Files{}, sink, slog.New(slog.NewTextHandler(&log, nil)))}
		go a.watch(t.Context(), new(panicsOnce))

		facts, problem := sink.latest()
		if facts.Model != "" || problem == nil || !strings.Contains(problem.Error(), "watching robo") {
			t.Fatalf("after the panic, the facts are %+v and the problem is %v", facts, problem)
		}
		if all := log.String() + problem.Error(); strings.Contains(all, "private") || !strings.Contains(all, "persist_test.go") {
			t.Errorf("want the stack, and not the panic's text: %s", all)
		}
		time.Sleep(time.Minute)
		if facts, problem := sink.latest(); facts.Model != "m" || problem != nil {
			t.Errorf("once it reads again, the facts are %+v and the problem is %v", facts, problem)
		}
	})
}

// faultyParser panics on all that it reads, but a task's answer.
type faultyParser struct{ provider.Provider }

func (faultyParser) Decode(record gjson.Result, w *provider.Work) {
	if !record.Get("answer").Exists() {
		panic("a record")
	}
	w.Answer, w.Ended = record.Get("answer").Str, true
}

func (faultyParser) Account(context.Context, provider.Site, string) session.Facts { panic("its files") }

func (faultyParser) Bindings(provider.Agent) provider.Bindings { panic("its settings") }

func TestAPanicInATasksParserCostsOnlyThatRecord(t *testing.T) {
	s := &Stream{decoder: faultyParser{}}
	s.Read([]byte(`{}`))
	s.Recount(t.Context(), func(string) string { return "" })
	s.Read([]byte(`{"answer": "yes"}`))
	if o := s.Outcome(0); o.Answer != "yes" || o.Why != "" || s.Facts().Skipped != 1 {
		t.Errorf("the outcome is %+v, and the facts %+v", o, s.Facts())
	}
}

func TestAPanicInReadingKeyBindingsLeavesNoKeyToPress(t *testing.T) {
	prompt := &rules.Prompt{Interrupt: []string{"Escape"}}
	if m := newKeymap(prompt, readBindings(faultyParser{}, provider.Agent{})); m.submit != "" || m.interrupt != nil {
		t.Errorf("the keys are %+v", m)
	}
}
