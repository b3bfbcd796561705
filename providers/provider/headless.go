package provider

import (
	"context"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// Headless is a provider whose CLI can do a task with no terminal, and tells of it in lines of JSON.
type Headless interface {
	// Invoke says how to start a job. It refuses a limit that the CLI cannot honour, and writes no file.
	Invoke(Job) (Invocation, error)
	// Decoder returns what reads one run's output, a record at a time.
	Decoder() Decoder
}

// Decoder reads the output of one run.
type Decoder interface {
	// Decode notes in w what a record says. It ignores one that it does not know.
	Decode(record gjson.Result, w *Work)
}

// Accountant is a [Decoder] whose CLI keeps numbers in its own files that its output lacks, or gives only at the end.
type Accountant interface {
	// Account catches up with those files, for a run in dir. What cannot be read is left out.
	Account(ctx context.Context, site Site, dir string) session.Facts
}

// CallReader is a [Decoder] whose output leaves out tool calls that the CLI's own files have.
type CallReader interface {
	ReadCalls(ctx context.Context, site Site) Calls
}

// FailureReader is a [Decoder] whose CLI gives a status or an error type with a failure.
type FailureReader interface {
	// Failure returns the reason for the latest failure that no reply has followed, or "".
	Failure() session.Reason
}

// Calls is what a run's output does not say of its tool calls.
type Calls struct {
	// Running names the tool that runs now, if any.
	Running string
	// Refused counts the calls that were refused, besides those in the output.
	Refused int
	// RefusalsUnknown is set if this version of the CLI leaves refused calls out of its output, and they cannot be counted.
	RefusalsUnknown bool
}
