package protocol

import (
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Do carries out an intent.
var Do = Method[Intent, Result]{Op: "do"}

// Intent is a [session.Intent] as it is sent.
type Intent struct {
	Op        session.Op `json:"op"`
	Target    string     `json:"target,omitempty"`
	Afar      bool       `json:"afar,omitempty"`
	Tentative bool       `json:"tentative,omitempty"`
	// Text is the operation's own parameter: a prompt, a title, a time such as "15m" or "tomorrow", key=JSON, or an activation token.
	Text   string         `json:"text,omitempty"`
	To     string         `json:"to,omitempty"`
	Launch session.Launch `json:"launch,omitzero"`
}

// tomorrow is the text of a pause that lasts until the next morning.
const tomorrow = "tomorrow"

// IntentOf returns in as it is sent.
func IntentOf(in session.Intent) Intent {
	sent := Intent{Op: in.Op, Target: in.Target, Afar: in.Afar, Tentative: in.Tentative, To: in.To, Launch: in.Launch}
	switch in.Op {
	case session.OpQueue, session.OpNew, session.OpResume:
		sent.Text = in.Prompt
	case session.OpFocus:
		sent.Text = in.ActivationToken
	case session.OpRename:
		sent.Text = in.Title
	case session.OpSnooze, session.OpPause:
		sent.Text = in.Duration.String()
		if in.UntilTomorrow {
			sent.Text = tomorrow
		}
	case session.OpPrefer:
		sent.Text = in.Preference.Key + "=" + in.Preference.JSON
	}
	return sent
}

// Domain returns the intent with its text decoded, or why that does not suit the operation.
func (i Intent) Domain() (session.Intent, error) {
	in := session.Intent{Op: i.Op, Target: i.Target, Afar: i.Afar, Tentative: i.Tentative, To: i.To, Launch: i.Launch}
	switch {
	case i.Op == session.OpQueue, i.Op == session.OpNew, i.Op == session.OpResume:
		in.Prompt = i.Text
	case i.Op == session.OpFocus:
		in.ActivationToken = i.Text
	case i.Op == session.OpRename:
		in.Title = i.Text
	case i.Op == session.OpPrefer:
		in.Preference.Key, in.Preference.JSON, _ = strings.Cut(i.Text, "=")
	case i.Op == session.OpPause && i.Text == tomorrow:
		in.UntilTomorrow = true
	case i.Op == session.OpPause, i.Op == session.OpSnooze:
		length, err := time.ParseDuration(i.Text)
		if err != nil || length < 0 {
			return in, message.New("bad_duration", "cannot {op} for {text:q}; give a time such as 15m", i.Op, i.Text)
		}
		in.Duration = length
	}
	return in, nil
}

// Result is a [session.Result] as it is sent.
type Result struct {
	Session string          `json:"session,omitempty"`
	Message string          `json:"message"`
	Detail  message.Message `json:"message_detail,omitzero"`
	Reached session.Reach   `json:"reached,omitempty"`
	Unseen  bool            `json:"unseen,omitempty"`
	Viewers session.Viewers `json:"ssh_ports,omitempty"`
	Choices session.Choices `json:"choices,omitzero"`
}

// ResultOf returns r as it is sent.
func ResultOf(r session.Result) Result {
	return Result{
		Session: r.Session,
		Message: r.Message.Text,
		Detail:  r.Message,
		Reached: r.Reached,
		Unseen:  r.Unseen,
		Viewers: r.Viewers,
		Choices: r.Choices,
	}
}

// Domain returns the result as it was before it was sent.
func (r Result) Domain() session.Result {
	return session.Result{
		Session: r.Session,
		Message: message.Received(r.Message, r.Detail),
		Reached: r.Reached,
		Unseen:  r.Unseen,
		Viewers: r.Viewers,
		Choices: r.Choices,
	}
}
