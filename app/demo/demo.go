// Package demo plays scripted agents to the real coordinator.
package demo

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/discover"
)

// Script is the demo's agents.
type Script struct {
	players []*player
}

// player is an agent at work on its part.
type player struct {
	part
	cues chan session.Op // what the person has done to it
}

// New casts the parts, giving each to the next of the known CLIs.
func New(clis []string) *Script {
	s := new(Script)
	for i, p := range parts() {
		p.provider = clis[i%len(clis)]
		s.players = append(s.players, &player{p, make(chan session.Op, 1)})
	}
	return s
}

// Run plays the script over and over until ctx ends.
func (s *Script) Run(ctx context.Context, sink discover.Sink) {
	sink.Annotate(func(s *session.Snapshot) { s.Demo = true })
	var playing sync.WaitGroup
	for _, p := range s.players {
		key := session.Key{Host: session.Local, PID: os.Getpid(), Thread: p.title}
		post := func(u session.Update) {
			u.Key = key
			sink.Post(u)
		}
		place := &session.Place{Provider: p.provider, Dir: p.dir, Can: []session.Op{
			session.OpFocus, session.OpContinue, session.OpInterrupt, session.OpQueue, session.OpClose,
		}}
		post(session.Update{Place: place})
		playing.Go(func() { p.play(ctx, post) })
	}
	playing.Wait()
}

// play goes through the part until the agent is closed. A prompt starts its next turn at once.
func (p *player) play(ctx context.Context, post func(session.Update)) {
	facts := session.Facts{Title: p.title, Model: p.model}
	for i, step := 0, p.steps[0]; ; {
		now := time.Now()
		facts = p.after(facts, step, now)
		post(session.Update{Facts: new(facts), Claims: []session.Claim{
			{Source: session.Report, States: session.SetOf(step.state), Tool: step.tool, At: now, Why: "the demo's script"},
		}})
		var cue session.Op
		select {
		case <-ctx.Done():
			return
		case cue = <-p.cues:
		case <-time.After(step.lasts):
		}
		switch cue {
		case session.OpClose:
			post(session.Update{Gone: true})
			return
		case session.OpInterrupt:
			step.state, step.tool, step.lasts = session.Idle, "", time.Minute
		case session.OpContinue:
			i = slices.IndexFunc(p.steps, working)
			step = p.steps[i]
		default:
			i = (i + 1) % len(p.steps)
			step = p.steps[i]
		}
	}
}

func working(s step) bool { return s.state == session.Running }

// after returns the facts once the step has begun.
func (p *player) after(f session.Facts, s step, now time.Time) session.Facts {
	atRest := session.AtRest.Has(s.state)
	switch {
	case atRest && f.TurnStart.IsZero():
		return f
	case atRest:
		f.TurnEnd = now
	case f.TurnStart.IsZero() || !f.TurnEnd.IsZero():
		f.TurnStart, f.TurnEnd = now, time.Time{}
	}
	tokens := session.Tokens{Input: 8400, Cached: 6700, Output: 1100}
	if f.Tokens != nil {
		tokens = tokens.Add(*f.Tokens)
	}
	f.Tokens = &tokens
	if p.priced {
		f.CostUSD = new(float64(tokens.Output) / 2500)
	}
	if s.tool == "Edit" {
		f.Changes = &session.Changes{Files: 3, Added: new(int(tokens.Output) / 40), Removed: new(int(tokens.Output) / 220)}
	}
	return f
}
