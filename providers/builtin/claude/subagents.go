package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// subagents are the transcripts of a conversation's subagents. A long one has thousands,
// of which a few are being written, so the others are summed once and set aside.
type subagents struct {
	// parent is the conversation's own totals, whose messages a subagent's file may repeat.
	parent *totals
	// active and settled are by path, and hold no transcript twice. settledSum is the sum of settled.
	active, settled map[string]*log
	settledSum      summary
	// outdated is set once a transcript has left settled, until settledSum is worked out again.
	outdated bool
	// listed has the folders that have been gone through.
	listed map[string]bool
}

// maxActive is how many transcripts are summed afresh at each look, before they are set aside.
const maxActive = 64

func newSubagents(parent *totals) subagents {
	return subagents{parent: parent, active: map[string]*log{}, settled: map[string]*log{}, listed: map[string]bool{}}
}

// summary is what several transcripts come to.
type summary struct {
	tokens   session.Tokens
	edits    provider.Edits
	carried  session.Carried
	skipped  int
	recorded time.Time
	// calls are the open ones, in no order.
	calls calls
	// lastWork is the newest record of those that have yet to answer.
	lastWork time.Time
}

func (s *summary) add(l *log) {
	s.tokens = s.tokens.Add(l.tokens).Add(l.carried.tokens)
	s.edits.Merge(&l.edits)
	s.edits.Merge(&l.carried.edits)
	l.carried.addTo(&s.carried)
	s.skipped += l.file.Skipped
	s.recorded = provider.Latest(s.recorded, l.recorded)
	s.calls = append(s.calls, l.calls...)
	if l.turn.Open() && !l.turn.Replied() {
		s.lastWork = provider.Latest(s.lastWork, l.turn.Last())
	}
}

func (s *summary) clone() summary {
	c := *s
	c.edits = provider.Edits{}
	c.edits.Merge(&s.edits)
	c.calls = slices.Clone(s.calls)
	return c
}

// read takes in the new records of the transcripts in the folders.
func (s *subagents) read(ctx context.Context, folders []string, written tail.Written) {
	for _, folder := range folders {
		names := written.In(folder)
		if !s.listed[folder] || !written.Known() {
			names = entryNames(folder)
			s.listed[folder] = true
		}
		for _, name := range names {
			if strings.HasPrefix(name, "agent-") && filepath.Ext(name) == ".jsonl" {
				s.readFile(ctx, filepath.Join(folder, name))
			}
		}
	}
	if len(s.active) > maxActive {
		s.settleAll()
	}
}

func entryNames(folder string) []string {
	entries, _ := os.ReadDir(folder) // no folder, no subagents
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (s *subagents) readFile(ctx context.Context, path string) {
	l := s.settled[path]
	if l != nil && l.file.Unchanged() {
		return
	}
	if l != nil {
		delete(s.settled, path)
		s.outdated = true
	}
	l = cmp.Or(l, s.active[path], &log{file: tail.File{Path: path}})
	s.active[path] = l
	l.parent = s.parent
	l.read(ctx)
}

func (s *subagents) settleAll() {
	for path, l := range s.active {
		s.settled[path] = l
		s.settledSum.add(l)
	}
	clear(s.active)
}

// sum returns what all of them come to.
func (s *subagents) sum() summary {
	if s.outdated {
		s.outdated = false
		s.settledSum = summary{}
		for _, l := range s.settled {
			s.settledSum.add(l)
		}
	}
	sum := s.settledSum.clone()
	for _, l := range s.active {
		sum.add(l)
	}
	return sum
}
