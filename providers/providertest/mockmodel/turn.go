package mockmodel

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"sync"
)

// Keyword names what the model does in a turn. Unless it fails, a turn ends with a line of text.
type Keyword string

// The keywords. Those that hold wait for [Turn.Release].
const (
	Say       Keyword = "SAY"       // only the text
	Slow      Keyword = "SLOW"      // hold the text in mid-stream
	Tool      Keyword = "TOOL"      // hold a command that needs no approval
	Bash      Keyword = "BASH"      // a command that needs approval, and creates [Turn.Proof]
	SlowBash  Keyword = "SLOWBASH"  // the same, and then hold it
	FloodBash Keyword = "FLOODBASH" // the same as Bash, after more than a second of fast text
	Edit      Keyword = "EDIT"      // create two files, and edit one
	Ask       Keyword = "ASK"       // a question that blocks
	AskLater  Keyword = "ASKLATER"  // a question that does not block
	Sub       Keyword = "SUB"       // a subagent, whose text is held
	Fail      Keyword = "FAIL"      // HTTP 400, on every attempt
)

// Call is a tool call.
type Call struct {
	Name string
	// Args is a JSON object, or in the responses API a JSON string for a free-form tool.
	Args json.RawMessage
	// Namespace groups tools in the responses API.
	Namespace string
}

// Tools spell calls as one CLI wants them. A tool that it lacks is nil.
type Tools struct {
	// Run must be allowed without asking; its command is always cat. Guarded must ask.
	Run, Guarded func(command string) Call
	// Create and Replace get an absolute path, and whole lines.
	Create        func(path, content string) Call
	Replace       func(path, old, with string) Call
	Ask, AskLater func(question string) Call
	// Subagent returns the calls, one a reply, that start a subagent and wait for it.
	Subagent func(prompt string) []Call
}

// Ledger is what was served in completed agent replies: never in a cut stream, nor in a side request but by [Server.CountTitles].
type Ledger struct {
	Replies int   `json:"replies,omitempty"`
	Input   int64 `json:"input,omitempty"`
	Cached  int64 `json:"cached,omitempty"`
	Output  int64 `json:"output,omitempty"`
	Files   int   `json:"files,omitempty"`
	Added   int   `json:"added,omitempty"`
	Removed int   `json:"removed,omitempty"`
}

// Add returns the sum of l and m.
func (l Ledger) Add(m Ledger) Ledger {
	return Ledger{
		l.Replies + m.Replies, l.Input + m.Input, l.Cached + m.Cached, l.Output + m.Output,
		l.Files + m.Files, l.Added + m.Added, l.Removed + m.Removed,
	}
}

// Turn is a prompt and the replies that follow it.
type Turn struct {
	// Prompt is the text to give the CLI.
	Prompt string
	// Proof is the file that a command which needs approval creates.
	Proof string

	server  *Server
	script  []step
	closing string // the last text, if it is not the usual one
	gate    *gate
	child   *Turn
	delay   sync.Mutex // held while no reply may begin
	step    int
	served  Ledger
	titles  Ledger
}

type step struct {
	call       Call
	edits      Ledger
	hold, fail bool
	flood      bool
}

// Turn prepares the replies to one prompt, for a CLI that works in dir.
func (s *Server) Turn(k Keyword, tools Tools, dir string) *Turn {
	t := &Turn{server: s, gate: newGate()}
	s.t.Cleanup(t.Release)
	s.mu.Lock()
	name := fmt.Sprint(Marker, len(s.turns)+1)
	t.Prompt = string(k) + " " + name
	s.turns[t.Prompt] = t
	s.mu.Unlock()

	t.Proof = filepath.Join(dir, name)
	script := t.write(k, tools)
	s.mu.Lock()
	defer s.mu.Unlock()
	t.script = script
	return t
}

// write returns the script for a keyword.
func (t *Turn) write(k Keyword, tools Tools) (script []step) {
	const question = "Which " + Marker + "?"
	dir, name := filepath.Split(t.Proof)
	switch k {
	case Slow:
		return []step{{hold: true}}
	case Tool:
		return []step{{call: tools.Run(t.gate.command(t.server.t, t.Proof))}}
	case Bash:
		return []step{{call: tools.Guarded("touch " + name)}}
	case FloodBash:
		return []step{{call: tools.Guarded("touch " + name), flood: true}}
	case SlowBash:
		return []step{{call: tools.Guarded("touch " + name + " && " + t.gate.command(t.server.t, t.Proof))}}
	case Edit:
		a, b := t.Proof+"a.txt", t.Proof+"b.txt"
		return []step{
			{call: tools.Create(a, "one\ntwo\nthree\nfour\n"), edits: Ledger{Files: 1, Added: 4}},
			{call: tools.Replace(a, "two\n", "2a\n2b\n2c\n"), edits: Ledger{Added: 3, Removed: 1}},
			{call: tools.Create(b, Marker+"\nend\n"), edits: Ledger{Files: 1, Added: 2}},
		}
	case Ask:
		return []step{{call: tools.Ask(question)}}
	case AskLater:
		return []step{{call: tools.AskLater(question)}}
	case Sub:
		t.child = t.server.Turn(Slow, tools, dir)
		t.gate = t.child.gate
		for _, call := range tools.Subagent(t.child.Prompt) {
			script = append(script, step{call: call})
		}
	case Fail:
		return []step{{fail: true}}
	}
	return script
}

// After lets no reply to the turn begin while f runs.
func (t *Turn) After(f func()) {
	t.delay.Lock()
	defer t.delay.Unlock()
	f()
}

// Held reports whether the stream or the command has reached the point where it waits.
func (t *Turn) Held() bool { return t.gate.reached.Load() }

// Release lets the held stream or command finish. It may be called at any time, and again.
func (t *Turn) Release() { t.gate.release() }

// Served returns the turn's ledger, its subagent's included.
func (t *Turn) Served() Ledger {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if t.child != nil {
		return t.served.Add(t.child.served)
	}
	return t.served
}

// Titles returns what was served in the requests for a title that quote the turn's prompt.
func (t *Turn) Titles() Ledger {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	return t.titles
}
