package opencode

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/tail"
)

// api is a server in this process, which stands for OpenCode.
type api struct {
	answers sync.Map // by path
	events  chan string
	posts   chan string
}

func serve(t *testing.T, a provider.Agent) (*api, provider.Agent) {
	s := &api{events: make(chan string, 9), posts: make(chan string, 9)}
	s.set(`{}`, `[]`)
	s.answers.Store("/question", `[]`)
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	self, err := proc.Stat(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	a.Key, a.Args = self.Key(), []string{"opencode", "--port=" + strings.TrimPrefix(listener.URL, "http://127.0.0.1:")}
	return s, a
}

func (s *api) set(status, approvals string) {
	s.answers.Store("/session/status", status)
	s.answers.Store("/permission", approvals)
}

func (s *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, known := s.answers.Load(r.URL.Path)
	switch _, locked := s.answers.Load("password"); {
	case locked:
		w.WriteHeader(http.StatusUnauthorized)
	case known:
		fmt.Fprint(w, answer)
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		s.posts <- r.URL.Path + " " + string(body)
	default:
		for w.(http.Flusher).Flush(); r.Context().Err() == nil; w.(http.Flusher).Flush() {
			select {
			case event := <-s.events:
				fmt.Fprintf(w, "data: %s\n\n", event)
			case <-r.Context().Done():
			}
		}
	}
}

const (
	busy  = `{"one":{"type":"busy"}}`
	asked = `[{"id":"per","sessionID":"one"}]`
)

func TestOnlyItsOwnAnswerOrTheEndOfTheTurnClearsARequest(t *testing.T) {
	s, a := serve(t, provider.Agent{})
	s.set(busy, asked)
	await := watchtest.Follow(t, func(ctx context.Context, _ *tail.Watcher, publish func(*status)) error {
		own, _ := serverOf(a)
		return own.follow(ctx, publish)
	})
	step := func(kind, properties string, asks int) {
		t.Helper()
		s.events <- fmt.Sprintf(`{"type":%q,"properties":{"sessionID":"one",%s}}`, kind, properties)
		await(func(got *status) bool { return len(got.Activities[0].Asks) == asks })
	}
	await(func(got *status) bool { return len(got.Activities[0].Asks) == 1 })
	step("question.asked", `"id":"que","text":"`+strings.Repeat("x", 1<<20)+`"`, 2)
	step("permission.replied", `"requestID":"per"`, 1)
	step("session.status", `"status":{"type":"idle"}`, 0)
}

func TestRequestLeftByAnAbortIsNoRequest(t *testing.T) {
	s, a := serve(t, provider.Agent{})
	s.set(`{}`, asked)
	own, _ := serverOf(a)
	if got, err := own.fetchStatus(t.Context()); err != nil || len(got.Activities) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnotherProcessesPortIsNotUsed(t *testing.T) {
	_, a := serve(t, provider.Agent{})
	a.Start++
	if _, ok := serverOf(a); ok {
		t.Error("it was used")
	}
}

func TestServerWithAPasswordIsLeftAlone(t *testing.T) {
	s, a := serve(t, provider.Agent{})
	s.answers.Store("password", true)
	var l serverFollower
	if l.run(t.Context(), a, nil); l.status.Load() != nil { // it must end by itself
		t.Error("it has a status")
	}
}

func TestChannelKeepsThePlanAgentAndNeverActsOnADialog(t *testing.T) {
	s, a := serve(t, inTurn(t).w.agent)
	channel := New().(provider.Channel)
	send := func() error { return channel.Send(t.Context(), a, "one", `go "on"`) }
	interrupt := func() error { return channel.Interrupt(t.Context(), a, "one") }
	for _, c := range []struct {
		status, approvals string
		command           func() error
		want              string
	}{
		{`{}`, `[]`, send, `/session/one/prompt_async {"agent":"plan","model":{"providerID":"mock","modelID":"gpt"},"parts":[{"type":"text","text":"go \"on\""}]}`},
		{`{}`, `[]`, interrupt, ""},
		{busy, `[]`, send, ""},
		{busy, `[]`, interrupt, "/session/one/abort {}"},
		{busy, asked, send, ""},
		{busy, asked, interrupt, ""},
	} {
		s.set(c.status, c.approvals)
		err, got := c.command(), ""
		if len(s.posts) > 0 {
			got = <-s.posts
		}
		if got != c.want || errors.Is(err, provider.ErrUntouched) != (got == "") {
			t.Errorf("with %s and %s, posted %q: %v", c.status, c.approvals, got, err)
		}
	}
}
