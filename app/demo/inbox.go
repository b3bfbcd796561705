package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"agentdeck/app/mail"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// mailAfter is when the demo's one message arrives.
const mailAfter = 20 * time.Second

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
	id := a.listedAs(d.Status())
	if id == "" {
		return
	}
	q := session.Question{Text: "Should the totals be rounded for each line, or once for the whole invoice?", Timeout: timeout}
	q.Options = []string{"For each line", "Once, at the end"}
	_, _ = d.Ask(ctx, id, q) // the script goes on either way
}

// hold puts the agent's request to run a command in the inbox, and sends on the decision if one comes before ctx ends.
func (a *agent) hold(ctx context.Context, d *coordinator.Coordinator, command string, decided chan<- session.Decision) {
	request := session.Request{Text: "Bash\n\n" + command, Rule: "commands that start with npm install"}
	decision, err := d.Hold(ctx, a.listedAs(d.Status()), request)
	if err == nil {
		decided <- decision
	}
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
	const text = "The login test failed because of the clock, not the password.\nI have left a note in the test."
	letter := protocol.Letter{To: session.Human, Text: text}
	_, _ = boxes.Send(session.Caller{Session: status.Sessions[0].ID}, letter) // the demo goes on without
}
