// Package oracle says what AgentDeck must show of an agent, from what a person
// did to it and what the mock model served. It follows the manual, and imports
// none of AgentDeck's own code, so that it cannot share a mistake with it.
package oracle

import (
	"slices"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// State is a state as `agentdeck status --json` spells it.
type State string

// The states. Unlisted stands for a session that the status lacks.
const (
	Unlisted      State = "unlisted"
	Unknown       State = "unknown"
	Idle          State = "idle"
	Running       State = "running"
	Done          State = "done"
	Error         State = "error"
	NeedsInput    State = "needs_input"
	NeedsApproval State = "needs_approval"
)

// Phase is what the CLI is really doing.
type Phase int

// The phases.
const (
	Resting    Phase = iota
	Working          // in a turn that the mock holds
	Approving        // at an approval
	Asking           // at a question
	Compacting       // in a compaction that the mock holds
	Shelling         // in the person's own shell command, which the mock holds
	Gone
)

// Prompt is a prompt, and the mock's script for it.
type Prompt struct {
	*mockmodel.Turn
	Keyword mockmodel.Keyword
	// Continue is set if it is the text that Continue sends.
	Continue bool
}

// Agent follows one CLI. Each method is something that has just been done to it.
type Agent struct {
	// Uncounted is set if the CLI keeps no total of tokens, so that none may be shown.
	Uncounted bool

	phase     Phase
	suspended bool
	// rest holds the states that are right once the CLI rests.
	rest []State
	// current is the newest prompt that has begun, and ahead one that waits in the CLI itself.
	current, ahead *Prompt
	queue          []*Prompt
	// held is set while the queue must wait, although the CLI may be at rest.
	held bool

	// delivered is every prompt that the model must have been given, in order.
	delivered []*Prompt
	// overlooked turns may be in the model's log or not.
	overlooked []*mockmodel.Turn
	// spent holds the turns whose tokens the conversation on show has paid for.
	spent []*mockmodel.Turn
	// onlyTotalIsWhole is set once a rewind has left the CLI no record but its total, which has the title's tokens too.
	onlyTotalIsWhole bool
	// finished counts the turns that ended well since the history was last cut or replaced.
	finished int

	step  step
	alert alert
}

// New returns the oracle of a CLI that has just started.
func New() *Agent {
	a := &Agent{rest: []State{Idle}}
	a.start()
	return a
}

// start is the start of a process, which may begin as a launcher and only then become the CLI.
func (a *Agent) start() {
	a.pass(append(a.inPassing(), Unlisted)...)
	a.pass(a.states()...)
}

// Phase returns what the CLI is doing, or was doing when it was suspended.
func (a *Agent) Phase() Phase { return a.phase }

// Suspended reports whether the CLI is stopped.
func (a *Agent) Suspended() bool { return a.suspended }

// Current returns the newest prompt that has begun.
func (a *Agent) Current() *Prompt { return a.current }

// Ahead returns the prompt that was typed ahead and has not begun, if any.
func (a *Agent) Ahead() *Prompt { return a.ahead }

// Queued counts the prompts that AgentDeck holds.
func (a *Agent) Queued() int { return len(a.queue) }

// ContinueQueued reports whether one of them is a Continue.
func (a *Agent) ContinueQueued() bool { return slices.ContainsFunc(a.queue, isContinue) }

// Finished counts the turns that ended well since the history was last cut or replaced.
func (a *Agent) Finished() int { return a.finished }

func isContinue(p *Prompt) bool { return p.Continue }

// Submit is a prompt that the person enters at rest.
func (a *Agent) Submit(p *Prompt) {
	a.current = p
	a.delivered = append(a.delivered, p)
	a.spent = append(a.spent, p.Turn)
	a.alert.owed = false
	a.pass(Running)
	switch p.Keyword {
	case mockmodel.Slow, mockmodel.Tool:
		a.phase = Working
	case mockmodel.Bash:
		a.phase = Approving
		a.announce(NeedsApproval)
	case mockmodel.Ask:
		a.phase = Asking
		a.announce(NeedsInput)
	case mockmodel.Fail:
		a.phase = Resting
		a.rest = []State{Error}
		a.held = true
		a.announce(Error)
	default:
		a.Finish()
	}
}

// TypeAhead is a prompt that the person enters during a turn, for the CLI to take up afterwards.
func (a *Agent) TypeAhead(p *Prompt) { a.ahead = p }

// Finish lets the turn end well: the mock releases it, or the person approves or answers.
func (a *Agent) Finish() {
	a.finished++
	a.pass(Running)
	if a.ahead != nil {
		a.takeAhead()
		return
	}
	a.phase = Resting
	a.rest = []State{Done}
	a.held = false
	a.announce(Done)
	a.deliver()
}

func (a *Agent) takeAhead() {
	next := a.ahead
	a.ahead = nil
	a.Submit(next)
}

// deliver sends the first prompt of the queue, if its time has come.
func (a *Agent) deliver() {
	if len(a.queue) == 0 || a.held || a.phase != Resting || a.suspended {
		return
	}
	next := a.queue[0]
	a.queue = a.queue[1:]
	a.Submit(next)
}

// DialogLag is how long the manual lets a dialog stay on screen after its answer, before it counts again.
const DialogLag = 2 * time.Second

// ApprovalStays says that an answered approval was still on screen after [DialogLag]. It may then be told once more.
func (a *Agent) ApprovalStays() {
	a.pass(Running, NeedsApproval)
	a.step.news = append(a.step.news, NeedsApproval)
}

// Stop is an interrupt or a denial in the pane, after which the CLI rests. A prompt typed ahead is not sent.
func (a *Agent) Stop() {
	a.phase = Resting
	a.rest = []State{Idle}
	a.held = true
	a.ahead = nil
	a.alert.owed = false
	a.pass(Running)
	a.pass(Idle)
}

// SkipAhead is an interrupt in the pane, after which the CLI takes up the prompt that was typed ahead.
func (a *Agent) SkipAhead() {
	a.pass(Running, Idle)
	a.takeAhead()
}

// Interrupt is AgentDeck's Interrupt, which also takes back a queued Continue.
func (a *Agent) Interrupt() {
	if a.ahead != nil {
		// The CLI may begin it, and must then be stopped again.
		a.pass(Running, Idle)
		a.Overlook(a.ahead.Turn)
	}
	a.queue = slices.DeleteFunc(a.queue, isContinue)
	a.Stop()
}

// Unrecorded says that the CLI keeps no count of the current turn's tokens.
func (a *Agent) Unrecorded() {
	a.spent = slices.DeleteFunc(a.spent, func(t *mockmodel.Turn) bool { return t == a.current.Turn })
}

// Queue is AgentDeck's Queue. Between turns it lifts a hold: the person has seen how things stand.
func (a *Agent) Queue(p *Prompt) {
	a.queue = append(a.queue, p)
	a.held = false
	a.deliver()
}

// Continue is AgentDeck's Continue. At rest it goes before the queue, in place of one that was queued.
func (a *Agent) Continue(p *Prompt) {
	switch {
	case a.phase == Resting:
		a.queue = slices.DeleteFunc(a.queue, isContinue)
		a.Submit(p)
	case !a.ContinueQueued():
		a.queue = append(a.queue, p)
	}
}

// Shell begins the person's own shell command.
func (a *Agent) Shell() { a.beginShellOrCompact(Shelling) }

// Compact begins a compaction.
func (a *Agent) Compact() {
	a.finished = 0
	a.beginShellOrCompact(Compacting)
}

// Spend counts the tokens of a request that answers no prompt.
func (a *Agent) Spend(turn *mockmodel.Turn) { a.spent = append(a.spent, turn) }

func (a *Agent) beginShellOrCompact(phase Phase) {
	a.phase = phase
	a.atPane()
}

// EndShellOrCompact ends a shell command or a compaction. Neither is news, so the agent is as it was before.
// But if the CLI has the model reply to it, that is a turn like any other.
func (a *Agent) EndShellOrCompact(reply *Prompt) {
	if reply != nil {
		a.pass(a.states()...)
		a.Submit(reply)
		return
	}
	a.pass(a.inPassing()...)
	a.phase = Resting
	a.pass(a.states()...)
	a.deliver()
}

// Rewind takes back the last turn. What it cost stays spent.
func (a *Agent) Rewind() {
	a.finished = 0
	a.rest = append(a.rest, Idle)
	a.atPane()
}

// DeleteRewound says that the CLI deletes the replies that a rewind takes back.
func (a *Agent) DeleteRewound() { a.onlyTotalIsWhole = true }

// Clear starts a new conversation.
func (a *Agent) Clear() {
	a.pass(a.inPassing()...)
	a.spent = nil
	a.onlyTotalIsWhole = false
	a.finished = 0
	a.rest = []State{Idle}
	a.atPane()
}

// Fork goes on in a copy of the conversation, which has spent nothing yet.
func (a *Agent) Fork() { a.Clear() }

// Quit ends the CLI at rest, so that it leaves the list in silence.
func (a *Agent) Quit() {
	a.phase = Gone
	a.atPane()
}

// Resume takes the conversation up in a new process.
func (a *Agent) Resume() {
	a.phase = Resting
	a.rest = append(a.rest, Idle)
	a.start()
}

// atPane is something that the person does in the CLI between turns. They
// have then seen the last turn's result, so its alert may end.
func (a *Agent) atPane() {
	a.alert.owed = false
	a.pass(a.inPassing()...)
	a.pass(a.states()...)
}

// inPassing returns what may show while the CLI is in a menu, or carries out a command of its own.
func (a *Agent) inPassing() []State { return append([]State{Unknown, Idle, Running}, a.rest...) }

// Suspend is Ctrl-Z.
func (a *Agent) Suspend() {
	a.suspended = true
	a.alert.owed = false
	a.pass(Unknown)
}

// Foreground is fg. An open dialog needs the person again, and may say so.
func (a *Agent) Foreground() {
	a.suspended = false
	a.pass(append(a.states(), Unknown, Idle)...)
	if a.blocked() {
		a.pass(Running)
		a.announceQuietly(a.states()[0])
	}
	a.pass(a.states()...)
	a.deliver()
}

// Restart is a restart of AgentDeck, which changes nothing and repeats no notification.
func (a *Agent) Restart() {
	a.step.route = nil
	a.pass(Unlisted, Unknown, Idle)
	if a.blocked() {
		a.pass(Running) // a log cannot tell a tool that runs from one that waits
	}
	a.pass(a.states()...)
}

// FinishUnwatched lets the turn end well while AgentDeck is away. It is then unread, and need not ring.
func (a *Agent) FinishUnwatched() {
	a.Restart()
	a.finished++
	a.phase = Resting
	a.rest = []State{Done}
	a.held = false
	a.announceQuietly(Done)
	a.deliver()
}

func (a *Agent) blocked() bool { return !a.suspended && (a.phase == Approving || a.phase == Asking) }

// states returns the states that are right just now.
func (a *Agent) states() []State {
	if a.suspended {
		return []State{Unknown}
	}
	switch a.phase {
	case Working:
		return []State{Running}
	case Approving:
		return []State{NeedsApproval}
	case Asking:
		return []State{NeedsInput}
	case Gone:
		return []State{Unlisted}
	case Compacting, Shelling:
		return append([]State{Running}, a.rest...)
	default:
		return slices.Clone(a.rest)
	}
}
