package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/app/mail"
	"agentdeck/core/coordinator"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// mailAfter is when the demo's one message arrives.
const mailAfter = 40 * time.Second

// Peek makes up a screen for the agent's state.
func (s *Script) Peek(_ context.Context, target *session.Session) (session.Peek, error) {
	lines := []string{"> " + target.Title, "", "  Read src/main.go", "  Edit src/main.go  +12 -3", ""}
	peek := session.Peek{Top: len(lines)}
	switch target.State {
	case session.NeedsApproval:
		lines = append(lines, "Run this command?", "", "    make test", "")
		peek.Options = []session.Option{{Label: "Yes"}, {Label: "No"}}
	case session.NeedsInput:
		lines = append(lines, "Which tests should be kept?", "")
		peek.Options = []session.Option{{Label: "All of them"}, {Label: "Only the fast ones"}}
	case session.Running:
		lines = append(lines, "Working…")
	case session.Error:
		lines = append(lines, "The model's service did not answer.")
	default:
		lines = append(lines, "All done. This screen is scripted, as the agent is.")
	}
	for i, o := range peek.Options {
		lines = append(lines, fmt.Sprintf("  %d. %s", i+1, o.Label))
		peek.Fingerprint = fmt.Sprint(target.Since.UnixNano())
	}
	peek.Text = strings.Join(lines, "\n")
	return peek, nil
}

// Answer lets the agent go on, whichever option is picked.
func (s *Script) Answer(ctx context.Context, target *session.Session, _ func() session.State, a session.Answer) (session.Option, error) {
	peek, _ := s.Peek(ctx, target) // it cannot fail
	picked, err := peek.Pick(a)
	if err == nil {
		s.signal(target, session.OpFocus)
	}
	return picked, err
}

// ask puts the agent's question in the inbox, and waits until that is answered or has timed out.
func (a *agent) ask(ctx context.Context, d *coordinator.Coordinator, timeout time.Duration) {
	sessions := d.Status().Sessions
	i := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Thread == a.thread })
	if i < 0 {
		return
	}
	q := session.Question{Text: "Should the totals be rounded for each line, or once for the whole invoice?", Timeout: timeout}
	q.Options = []string{"For each line", "Once, at the end"}
	_, _ = d.Ask(ctx, sessions[i].ID, q) // the script goes on either way
}

// WriteToPerson has the first agent send one message, unless that of an earlier demo is still there.
func WriteToPerson(ctx context.Context, d *coordinator.Coordinator, boxes *mail.Boxes) {
	if err := wake.Sleep(ctx, mailAfter); err != nil {
		return
	}
	status := d.Status()
	if status.Mail.Unread > 0 || len(status.Sessions) == 0 {
		return
	}
	letter := protocol.Letter{To: session.Human, Text: "The login test failed because of the clock, not the password.\nI have left a note in the test."}
	_, _ = boxes.Send(session.Caller{Session: status.Sessions[0].ID}, letter) // the demo goes on without
}

// taskEvents are the log of the scripted task, of which one comes every taskPace.
var taskEvents = []protocol.TaskEvent{
	{Kind: "text", Text: "I will read the change first."},
	{Kind: "tool", Tool: "Read", Text: "cart/total.go"},
	{Kind: "tool", Tool: "Grep", Text: "Total("},
	{Kind: "tool", Tool: "Read", Text: "cart/total_test.go"},
	{Kind: "text", Text: "One case has no test."},
}

const taskPace = 7 * time.Second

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

// TaskResult is like [Script.TaskLog].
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
