package provider

import "runtime/debug"

// PanicError stands for a panic in a CLI's package. It lacks the panic's value, which may quote a conversation.
type PanicError struct {
	// Stack is for the log.
	Stack string
}

func (*PanicError) Error() string { return "AgentDeck has a bug; please report it, with the log" }

// Recover calls f, and returns a panic in it as a [PanicError].
// Whatever reads a CLI's files or messages runs under it, so that no record can end the program.
func Recover(f func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = &PanicError{Stack: string(debug.Stack())}
		}
	}()
	return f()
}
