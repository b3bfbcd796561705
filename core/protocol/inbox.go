package protocol

import "agentdeck/core/session"

// The inbox's methods.
var (
	// AskHuman puts a question in the inbox, and answers when that is answered. Hanging up withdraws it.
	// The question is only in the coordinator's memory, so a version that takes over must be asked again.
	AskHuman = Method[session.Question, session.Reply]{Op: "ask_human", Wait: Wait{Unbounded: true, Retry: RetryAfterUpgrade}}
	// AwaitQuestion makes the calling inbox the place that a Focus on a question goes to. It answers with the asker's id.
	AwaitQuestion = Method[None, string]{Op: "await_question", Wait: Wait{Unbounded: true}}
	// Peek returns the screen, or the question, of the session with the given id.
	Peek = Method[string, session.Peek]{Op: "peek"}
	// Answer picks one of the options that [Peek] gave.
	Answer = Method[session.Answer, session.Option]{Op: "answer"}
)
