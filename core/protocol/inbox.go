package protocol

import "agentdeck/core/session"

// The inbox's methods.
var (
	// AskHuman puts a question in the inbox, and answers when that is answered. Hanging up withdraws it.
	// The question is only in the coordinator's memory, so a version that takes over must be asked again.
	AskHuman = Method[session.Question, session.Reply]{Op: "ask_human", Wait: Wait{Unbounded: true, Retry: RetryAfterUpgrade}}
	// Hold offers the calling agent's request for approval in the inbox, and answers when that is decided there.
	// Hanging up withdraws it. It is never asked twice, since the CLI's own dialog is open too.
	Hold = Method[session.Request, session.Decision]{Op: "hold", Wait: Wait{Unbounded: true}}
	// AwaitQuestion makes the calling inbox the place that a Focus on a question goes to. It answers with the asker's id.
	AwaitQuestion = Method[None, string]{Op: "await_question", Wait: Wait{Unbounded: true}}
	// AwaitWindow is how the app offers its window for a Focus on a question or a task. It answers with that session's id.
	AwaitWindow = Method[None, string]{Op: "await_window", Wait: Wait{Unbounded: true}}
	// Peek returns the screen, the question or the held request of the session with the given id.
	Peek = Method[string, session.Peek]{Op: "peek"}
	// Answer picks one of the options that [Peek] gave.
	Answer = Method[session.Answer, session.Option]{Op: "answer"}
	// LinkPeek and LinkAnswer are [Peek] and [Answer] as a link passes them on from another machine. The config must allow that.
	LinkPeek   = Method[RemotePeek, session.Peek]{Op: "link_peek"}
	LinkAnswer = Method[RemoteAnswer, session.Option]{Op: "link_answer"}
)

// RemotePeek asks for what one of this machine's sessions shows.
type RemotePeek struct {
	By      RemoteCaller `json:"by"`
	Session string       `json:"session"`
}

// RemoteAnswer answers one of this machine's sessions.
type RemoteAnswer struct {
	By     RemoteCaller   `json:"by"`
	Answer session.Answer `json:"answer"`
}

// RemoteCaller is who asks, as their own machine has identified them.
type RemoteCaller struct {
	Person  bool           `json:"person,omitempty"`
	Session string         `json:"session,omitempty"`
	Grants  session.Grants `json:"grants"`
}

// RemoteCallerOf returns a caller as it is sent to a host.
func RemoteCallerOf(c session.Caller) RemoteCaller {
	return RemoteCaller{Person: c.Person, Session: c.Session, Grants: c.Grants}
}

// Caller returns the caller, with an id that no session of this machine has.
func (c RemoteCaller) Caller() session.Caller {
	const maxID = 60
	caller := session.Caller{Person: c.Person, Grants: c.Grants}
	if c.Session != "" {
		caller.Session = session.Printable(c.Session, maxID) + "@link"
	}
	return caller
}
