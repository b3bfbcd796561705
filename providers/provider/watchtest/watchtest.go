// Package watchtest runs a provider's watcher over files that a test writes, on a clock that the test owns.
package watchtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// Secret stands for conversation text. An update that holds it fails the test.
const Secret = "ZEBRA"

// Rig is a CLI's home folder, and what a watcher has made of it.
type Rig struct {
	*testing.T
	Home string
	Now  time.Time
	// Title is the pane's.
	Title string
	// Wait is what the last look returned.
	Wait provider.Wait

	Posts []session.Update
	Facts session.Facts
	// States are the verdicts after each post, since the last call of Never.
	States []session.State

	evidence session.Evidence
	look     provider.Look
}

// New returns a rig with an empty home.
func New(t *testing.T) *Rig {
	return &Rig{T: t, Home: t.TempDir(), Now: time.Now().Truncate(time.Second)}
}

// Drive starts a watcher, given the function by which it looks at the files. It has received no title yet.
func (r *Rig) Drive(look provider.Look) {
	r.look = look
	r.Title = ""
}

// Post takes an update from the watcher.
func (r *Rig) Post(u session.Update) {
	shown, err := json.Marshal(u)
	r.Must(err)
	text := fmt.Sprintf("%s %+v", shown, u.Facts)
	if strings.Contains(text, Secret) {
		r.Errorf("conversation text in %s", text)
	}
	for _, c := range u.Claims {
		r.evidence.Put(c)
	}
	r.evidence.LastActivity = u.LastActivity
	if u.Facts != nil {
		r.Facts = *u.Facts
	}
	r.Posts = append(r.Posts, u)
	r.States = append(r.States, r.Verdict().State)
}

// Must ends the test on an error.
func (r *Rig) Must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// Tick moves the clock by a millisecond, and returns the time.
func (r *Rig) Tick() time.Time {
	r.Pass(time.Millisecond)
	return r.Now
}

// Pass moves the clock, either way.
func (r *Rig) Pass(d time.Duration) { r.Now = r.Now.Add(d) }

// Stamp puts a time in place of $T.
func Stamp(line string, at time.Time) string {
	return strings.ReplaceAll(line, "$T", at.UTC().Format(time.RFC3339Nano))
}

// Append adds lines to a file below the home, each stamped with a tick of its own.
func (r *Rig) Append(name string, lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(Stamp(line, r.Tick()) + "\n")
	}
	r.write(name, os.O_APPEND, text.String())
}

// Write replaces a file below the home.
func (r *Rig) Write(name, content string) { r.write(name, os.O_TRUNC, content) }

func (r *Rig) write(name string, mode int, content string) {
	path := filepath.Join(r.Home, name)
	r.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, mode|os.O_CREATE|os.O_WRONLY, 0o600)
	r.Must(err)
	defer file.Close()
	_, err = file.WriteString(content)
	r.Must(err)
}

// LookOnce has the watcher look once, and reports whether it set a deadline.
func (r *Rig) LookOnce() bool {
	r.wake(nil)
	return !r.Wait.Deadline.IsZero()
}

// Deliver has the watcher look once, because of a note.
func (r *Rig) Deliver(n report.Note) { r.wake(&n) }

func (r *Rig) wake(note *report.Note) {
	wait, err := r.look(r.Context(), provider.Wakeup{Now: r.Now, Title: r.Title, Note: note})
	r.Must(err)
	r.Wait = wait
}

// Look has the watcher look now, and at each time that it asks for.
func (r *Rig) Look() {
	for r.LookOnce() {
		r.Now = r.Wait.Deadline
	}
}

// Verdict ranks what has been posted, along with more claims.
func (r *Rig) Verdict(more ...session.Claim) session.Verdict {
	evidence := r.evidence
	for _, c := range more {
		evidence.Put(c)
	}
	v, _ := evidence.Resolve(r.Now)
	return v
}

// Want looks, and ends the test unless the session has the given state and tool.
func (r *Rig) Want(state session.State, tool string) {
	r.Helper()
	r.Look()
	v := r.Verdict()
	if v.State != state || v.Tool != tool {
		r.Fatalf("got %v %q, want %v %q; claims: %+v", v.State, v.Tool, state, tool, r.evidence.Claims())
	}
}

// WantInput looks, and wants so many tokens sent, or with 0, no count at all.
func (r *Rig) WantInput(tokens int64) {
	r.Helper()
	r.Look()
	got := r.Facts.Tokens
	if tokens == 0 && got != nil {
		r.Fatalf("got tokens %+v, want no count", got)
	}
	if tokens != 0 && (got == nil || got.Input != tokens) {
		r.Fatalf("got tokens %+v, want %d in", got, tokens)
	}
}

// WantReplies is [Rig.WantInput] for n replies, each of 1010 tokens in (200 cached) and 50 out.
func (r *Rig) WantReplies(n int64) {
	r.Helper()
	r.WantInput(n * 1010)
	if n > 0 && *r.Facts.Tokens != (session.Tokens{Input: n * 1010, Cached: n * 200, Output: n * 50}) {
		r.Fatalf("got tokens %+v, want those of %d replies", r.Facts.Tokens, n)
	}
}

// Never ends the test if the session has been in a state since the last call.
func (r *Rig) Never(state session.State) {
	r.Helper()
	if slices.Contains(r.States, state) {
		r.Fatalf("went through %v", r.States)
	}
	r.States = nil
}

// Follow runs a Watch or Find in real time until the test ends. The function that it returns waits for a wanted value.
func Follow[T any](t *testing.T, run func(context.Context, *tail.Watcher, func(T)) error) (await func(wanted func(T) bool)) {
	values := make(chan T, 1000)
	ended := make(chan error)
	go func() { ended <- run(t.Context(), tail.NewWatcher(t.Context()), func(v T) { values <- v }) }()
	t.Cleanup(func() { <-ended })
	return func(wanted func(T) bool) {
		t.Helper()
		var last T
		for deadline := time.After(20 * time.Second); ; { // sooner than the watcher's sweep
			select {
			case last = <-values:
				if wanted(last) {
					return
				}
			case <-deadline:
				t.Fatalf("timed out; last got %+v", last)
			}
		}
	}
}

// Benchmark measures how fast a fresh log takes in a file of records.
func Benchmark(b *testing.B, records string, log tail.Log) {
	path := filepath.Join(b.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, []byte(records), 0o600); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(records)))
	b.ReportAllocs()
	for b.Loop() {
		log.Reset()
		if err := (&tail.File{Path: path}).Read(b.Context(), log); err != nil {
			b.Fatal(err)
		}
	}
}

// Feed returns a log that has taken the records. It gives them to a second too, and wipes that one's
// buffer after each: if the two then differ, the log keeps strings that it has not cloned, and the test fails.
func Feed[T any, L interface {
	*T
	tail.Log
}](t *testing.T, records string) L {
	t.Helper()
	kept, wiped := L(new(T)), L(new(T))
	for line := range strings.Lines(records) {
		buffer := []byte(line)
		if json.Valid(buffer) {
			kept.Record([]byte(line))
			wiped.Record(buffer)
			clear(buffer)
		}
	}
	if !reflect.DeepEqual(kept, wiped) {
		t.Errorf("%+v became %+v", kept, wiped)
	}
	return kept
}

// SetClockBack plays a turn, sets the clock back to before the agent started, and plays another.
// Each must be done, and stay so while the clock passes the old times again.
func (r *Rig) SetClockBack(turn func()) {
	r.Helper()
	turn()
	r.Want(session.Done, "")
	first := r.Verdict().At
	r.Pass(-time.Hour)
	r.LookOnce()
	if r.Verdict().State != session.Done || !r.Verdict().At.Equal(first) {
		r.Fatalf("the first turn became %+v", r.Verdict())
	}
	turn()
	for range 2 {
		r.Want(session.Done, "")
		if !r.Verdict().At.Before(first) {
			r.Fatalf("the second turn is dated %v, after the first at %v", r.Verdict().At, first)
		}
		r.Pass(2 * time.Hour)
	}
}
