package task

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// stateViews has how each state shows as a session's, and reads in a notice.
var stateViews = map[protocol.TaskState]struct {
	state session.State
	news  string
}{
	protocol.TaskRunning: {state: session.Running, news: ""},
	protocol.TaskDone:    {state: session.Done, news: "is done"},
	protocol.TaskFailed:  {state: session.Error, news: "has failed"},
	protocol.TaskStopped: {state: session.Idle, news: "was stopped"},
}

// publish shows a task as a session on the deck, with nothing that quotes the agent. It needs the lock.
func (r *Runner) publish(t *task) {
	if t.Seen {
		r.options.Deck.Post(session.Update{Key: t.Guard.key(), Gone: true})
		return
	}
	place := session.Place{
		Provider: t.Provider, Dir: t.Dir, Task: t.Name, Seen: t.Started,
		Can: []session.Op{session.OpFocus, session.OpInterrupt, session.OpClose},
	}
	if t.Mode == session.Auto {
		place.Mode = session.Auto
	}
	if !t.Person {
		place.DelegatedBy = t.StartedBy
		place.Notice = t.noticeStage()
	}
	if t.Starter != (process{}) {
		place.Starter = t.Starter.key()
	}
	facts := session.Facts{Title: t.Name, Model: t.Model, Tokens: t.Tokens, CostUSD: t.CostUSD, TurnStart: t.Started, Recorded: t.Heard}
	facts.Basis = session.Basis{Since: t.Started, Conversation: t.Conversation}
	if t.Refusals != nil {
		facts.Refusals = *t.Refusals
	}
	if t.Changes != nil {
		facts.Changes = new(*t.Changes)
		facts.Changes.Paths = t.Edited
	}
	claim := session.Claim{Source: session.Report, States: session.SetOf(session.Running), Tool: t.Activity, At: t.Started, Why: "the task's supervisor"}
	if t.over {
		claim.States = session.SetOf(stateViews[t.State].state)
		claim.Tool = ""
		claim.Failure = t.Reason
		claim.At = t.Ended
		facts.TurnEnd = t.Ended
	}
	r.options.Deck.Post(session.Update{Key: t.Guard.key(), Place: &place, Facts: &facts, Claims: []session.Claim{claim}})
}

// Control carries out Focus, Interrupt or Close on a task's session.
func (r *Runner) Control(ctx context.Context, op session.Op, s *session.Session) (session.Result, error) {
	t, err := r.find(s.Task)
	if err == nil {
		err = s.Check(op)
	}
	switch {
	case err != nil:
		return session.Result{}, err
	case op == session.OpFocus && s.State == session.Running:
		return session.Result{Message: message.New("see_task_log", "A task; run agentdeck delegate logs -f {task}", s.Task)}, nil
	case op == session.OpFocus:
		r.dismiss(t)
		return session.Result{Message: message.New("see_task_result", "A task; run agentdeck delegate result {task}", s.Task)}, nil
	}
	if err := r.stop(ctx, t); err != nil {
		return session.Result{}, err
	}
	if op == session.OpClose {
		r.dismiss(t)
		return session.Result{Message: message.New("closed", "Closed")}, nil
	}
	r.options.Deck.Flush()
	return session.Result{Message: message.New("task_stopped", "Stopped")}, nil
}
