// Package headless reads the output of a CLI that runs with no terminal.
package headless

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// MaxRecord is the length of the longest line of a task's output that is read.
const MaxRecord = 16 << 20

// Stream reads the standard output of one headless run. It is for one goroutine at a time.
type Stream struct {
	decoder provider.Decoder // nil for a CLI with no headless mode
	home    rules.Home
	work    provider.Work
	skipped int
	// fromFiles is what the CLI's own files last said.
	fromFiles session.Facts
	calls     provider.Calls
}

// NewStream returns a reader for the output of a CLI that works in dir.
func NewStream(c *catalog.Catalog, name, dir string) *Stream {
	cli := c.Named(name)
	s := &Stream{home: cli.Home, work: provider.Work{Dir: dir}}
	if h, ok := cli.Provider.(provider.Headless); ok {
		s.decoder = h.Decoder()
	}
	return s
}

// Read takes a line, which it does not keep, and returns what it tells of. One that is cut,
// huge or no JSON is skipped, and so is one on which the CLI's package panics.
func (s *Stream) Read(line []byte) (events []provider.Event) {
	if s.decoder == nil || len(line) > MaxRecord || !gjson.ValidBytes(line) {
		s.skipped++
		return nil
	}
	err := provider.Recover(func() error {
		s.decoder.Decode(gjson.ParseBytes(line), &s.work)
		return nil
	})
	if err != nil {
		s.skipped++
	}
	events, s.work.Events = s.work.Events, nil
	return events
}

// Recount catches up with the CLI's own files, for the numbers that its output lacks.
// Nothing else in a stream does I/O. getenv reads the variables that the CLI has.
func (s *Stream) Recount(ctx context.Context, getenv func(name string) string) {
	a, ok := s.decoder.(provider.Accountant)
	if !ok {
		return
	}
	user := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	home := s.home.Resolve(map[string]string{s.home.Env: getenv(s.home.Env)}, s.work.Dir, user)
	err := provider.Recover(func() error {
		site := provider.Site{Home: home, UserHome: user, Getenv: getenv}
		s.fromFiles = a.Account(ctx, site, s.work.Dir)
		if reader, ok := s.decoder.(provider.CallReader); ok {
			s.calls = reader.ReadCalls(ctx, site)
		}
		return nil
	})
	if err != nil {
		s.fromFiles = session.Facts{} // the old numbers would stand still, and so be wrong
	}
}

// Facts returns the numbers so far. Output and files may each lag or leave a part out, so the fuller count is taken.
func (s *Stream) Facts() session.Facts {
	const maxModel = 80
	output := &s.work
	files := &s.fromFiles
	f := session.Facts{
		Model:   session.Printable(cmp.Or(files.Model, output.Model), maxModel),
		Tokens:  files.Tokens,
		Changes: output.Edits.Changes(),
		Skipped: s.skipped,
	}
	f.Conversation = cmp.Or(files.Conversation, output.Conversation)
	var inputInFiles int64
	if files.Tokens != nil {
		inputInFiles = files.Tokens.Input
	}
	if output.Tokens.Input > inputInFiles {
		f.Tokens = new(output.Tokens)
	}
	cost := output.Cost
	if files.CostUSD != nil {
		cost = max(cost, *files.CostUSD)
	}
	if cost > 0 {
		f.CostUSD = &cost
	}
	if files.Changes != nil && (f.Changes == nil || files.Changes.Files >= f.Changes.Files) {
		f.Changes = files.Changes
	}
	return f
}

// Tool returns the name of the tool that is running, or "".
func (s *Stream) Tool() string { return cmp.Or(s.work.Tool(), s.calls.Running) }

// Refusals counts the tool calls that would have needed approval, or is nil if the CLI does not tell.
func (s *Stream) Refusals() *int {
	if s.calls.RefusalsUnknown {
		return nil
	}
	return new(s.work.Refusals + s.calls.Refused)
}

// Outcome is how a task went. Its texts are as the agent or its API wrote them.
type Outcome struct {
	// Answer is the last that the agent said.
	Answer string
	// Why is set if it failed.
	Why string
	// Reason is the kind of that failure, if the CLI tells.
	Reason session.Reason
	// Turns counts the model's replies, and is zero if the CLI does not tell them apart.
	Turns int
}

// Outcome judges a run by its output and its exit status. Success needs the word of both.
func (s *Stream) Outcome(exit int) Outcome {
	w := &s.work
	o := Outcome{Answer: w.Answer, Why: w.Failure, Turns: w.Turns}
	if reader, ok := s.decoder.(provider.FailureReader); ok && o.Why != "" {
		o.Reason = reader.Failure()
	}
	switch {
	case o.Why != "":
	case exit != 0:
		o.Why = fmt.Sprintf("the CLI exited with status %d", exit)
	case !w.Ended:
		o.Why = "the CLI ended without a result"
	}
	return o
}
