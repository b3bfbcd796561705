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
	// Peek returns the screen, the question or the held request of the session with the given id.
	Peek = Method[string, session.Peek]{Op: "peek"}
	// Answer picks one of the options that [Peek] gave.
	Answer = Method[session.Answer, session.Option]{Op: "answer"}
)
