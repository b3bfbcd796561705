package oracle

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// bench plays a CLI to the mock model, and AgentDeck to the oracle.
type bench struct {
	*Agent
	t       *testing.T
	model   *mockmodel.Server
	history []Status
	now     Status
}

// newBench returns an agent whose first turn is done, and agreed on.
func newBench(t *testing.T) *bench {
	b := &bench{Agent: New(), t: t, model: mockmodel.Start(t)}
	first := b.prompt(mockmodel.Say)
	b.Submit(first)
	b.serve(first)
	b.show(Idle, Running)
	b.ringDone()
	b.agree()
	return b
}

func (b *bench) prompt(k mockmodel.Keyword) *Prompt {
	turn := b.model.Turn(k, mockmodel.Tools{}, "")
	turn.Release()
	return &Prompt{Turn: turn, Keyword: k}
}

// serve has the model answer a prompt, and AgentDeck count that.
func (b *bench) serve(p *Prompt) {
	body := mockmodel.JSON(`{"tools":[{}],"messages":[{"role":"user","content":%s}]}`, p.Prompt)
	req, err := http.NewRequestWithContext(b.t.Context(), http.MethodPost, b.model.URL+"/v1/chat/completions", strings.NewReader(string(body)))
	if err != nil {
		b.t.Fatal(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		b.t.Fatal(err)
	}
	defer resp.Body.Close()
	if _, err := io.Copy(io.Discard, resp.Body); err != nil {
		b.t.Fatal(err)
	}
	served := p.Served()
	b.now.Tokens = b.now.Tokens.Add(mockmodel.Ledger{Input: served.Input, Cached: served.Cached, Output: served.Output})
}

func (b *bench) show(states ...State) {
	for _, state := range states {
		b.now.State, b.now.Alert, b.now.Ring = state, "", time.Time{}
		b.history = append(b.history, b.now)
	}
}

func (b *bench) ringDone() {
	b.now.State, b.now.Alert = Done, Done
	b.now.Ring = time.Now().Add(time.Duration(len(b.history)+1) * time.Microsecond)
	b.history = append(b.history, b.now)
}

func (b *bench) verdict() error {
	return errors.Join(b.Forbids(b.history, b.model.Log()), b.Lacks(b.now, b.model.Log()))
}

func (b *bench) agree() {
	b.t.Helper()
	if err := b.verdict(); err != nil {
		b.t.Fatal(err)
	}
	b.Agree(b.history)
	b.history = nil
}

// work begins a turn that the model has answered, but which the CLI has not yet ended.
func (b *bench) work() {
	p := b.prompt(mockmodel.Slow)
	b.Submit(p)
	b.serve(p)
	b.show(Running)
	b.agree()
}

// stopWithQueue interrupts a turn behind which a prompt is queued.
func (b *bench) stopWithQueue() *Prompt {
	b.work()
	queued := b.prompt(mockmodel.Say)
	b.Queue(queued)
	b.now.Queued = 1
	b.Stop()
	b.show(Idle)
	b.agree()
	return queued
}

func TestEachKindOfFaultIsADisagreement(t *testing.T) {
	for want, play := range map[string]func(*bench){
		"the state went through [running done],": func(b *bench) {
			b.work()
			b.Stop()
			b.show(Running, Done, Idle)
		},
		"the state went through [done running],": func(b *bench) {
			b.work()
			ahead := b.prompt(mockmodel.Say)
			b.TypeAhead(ahead)
			b.Finish()
			b.serve(ahead)
			b.show(Done, Running)
			b.ringDone()
		},
		"the state is idle, want [done]": func(b *bench) {
			b.Compact()
			b.EndShellOrCompact(nil)
			b.show(Running, Idle)
		},
		"alerts rang for [done], want at most []": func(b *bench) {
			b.Shell()
			b.EndShellOrCompact(nil)
			b.show(Running)
			b.ringDone()
		},
		"alerts rang for [done done]": func(b *bench) {
			b.work()
			b.Finish()
			b.ringDone()
			b.ringDone()
		},
		"done did not ring": func(b *bench) {
			p := b.prompt(mockmodel.Say)
			b.Submit(p)
			b.serve(p)
		},
		"done has no alert": func(b *bench) {
			b.Restart()
			b.show(Unknown, Done)
		},
		"the tokens are": func(b *bench) {
			b.Fork()
			b.show(Idle)
		},
		"which was not due": func(b *bench) {
			b.serve(b.stopWithQueue())
		},
		"the model was never given": func(b *bench) {
			b.Queue(b.prompt(mockmodel.Say))
		},
		"more than once": func(b *bench) {
			b.serve(b.Current())
		},
		"in place of": func(b *bench) {
			queued := b.stopWithQueue()
			b.Continue(b.prompt(mockmodel.Say))
			b.serve(queued)
		},
		"0 prompts are queued": func(b *bench) {
			b.stopWithQueue()
			b.Restart()
			b.now.Queued = 0
		},
	} {
		t.Run(want, func(t *testing.T) {
			b := newBench(t)
			play(b)
			if err := b.verdict(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the verdict is %v", err)
			}
		})
	}
}

func TestAHeldQueueGoesAfterTheNextDone(t *testing.T) {
	b := newBench(t)
	queued := b.stopWithQueue()
	b.Shell()
	b.EndShellOrCompact(nil)
	b.show(Running, Idle)
	b.agree()

	next := b.prompt(mockmodel.Say)
	b.Continue(next)
	b.serve(next)
	b.show(Running)
	b.ringDone()
	b.serve(queued)
	b.now.Queued = 0
	b.show(Running)
	b.ringDone()
	b.agree()
}
