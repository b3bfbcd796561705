package demo

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
)

// Choices offers the CLIs and the folders of the script.
func (s *Script) Choices() session.Choices {
	choices := session.Choices{Auto: true}
	for _, cli := range catalog.Builtin().All() {
		if slices.Contains(s.clis, cli.Name) {
			choices.Starters = append(choices.Starters, session.Starter{Name: cli.Name, Label: cli.Label, Resumes: true})
		}
	}
	for _, c := range pastWork {
		if !slices.Contains(choices.Dirs, c.dir) {
			choices.Dirs = append(choices.Dirs, c.dir)
		}
	}
	return choices
}

// Past lists a CLI's scripted conversations, newest first.
func (s *Script) Past(starter string) session.Choices {
	choices := session.Choices{Auto: true}
	for _, p := range slices.Backward(s.past()) {
		if p.Provider == starter && s.began.Sub(p.At) < 48*time.Hour {
			choices.Past = append(choices.Past, p.Past)
		}
	}
	return choices
}

// Launch adds a scripted agent, whatever the intent's folder, and waits until d lists it.
func (s *Script) Launch(ctx context.Context, in session.Intent, d deck.Follower) (session.Result, error) {
	played, err := s.scenarioFor(in)
	if err != nil {
		return session.Result{}, err
	}
	a := s.add(played)
	select {
	case s.arrivals <- a:
	case <-ctx.Done():
		return session.Result{}, ctx.Err()
	}
	for status, err := range d.Follow(ctx) {
		id := a.listedAs(status)
		if err == nil && id != "" {
			return session.Result{Session: id, Message: message.New("demo_started", "Demo: a scripted agent")}, nil
		}
	}
	return session.Result{}, ctx.Err()
}

func (s *Script) scenarioFor(in session.Intent) (scenario, error) {
	want := in.Launch
	if !slices.Contains(s.clis, want.Starter) {
		return scenario{}, message.New("demo_lacks_cli", "the demo has only {known}", strings.Join(s.clis, ", "))
	}
	played := scenario{provider: want.Starter, title: path.Base(want.Dir), dir: want.Dir, model: "demo-fast", steps: []step{
		{state: session.Idle, lasts: time.Hour},
		{state: session.Running, tool: "Edit", lasts: 12 * time.Second},
		{state: session.Done, lasts: time.Minute},
	}}
	if in.Prompt != "" {
		played.steps[0].lasts = time.Second
	}
	if in.Op == session.OpNew {
		return played, nil
	}
	for _, p := range slices.Backward(s.past()) {
		if p.Provider == want.Starter && strings.HasPrefix(p.ID, want.Conversation) {
			played.title = p.Title
			played.dir = p.Dir
			return played, nil
		}
	}
	return scenario{}, message.New("no_past_session", "{starter} has no past session", want.Starter)
}

// add makes an agent that the controls reach.
func (s *Script) add(played scenario) *agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &agent{scenario: played, thread: fmt.Sprint("demo-", len(s.agents)), actions: make(chan session.Op, 1)}
	s.agents = append(s.agents, a)
	return a
}
