package codex

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// log is a thread of the watched session, and its files.
type log struct {
	thread
	// live is unset for a subagent that has been unloaded. Only its numbers count.
	live bool
	// hasScreen is set if the session's screen is read, so that a dialog there is noticed.
	hasScreen bool
	// awaitsAction is set if the title says that the open call waits for the person.
	awaitsAction bool
	// unstarted is set if the open call waits for approval by the only sign that there is: it has not started.
	unstarted bool
	// loadedAt is when this session took the thread up. What ended earlier is history.
	loadedAt time.Time

	judge turn.Judge
	// verdict is that of the last look.
	verdict turn.Verdict

	rollout rollout
	file    tail.File
	// located is how the thread stood when its rollouts were last listed.
	located thread
	name    threadName
	index   tail.File
	// title is the name if it is no prompt, as of the name and the prompt in titled.
	title  string
	titled titleBasis
}

// read catches up with the files. For a long rollout, the first call reads only the end.
func (l *log) read(ctx context.Context, h home) error {
	paths := l.locate(h)
	if l.file.Path == "" && len(paths) > 0 {
		// The preview is of the newest rollout, and the whole reading starts at the oldest.
		l.file.Path = paths[len(paths)-1]
		previewed := l.file.Preview(ctx, &l.rollout)
		l.file.Path = paths[0]
		if previewed {
			l.located = thread{}
			return nil
		}
	}
	// The name comes first, so that any prompt that it quotes has been read too.
	if l.parentID() == "" {
		l.name.thread = l.id
		l.index.Path = h.index()
		_ = l.index.Read(ctx, &l.name) // a session does without a name
	}
	if err := l.file.Read(ctx, &l.rollout); err != nil {
		return err
	}
	for _, path := range paths[indexOf(paths, l.file.Path)+1:] {
		l.file = tail.File{Path: path, Skipped: l.file.Skipped}
		if err := l.file.Read(ctx, &l.rollout); err != nil {
			return err
		}
	}
	l.checkName(ctx, h)
	return nil
}

// locate lists the thread's rollouts, oldest first, if it may have a new one. What was spent before a rewind stays in the old.
func (l *log) locate(h home) []string {
	midTurn := l.rollout.turn.Open() && l.located.path == l.path
	if l.file.Path != "" && (l.located == l.thread || midTurn) {
		return nil
	}
	l.located = l.thread
	paths := h.rollouts(l.id)
	if l.path != "" && indexOf(paths, l.path) < 0 {
		return []string{l.path}
	}
	return paths
}

// indexOf finds a rollout by its name, since its folder may be reached through a link.
func indexOf(paths []string, rollout string) int {
	return slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == filepath.Base(rollout) })
}

// parentID returns the thread that started this one, if it is a subagent.
func (l *log) parentID() string { return cmp.Or(l.parent, l.rollout.parent) }

// focused returns when the person last turned to the thread.
func (l *log) focused() time.Time {
	return provider.Latest(l.loadedAt, created(l.id), l.rollout.task.start)
}

// titleBasis is what a title was worked out from.
type titleBasis struct {
	name     name
	prompted time.Time
}

// checkName works the title out again, if there is a new name, or a new prompt that it may have come from.
func (l *log) checkName(ctx context.Context, h home) {
	basis := titleBasis{name: l.name.name, prompted: l.titled.prompted}
	if l.name.follows(l.rollout.prompted) {
		basis.prompted = l.rollout.prompted
	}
	if basis != l.titled {
		l.title = h.title(ctx, l.id, basis.name)
		l.titled = basis
	}
}
