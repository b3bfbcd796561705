package api

import "agentdeck/core/session"

// The inbox's methods.
var (
	// AskHuman puts a question in the inbox, and answers when that is answered. Hanging up withdraws it.
	AskHuman = Method[session.Question, session.Reply]{"ask_human"}
	// AwaitQuestion makes the calling inbox the place that a Focus on a question goes to. It answers with the asker's id.
	AwaitQuestion = Method[None, string]{"await_question"}
	// Peek returns the screen, or the question, of the session with the given id.
	Peek = Method[string, session.Peek]{"peek"}
	// Answer picks one of the options that [Peek] gave.
	Answer = Method[session.Answer, session.Option]{"answer"}
)
