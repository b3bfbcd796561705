// Package demo plays scripted agents to the real coordinator.
package demo

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Script is the demo's agents.
type Script struct {
	// clis are those that its agents run.
	clis  []string
	began time.Time
	// arrivals are the agents that New and Resume start.
	arrivals chan *agent

	mu     sync.Mutex // guards agents
	agents []*agent
}

// agent is one scripted agent.
type agent struct {
	scenario
	thread  string
	actions chan session.Op // what the person has done to it
}

// New gives each scenario to the next of the known CLIs.
func New(clis []string) *Script {
	s := &Script{clis: clis[:min(len(clis), len(scenarios()))], began: time.Now(), arrivals: make(chan *agent)}
	for i, a := range scenarios() {
		a.provider = clis[i%len(clis)]
		s.add(a)
	}
	return s
}

// CLIs returns those that its agents run.
func (s *Script) CLIs() []string { return s.clis }

// Run plays the script over and over until ctx ends.
func (s *Script) Run(ctx context.Context, sink *coordinator.Coordinator) {
	var running sync.WaitGroup
	defer running.Wait()
	play := func(a *agent) {
		key := session.Key{Host: session.Local, PID: os.Getpid(), Thread: a.thread}
		post := func(u session.Update) {
			u.Key = key
			sink.Post(u)
		}
		post(session.Update{Place: a.place()})
		running.Go(func() { a.run(ctx, sink, post) })
	}
	for _, a := range s.all()[:len(scenarios())] {
		play(a)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case a := <-s.arrivals:
			play(a)
		}
	}
}

func (s *Script) all() []*agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.agents
}

// listedAs returns the id of the agent's session, or "" if it is not listed.
func (a *agent) listedAs(status deck.Status) string {
	for i := range status.Sessions {
		if s := &status.Sessions[i]; s.Thread == a.thread {
			return s.ID
		}
	}
	return ""
}

func (a *agent) place() *session.Place {
	place := &session.Place{Provider: a.provider, Dir: a.dir, Branch: a.branch, Mode: a.mode, Task: a.task}
	place.Can = []session.Op{session.OpFocus, session.OpInterrupt, session.OpClose}
	if a.task == "" {
		place.Can = append(place.Can, session.OpContinue, session.OpQueue)
	}
	return place
}

// await returns what the person does to the agent during a step, or nothing once that is over.
func (a *agent) await(ctx context.Context, d *coordinator.Coordinator, s step) session.Op {
	ctx, cancel := context.WithTimeout(ctx, s.lasts)
	defer cancel()
	if s.tool == askTool {
		go func() {
			defer cancel()
			a.ask(ctx, d, s.lasts)
		}()
	}
	decided := make(chan session.Decision, 1)
	if s.held != "" {
		go a.hold(ctx, d, s.held, decided)
	}
	select {
	case <-ctx.Done():
		return ""
	case decision := <-decided:
		if decision == session.Deny {
			return session.OpInterrupt
		}
		return ""
	case action := <-a.actions:
		return action
	}
}

// run goes through the scenario until the agent is closed. A prompt starts its next turn at once.
func (a *agent) run(ctx context.Context, d *coordinator.Coordinator, post func(session.Update)) {
	facts := session.Facts{Title: a.title, Model: a.model, Basis: session.Basis{Since: time.Now()}}
	i := 0
	step := a.steps[i]
	for {
		now := time.Now()
		facts = a.after(facts, step, now)
		post(session.Update{Facts: new(facts), Claims: []session.Claim{
			{Source: session.Report, States: session.SetOf(step.state), Tool: step.tool, At: now, Why: "the demo's script"},
		}})
		action := a.await(ctx, d, step)
		if ctx.Err() != nil {
			return
		}
		switch action {
		case session.OpClose:
			post(session.Update{Gone: true})
			return
		case session.OpInterrupt:
			step.state = session.Idle
			step.tool = ""
			step.held = ""
			step.lasts = time.Minute
		case session.OpContinue:
			i = slices.IndexFunc(a.steps, working)
			step = a.steps[i]
		default:
			i = (i + 1) % len(a.steps)
			step = a.steps[i]
		}
	}
}

func working(s step) bool { return s.state == session.Running }

// after returns the facts once the step has begun.
func (a *agent) after(f session.Facts, s step, now time.Time) session.Facts {
	atRest := session.AtRest.Has(s.state)
	switch {
	case atRest && f.TurnStart.IsZero():
		return f
	case atRest:
		f.TurnEnd = now
	case f.TurnStart.IsZero() || !f.TurnEnd.IsZero():
		f.TurnStart = now
		f.TurnEnd = time.Time{}
	}
	tokens := session.Tokens{Input: 8400, Cached: 6700, Output: 1100}
	if f.Tokens != nil {
		tokens = tokens.Add(*f.Tokens)
	}
	f.Tokens = &tokens
	f.Context = &session.Context{Used: 60_000 + tokens.Input%120_000, Size: 200_000}
	if a.limited {
		f.Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: 62, ResetsAt: now.Truncate(time.Hour).Add(2 * time.Hour), At: now}}
	}
	if a.priced {
		f.CostUSD = new(float64(tokens.Output) / 2500)
	}
	if s.tool == "Edit" {
		f.Changes = &session.Changes{Files: 3, Added: new(int(tokens.Output) / 40), Removed: new(int(tokens.Output) / 220)}
	}
	return f
}
