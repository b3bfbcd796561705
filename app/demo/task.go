package demo

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// taskEvents are the log of the scripted task, of which one comes every taskPace.
var taskEvents = []protocol.TaskEvent{
	{Kind: "text", Text: "I will read the change first."},
	{Kind: "tool", Tool: "Read", Text: "cart/total.go"},
	{Kind: "tool", Tool: "Grep", Text: "Total("},
	{Kind: "tool", Tool: "Read", Text: "cart/total_test.go"},
	{Kind: "text", Text: "One case has no test."},
}

const taskPace = 4 * time.Second

// TaskLog answers for the scripted task, as it stands on d.
func (s *Script) TaskLog(ctx context.Context, d deck.Status, c protocol.TaskCursor) (protocol.TaskLogPart, error) {
	task, err := findTask(d, c.Name)
	if err != nil {
		return protocol.TaskLogPart{}, err
	}
	part := protocol.TaskLogPart{Alive: task.State == session.Running, Next: c.From}
	if c.Wait && part.Alive {
		err = wake.Sleep(ctx, time.Second)
	}
	for i, event := range taskEvents {
		event.At = task.TurnStart.Add(time.Duration(i) * taskPace)
		if int64(i) >= c.From && event.At.Before(time.Now()) {
			part.Events = append(part.Events, event)
			part.Next++
		}
	}
	return part, err
}

// TaskResult gives the scripted task's result, as the task stands on d.
func (s *Script) TaskResult(d deck.Status, name string) (protocol.TaskInfo, error) {
	task, err := findTask(d, name)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	info := protocol.TaskInfo{Name: task.Task, Provider: task.Provider, Session: task.ID, Dir: task.Dir, State: protocol.TaskStopped}
	if task.State == session.Done {
		info.State = protocol.TaskDone
		info.Result = "The change is sound. An empty cart has no test; add one to cart/total_test.go."
	}
	return info, nil
}

func findTask(d deck.Status, name string) (*session.Session, error) {
	i := slices.IndexFunc(d.Sessions, func(s session.Session) bool { return s.Task != "" && (s.Task == name || s.ID == name) })
	if i < 0 {
		return nil, message.New("demo_lacks_task", "the demo has no task {task}", name)
	}
	return &d.Sessions[i], nil
}
