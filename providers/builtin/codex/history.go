package codex

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// History implements [provider.Historian].
func (*codex) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	index := tail.File{Path: home(a.Home).index()}
	all := names{}
	_ = index.Read(ctx, all) // a session does without a name
	listed := map[string]bool{}
	read := func(path string) session.Past {
		var l log
		headless := false
		for line := range provider.HeadAndTail(path) {
			if l.rollout.id == "" { // until the header
				headless = text(line, "payload.source") == "exec"
			}
			l.rollout.Record(line)
		}
		id := l.rollout.id
		if l.parentID() != "" || listed[id] { // a thread that was rewound has several rollouts
			return session.Past{}
		}
		listed[id] = true
		return session.Past{ID: id, Dir: l.rollout.dir, Title: home(a.Home).title(ctx, id, all[id]), Headless: headless}
	}
	return provider.Archive{Root: a.Home, Pattern: "sessions/*/*/*/rollout-*.jsonl", ID: rolloutID, Read: read}.Search(ctx, q)
}

// names is the latest name that the session index gives each thread.
type names map[string]name

// Record implements [tail.Log].
func (n names) Record(line []byte) bool {
	n[text(line, "id")] = parseName(line)
	return true
}

// Reset implements [tail.Log].
func (n names) Reset() { clear(n) }
