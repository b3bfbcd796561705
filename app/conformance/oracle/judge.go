package oracle

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// Status is what AgentDeck said of the agent at one moment.
type Status struct {
	State State
	// Alert is the kind of its alert, if it has one. Ring is when that asked for a notification.
	Alert State
	Ring  time.Time
	// Tokens has only Input, Cached and Output.
	Tokens              mockmodel.Ledger
	Queued, Unconfirmed int
}

// step is what may happen between two agreements.
type step struct {
	// route has the states in their order. Those of one leg may alternate, and any leg may be too short to show.
	route [][]State
	// news has the alerts that may ring, in order.
	news []State
}

// alert is what is known of the agent's alert.
type alert struct {
	// owed is set while one must be listed, and loud until it has rung.
	owed, loud bool
	// rang is the newest ring that has been judged.
	rang time.Time
}

func (a *Agent) pass(states ...State) { a.step.route = append(a.step.route, states) }

func (a *Agent) announce(state State) {
	a.announceQuietly(state)
	a.alert.loud = true
}

func (a *Agent) announceQuietly(state State) {
	a.pass(state)
	a.step.news = append(a.step.news, state)
	a.alert.owed = true
	a.alert.loud = false
}

// Lacks returns how a status and the model's log fall short of what must come of the step, or nil.
func (a *Agent) Lacks(got Status, log []mockmodel.Arrival) error {
	prompts := a.promptsIn(log)
	if len(prompts) < len(a.delivered) {
		return fmt.Errorf("the model was never given %s", a.delivered[len(prompts)].Prompt)
	}
	if err := a.lacksProgress(); err != nil {
		return err
	}
	if want := a.states(); !slices.Contains(want, got.State) {
		return fmt.Errorf("the state is %s, want %s", got.State, want)
	}
	if got.Queued != len(a.queue) || got.Unconfirmed > 0 {
		return fmt.Errorf("%d prompts are queued and %d unconfirmed, want %d and none", got.Queued, got.Unconfirmed, len(a.queue))
	}
	want := a.tokens()
	if a.Uncounted {
		want = mockmodel.Ledger{}
	}
	isTotal := a.onlyTotalIsWhole && got.Tokens == want.Add(a.titleTokens())
	if a.phase == Resting && !a.suspended && got.Tokens != want && !isTotal {
		return fmt.Errorf("the tokens are %+v, but the model served %+v", got.Tokens, want)
	}
	var begun time.Time
	if len(prompts) > 0 {
		begun = prompts[len(prompts)-1].At
	}
	return a.lacksAlert(got, begun)
}

// lacksProgress returns nil once the model has got as far with the current turn as it can.
func (a *Agent) lacksProgress() error {
	p := a.current
	switch {
	case a.phase == Working && !p.Held():
		return fmt.Errorf("the model does not hold %s", p.Prompt)
	case a.alert.owed && a.phase == Resting && p.Served().Replies < p.replies():
		return fmt.Errorf("the model has not finished %s", p.Prompt)
	}
	return nil
}

// lacksAlert judges the alert of an agent whose newest turn began at the given time.
func (a *Agent) lacksAlert(got Status, begun time.Time) error {
	switch {
	case got.Alert != "" && got.Alert != got.State:
		return fmt.Errorf("a %s alert is listed, but the state is %s", got.Alert, got.State)
	case !a.alert.owed:
		return nil
	case got.Alert == "":
		return fmt.Errorf("%s has no alert", got.State)
	case a.alert.loud && (!got.Ring.After(begun) || !got.Ring.After(a.alert.rang)):
		return fmt.Errorf("%s did not ring", got.State)
	}
	return nil
}

// Forbids returns the first thing that must not have happened in the step so far, or nil.
func (a *Agent) Forbids(history []Status, log []mockmodel.Arrival) error {
	return errors.Join(a.forbidsPrompts(log), a.forbidsStates(history), a.forbidsRings(history))
}

func (a *Agent) forbidsPrompts(log []mockmodel.Arrival) error {
	for i, got := range a.promptsIn(log) {
		if i >= len(a.delivered) {
			return fmt.Errorf("the model was given %s, which was not due", got.Turn.Prompt)
		}
		want := a.delivered[i]
		if got.Turn != want.Turn {
			return fmt.Errorf("the model was given %s in place of %s", got.Turn.Prompt, want.Prompt)
		}
		if want.Served().Replies > want.replies() {
			return fmt.Errorf("the model was given %s more than once", want.Prompt)
		}
	}
	return nil
}

func (a *Agent) forbidsStates(history []Status) error {
	route := a.step.route
	var seen []State
	for _, got := range history {
		seen = append(seen, got.State)
		leg := slices.IndexFunc(route, func(leg []State) bool { return slices.Contains(leg, got.State) })
		if leg < 0 {
			return fmt.Errorf("the state went through %v, want at most %v", slices.Compact(seen), slices.CompactFunc(slices.Clone(a.step.route), slices.Equal))
		}
		route = route[leg:]
	}
	return nil
}

func (a *Agent) forbidsRings(history []Status) error {
	news := a.step.news
	last := a.alert.rang
	var rung []State
	for _, got := range history {
		if !got.Ring.After(last) {
			continue
		}
		last = got.Ring
		rung = append(rung, got.Alert)
		i := slices.Index(news, got.Alert)
		if i < 0 {
			return fmt.Errorf("alerts rang for %v, want at most %v", rung, a.step.news)
		}
		news = news[i+1:]
	}
	return nil
}

// Agree ends a step of which neither [Agent.Lacks] nor [Agent.Forbids] has anything to say.
func (a *Agent) Agree(history []Status) {
	for _, got := range history {
		if got.Ring.After(a.alert.rang) {
			a.alert.rang = got.Ring
		}
	}
	a.alert.loud = false
	a.step = step{route: [][]State{a.states()}}
}

// Overlook leaves a turn out of the comparison with the model's log, because it may or may not be in it.
func (a *Agent) Overlook(turn *mockmodel.Turn) { a.overlooked = append(a.overlooked, turn) }

func (a *Agent) promptsIn(log []mockmodel.Arrival) []mockmodel.Arrival {
	return slices.DeleteFunc(slices.Clone(log), func(got mockmodel.Arrival) bool { return slices.Contains(a.overlooked, got.Turn) })
}

func (a *Agent) tokens() mockmodel.Ledger {
	var sum mockmodel.Ledger
	for _, turn := range a.spent {
		sum = sum.Add(turn.Served())
	}
	return mockmodel.Ledger{Input: sum.Input, Cached: sum.Cached, Output: sum.Output}
}

func (a *Agent) titleTokens() (sum mockmodel.Ledger) {
	for _, turn := range a.spent {
		sum = sum.Add(turn.Titles())
	}
	return sum
}

// replies returns how many the model gives to a prompt whose turn runs to its end.
func (p *Prompt) replies() int {
	switch p.Keyword {
	case mockmodel.Fail:
		return 0
	case mockmodel.Say, mockmodel.Slow:
		return 1
	default:
		return 2 // a call, and the text after it
	}
}
